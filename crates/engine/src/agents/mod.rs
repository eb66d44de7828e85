//! Finding, installing and signing in to agents.

mod catalog;
pub(crate) mod hooks;
mod install;
mod package;
pub(crate) mod registry;
pub(crate) mod servers;
mod sign_in;
mod terminal;
pub(crate) mod trust;

pub(crate) use catalog::{AgentCatalog, preset_of};
pub(crate) use install::{Installs, install};
pub(crate) use package::Package;
pub(crate) use sign_in::{SignIns, methods as sign_in_methods, sign_in};
