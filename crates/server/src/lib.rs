//! The engine for clients in other processes: over a socket that only the owner of the data can reach,
//! over SSH, and for browsers that have signed in. All carry the messages of `model::Hello` and what follows it.

mod backlog;
mod connection;
mod host;
mod instance;
mod ledger;
mod link;
mod serve;
mod socket;
mod ssh;
mod web;

pub use backlog::Backlog;
pub use host::{Host, Owner};
pub use instance::{Claim, Instance, Server};
pub use link::Link;
pub use serve::{Serving, attach, serve, stop};
pub use socket::Connection;
pub use ssh::Remote;
pub use web::Views;
