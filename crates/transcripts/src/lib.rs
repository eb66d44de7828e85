//! Turns the session files that Claude, Codex, Gemini, Qwen and OpenCode keep into transcript entries.
//!
//! It is pure: a [`Reader`] is given one record at a time, and can be stored between two of them.
//! The formats are undocumented and change, so a record that is not understood costs only itself.

mod claude;
mod codex;
mod gemini;
mod injected;
mod json;
mod opencode;
mod patch;
mod qwen;
mod reader;
mod tools;
mod transcript;

pub use json::Skipped;
pub use reader::{Format, Reader};
pub use transcript::{About, Entry, Event};
