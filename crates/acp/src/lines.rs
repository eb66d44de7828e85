use std::{io, mem, time::Duration};

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::{process::ChildStdout, time::sleep};

const BUFFER_BYTES: usize = 64 << 10;

/// Splits a pipe into lines, whatever bytes it holds and however long they run.
pub(crate) struct Lines<R> {
    pipe: BufReader<R>,
    limit: usize,
    bytes: Vec<u8>,
    cut: bool,
}

pub(crate) struct Line {
    pub text: String,
    /// The line was longer than the limit, and `text` is its beginning.
    pub cut: bool,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(crate) fn new(pipe: R, limit: usize) -> Self {
        Self {
            pipe: BufReader::with_capacity(BUFFER_BYTES, pipe),
            limit,
            bytes: Vec::new(),
            cut: false,
        }
    }

    /// Cancel-safe.
    pub(crate) async fn next(&mut self) -> Option<Line> {
        loop {
            let buffer = self.pipe.fill_buf().await.unwrap_or_else(|error| {
                tracing::warn!(%error, "could not read from an agent");
                &[]
            });
            if buffer.is_empty() {
                return (!self.bytes.is_empty()).then(|| self.take());
            }
            if self.consume_line() {
                return Some(self.take());
            }
        }
    }

    /// Moves what has been read of the current line out of the buffer. Returns whether it has ended.
    fn consume_line(&mut self) -> bool {
        let buffer = self.pipe.buffer();
        let newline = memchr::memchr(b'\n', buffer);
        let length = newline.unwrap_or(buffer.len());
        let kept = length.min(self.limit - self.bytes.len());
        self.bytes.extend_from_slice(&buffer[..kept]);
        self.cut |= kept < length;
        self.pipe.consume(newline.map_or(length, |at| at + 1));
        newline.is_some()
    }

    /// Whether the next line has already been read from the pipe.
    pub(crate) fn has_next(&self) -> bool {
        memchr::memchr(b'\n', self.pipe.buffer()).is_some()
    }

    fn take(&mut self) -> Line {
        let text = String::from_utf8(mem::take(&mut self.bytes))
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned());
        Line { text, cut: mem::take(&mut self.cut) }
    }
}

impl Lines<ChildStdout> {
    /// Lets lines collect in the pipe. Call it only when none [is waiting](Self::has_next).
    ///
    /// The pipe leaves the runtime meanwhile, or each write of the agent would wake one of its threads.
    #[cfg(unix)]
    pub(crate) async fn pause(mut self, delay: Duration) -> io::Result<Self> {
        self.consume_line();
        let unwatched = self.pipe.into_inner().into_owned_fd()?;
        sleep(delay).await;
        let pipe = ChildStdout::from_std(unwatched.into())?;
        Ok(Self { pipe: BufReader::with_capacity(BUFFER_BYTES, pipe), ..self })
    }

    #[cfg(not(unix))]
    pub(crate) async fn pause(self, delay: Duration) -> io::Result<Self> {
        sleep(delay).await;
        Ok(self)
    }
}
