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
mod form;
mod frame;
mod group;
mod inbox;
mod job;
mod lines;
mod opening;
mod options;
mod process;
mod program;
mod prompt;
mod requests;
mod restoring;
mod session;
mod sign_in;
mod tool;

pub use agent::Agent;
pub use diagnostics::Diagnostics;
pub use event::{AgentEvent, StopReason};
pub use job::{Finished, read_until, run_to_end, run_unless};
pub use opening::{McpServer, Opened, Setup, StdioBridge, UserServer};
pub use options::unreported_mode;
pub use program::{Program, find_program};
pub use prompt::Part;
pub use requests::{PermissionReply, PermissionRequest, QuestionReply};
pub use sign_in::{Credential, SignInMethod, Way, sign_in, sign_in_methods};
pub use tool::{Source, ToolUpdate};
