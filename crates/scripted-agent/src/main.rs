//! `scripted-agent [SCRIPT]`: the agent without the rest of Frond.

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let script = std::env::args_os().nth(1).map(PathBuf::from);
    scripted_agent::play(script.as_deref())
}
