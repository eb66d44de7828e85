//! Runs one agent process and speaks version 1 of the Agent Client Protocol to it.
//!
//! Its interface uses `model` types: the protocol crate's types never leave it, and neither do the
//! differences between agents. It knows nothing of transcripts, cards or storage.

mod agent;
mod connection;
mod content;
mod diagnostics;
mod errors;
mod event;
mod form;
mod frame;
mod group;
mod handshake;
mod inbox;
mod job;
mod lines;
mod open;
mod options;
mod process;
mod program;
mod prompt;
mod reply;
mod requests;
mod restore;
mod session;
mod setup;
mod sign_in;
mod text_chunk;
mod tool;

pub use agent::Agent;
pub use diagnostics::Diagnostics;
pub use event::{AgentEvent, StopReason};
pub use job::{Finished, read_until, run_printing, run_to_end, run_unless};
pub use open::Opened;
pub use options::unreported_mode;
pub use program::{Program, find_program};
pub use prompt::Part;
pub use reply::{PermissionReply, PermissionRequest, QuestionReply};
pub use setup::{Credential, ForkPoint, Hook, McpServer, Setup, StdioBridge, UserServer};
pub use sign_in::{SignInMethod, Way, sign_in, sign_in_methods};
pub use tool::{Source, ToolUpdate};
