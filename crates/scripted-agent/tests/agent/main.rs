//! The agent as a client sees it. Calls to real MCP servers are tested with the engine.

mod client;
mod scripts;
mod tour;
