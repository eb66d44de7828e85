//! The engine over a local socket: one JSON message a line, as `model::Hello`, `model::Request` and
//! `model::ServerMessage` define them. Only the user who owns the data can reach it.

mod connection;
mod instance;
mod socket;

pub use instance::{Instance, Server};
pub use socket::Connection;
