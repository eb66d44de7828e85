//! What a script printed, kept in bounded memory and cut down for an agent's context.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::base::{Error, Result, redact};

const LINE_LIMIT: usize = 50;
const BYTE_LIMIT: usize = 64 << 10;
const ERROR_LINE_LIMIT: usize = 20;
const ERROR_BYTE_LIMIT: usize = 4 << 10;
/// Far more is kept than is shown, because a secret that is cut in half is no longer recognised.
const KEPT_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Stream {
    kept: Vec<u8>,
    /// The lines that start after what was kept.
    later_lines: usize,
}

impl Stream {
    pub(super) async fn keep_start(
        &mut self,
        pipe: Option<impl AsyncRead + Unpin>,
    ) -> io::Result<()> {
        let mut at_line_start = true;
        drain(pipe, |chunk| {
            for &byte in chunk {
                if self.kept.len() < KEPT_BYTES {
                    self.kept.push(byte);
                } else if at_line_start {
                    self.later_lines += 1;
                }
                at_line_start = byte == b'\n';
            }
        })
        .await
    }

    pub(super) async fn keep_end(
        &mut self,
        pipe: Option<impl AsyncRead + Unpin>,
    ) -> io::Result<()> {
        drain(pipe, |chunk| {
            self.kept.extend_from_slice(chunk);
            self.kept.drain(..self.kept.len().saturating_sub(KEPT_BYTES));
        })
        .await
    }

    fn redacted(&self) -> String {
        redact(&String::from_utf8_lossy(&self.kept))
    }
}

async fn drain(
    pipe: Option<impl AsyncRead + Unpin>,
    mut take: impl FnMut(&[u8]),
) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let mut buffer = vec![0; 16 << 10];
    loop {
        match pipe.read(&mut buffer).await? {
            0 => return Ok(()),
            length => take(&buffer[..length]),
        }
    }
}

pub(super) struct Outcome {
    pub stdout: Stream,
    pub stderr: Stream,
    /// How the script failed, in words that follow "the script".
    pub failure: Option<String>,
}

impl Outcome {
    pub(super) fn reply(&self) -> Result<String> {
        let printed = self.printed();
        let Some(failure) = &self.failure else {
            return Ok(if printed.is_empty() { "[no output]".into() } else { printed });
        };
        let mut problem = failure.clone();
        for (name, text) in [("stdout", printed), ("stderr", self.last_errors())] {
            if !text.is_empty() {
                problem += &format!("\n{name}:\n{text}");
            }
        }
        Err(Error::invalid("script", problem))
    }

    pub(super) fn printed(&self) -> String {
        let text = self.stdout.redacted();
        let mut shown = text.lines().take(LINE_LIMIT).collect::<Vec<_>>().join("\n");
        let is_cut = shown.len() > BYTE_LIMIT;
        shown.truncate(shown.floor_char_boundary(BYTE_LIMIT));
        let omitted =
            text.lines().skip(shown.split('\n').count()).count() + self.stdout.later_lines;
        if is_cut {
            shown += &format!("\n[cut at {} KiB]", BYTE_LIMIT >> 10);
        }
        if omitted > 0 {
            shown += &format!("\n[{omitted} more line{}]", if omitted == 1 { "" } else { "s" });
        }
        shown
    }

    /// The one line that best says why a run failed.
    pub(super) fn failure_summary(&self) -> String {
        let last_line = self.last_errors().lines().last().map(str::to_owned);
        last_line.unwrap_or_else(|| {
            format!("a trial script {}", self.failure.as_deref().unwrap_or("was not run"))
        })
    }

    /// The end of stderr, where a traceback names its cause.
    fn last_errors(&self) -> String {
        let text = self.stderr.redacted();
        let lines: Vec<&str> = text.lines().collect();
        let end = lines[lines.len().saturating_sub(ERROR_LINE_LIMIT)..].join("\n");
        end[end.ceil_char_boundary(end.len().saturating_sub(ERROR_BYTE_LIMIT))..].to_owned()
    }
}
