//! JFYI keeps a developer's rules and a record of how well agents follow them, and serves both
//! over MCP and REST. It runs inside another program ([`Jfyi`]) or on its own ([`main`]).
//!
//! It has its own database and knows nothing of the program that embeds it.
//!
//! Its modules form floors, and each imports only from those with a lower number:
//!
//! 1. `base`: errors, the database, redaction and checks on arguments.
//! 2. `similarity`, `scripts` and `anthropic`: comparing texts, the sandbox and the model client.
//! 3. `areas`: rules, notes, interactions and so on, as plain functions over a connection and a user.
//! 4. `service`: [`Jfyi`], which owns all of the above, and the summarizer.
//! 5. `tools`: what agents can call.
//! 6. `mcp` and `rest`: the two ways in.
//! 7. `http`: the port that serves both.
//! 8. `command_line`.

mod anthropic;
mod areas;
mod base;
mod command_line;
mod http;
mod mcp;
mod rest;
mod scripts;
mod service;
mod similarity;
#[cfg(test)]
mod tests;
mod tools;

pub use areas::{
    interactions::{Correction, ImportedTurn, Turn},
    project::project_key,
    remarks::Remark,
    rules::{MAX_GUARDS, NewRule, Profile, Rule},
};
pub use base::{
    Error, SessionBinding, coercion::coerce_arguments, http_client::client_for, redact,
    redact_credentials, secret_kinds,
};
pub use command_line::main;
pub use http::Server;
pub use service::{Jfyi, Reader, SessionToken};
pub use similarity::{are_opposed, repeats_remark, restates_rule, subject_words};
pub use tools::tool_names;
