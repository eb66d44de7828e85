//! The one port that serves MCP, REST, and the dashboard or the embedding program's routes.

mod access;
mod compatibility;
mod connections;
mod dashboard;
mod events;
mod rate_limit;
pub(crate) mod server;
mod sse;
mod streamable;

pub(crate) use self::dashboard::Dashboard;
pub use self::server::Server;
