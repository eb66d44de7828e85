//! Systems for which there is no sandbox, and no way to measure a script.

use std::{io, path::Path};

use tokio::process::Command;

use super::interpreter::Interpreter;
use super::job::{Job, Usage};

pub(super) const ADVICE: &str = "Run `jfyi serve` on Linux (WSL 2 will do) or macOS.";

pub(super) fn sandboxed(_: Option<&Path>, _: &Interpreter, _: &Job) -> io::Result<Command> {
    Err(io::Error::other("there is none for this system"))
}

pub(super) fn usage(_: u32) -> io::Result<Usage> {
    Ok(Usage::default())
}
