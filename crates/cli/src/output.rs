//! Results go to stdout, and all else to stderr.

use std::io::{self, IsTerminal, Write};

use model::{Context, Result};

pub(crate) const CANNOT_PRINT: &str = "Cannot print";

pub(crate) fn print_json(value: &serde_json::Value) -> Result<()> {
    print(&format!("{value}\n"))
}

pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        stdout.write_all(without_escapes(text).as_bytes())
    } else {
        stdout.write_all(text.as_bytes())
    };
    written.and_then(|()| stdout.flush()).context(CANNOT_PRINT)
}

/// Writes a line to stderr. `eprintln!` would panic once the reader has gone, as in `2>&1 | head`.
pub(crate) fn log(line: &str) {
    let _nowhere_to_report = writeln!(io::stderr(), "{}", without_escapes(line));
}

/// An agent's text must not steer the terminal with escape sequences.
fn without_escapes(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "")
}

/// Such as "1 session" or "2 sessions".
pub(crate) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
