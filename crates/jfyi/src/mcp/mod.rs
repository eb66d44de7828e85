//! The MCP server, which is the same on every transport, and the bridge from stdio to HTTP.

pub(crate) mod bridge;
mod resources;
mod server;
mod sessions;
pub(crate) mod stdio;
mod subscriptions;

pub(crate) use self::server::{McpServer, serve};
pub(crate) use self::sessions::{
    MAX_SESSIONS, SESSION_HEADER, SessionKey, Sessions, TOO_MANY_SESSIONS,
};
