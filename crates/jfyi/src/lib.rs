//! JFYI keeps a developer's rules and a record of how well agents follow them, and serves both
//! over MCP and REST. It runs inside another program ([`Jfyi`]) or on its own ([`main`]).
//!
//! It has its own database and knows nothing of the program that embeds it.
//!
//! Each area (`rules`, `notes`, `interactions`, `memory` and so on) is plain functions over a SQLite
//! connection and a user. `tools` and `rest` are the two ways in, one file per tool or area.

mod analytics;
mod anthropic;
mod arguments;
mod artifacts;
mod bridge;
mod caller;
mod command_line;
mod database;
mod error;
mod folder;
mod forgetting;
mod friction;
mod http;
mod interactions;
mod jwt;
mod leniency;
mod mcp;
mod memory;
mod notes;
mod observing;
mod outbound;
mod preferences;
mod project;
mod redaction;
mod remarks;
mod rest;
mod rules;
mod scripts;
mod service;
mod session_tokens;
mod sessions;
mod settings;
mod similarity;
mod stdio;
mod summarizer;
mod telemetry;
#[cfg(test)]
mod tests;
mod tokens;
mod tools;
mod tour;
mod transfer;

pub use caller::SessionBinding;
pub use command_line::main;
pub use error::Error;
pub use http::Server;
pub use leniency::coerce_arguments;
pub use observing::{Correction, Remark, Turn};
pub use project::project_key;
pub use redaction::{redact, redact_credentials, secret_kinds};
pub use rules::{Profile, Rule};
pub use service::Jfyi;
pub use session_tokens::SessionToken;
pub use tools::tool_names;
