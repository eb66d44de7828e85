//! What every other module builds on.

pub(crate) mod arguments;
mod blocking;
mod caller;
pub(crate) mod coercion;
pub(crate) mod database;
mod error;
pub(crate) mod folder;
pub(crate) mod http_client;
pub(crate) mod jwt;
mod numbers;
mod redaction;

pub(crate) use self::arguments::{non_blank, shorten};
pub(crate) use self::blocking::unblock;
pub(crate) use self::caller::{Caller, Scope, UserId};
pub(crate) use self::database::{Database, now, select, time, today};
pub(crate) use self::error::{Result, with_causes};
pub(crate) use self::numbers::{mean, round};
pub use self::redaction::{redact, redact_credentials, secret_kinds};
pub use self::{caller::SessionBinding, error::Error};
