//! Judges an agent's calls and changes by the guards of the user's rules.
//!
//! It is pure: it opens no file itself, runs nothing, and knows no agent.
//!
//! `shell` turns a call into steps, the commands that it runs and the paths that it changes, with
//! what `programs` knows of each program. `judge` holds each step against every `pattern`, and
//! `draft` makes patterns from steps.

mod act;
mod braces;
mod draft;
mod guard;
mod judge;
mod lines;
mod pattern;
mod programs;
mod shell;

pub use act::{Act, Place};
pub use draft::{Draft, draft_allowance, draft_denial, draft_path, is_replaced};
pub use guard::{Check, DEFAULT_TIMEOUT, Effect, Guard, Invalid};
pub use judge::{Finding, Judge, Verdict};
pub use lines::added_lines;
