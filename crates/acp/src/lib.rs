//! Runs one agent process and speaks version 1 of the Agent Client Protocol to it.
//!
//! It speaks `model` types outward: the protocol crate's types never leave it, and neither do the
//! ways in which agents differ. It knows nothing of transcripts, cards or storage.

mod agent;
mod connection;
mod content;
mod diagnostics;
mod event;
mod failure;
mod frame;
mod group;
mod inbox;
mod lines;
mod modes;
mod opening;
mod permission;
mod process;
mod program;
mod session;
mod tool;

pub use agent::Agent;
pub use event::{AgentEvent, StopReason};
pub use opening::{McpServer, Opened, Setup, StdioBridge};
pub use permission::{PermissionReply, PermissionRequest};
pub use program::{Program, find_program};
pub use tool::ToolUpdate;
