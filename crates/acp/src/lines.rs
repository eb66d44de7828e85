use std::mem;

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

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
            pipe: BufReader::with_capacity(64 << 10, pipe),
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
            let newline = memchr::memchr(b'\n', buffer);
            let length = newline.unwrap_or(buffer.len());
            let kept = length.min(self.limit - self.bytes.len());
            self.bytes.extend_from_slice(&buffer[..kept]);
            self.cut |= kept < length;
            self.pipe.consume(newline.map_or(length, |at| at + 1));
            if newline.is_some() {
                return Some(self.take());
            }
        }
    }

    /// Whether the next line has already been read from the pipe.
    pub(crate) fn has_next(&self) -> bool {
        self.pipe.buffer().contains(&b'\n')
    }

    fn take(&mut self) -> Line {
        let text = String::from_utf8(mem::take(&mut self.bytes))
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned());
        Line { text, cut: mem::take(&mut self.cut) }
    }
}
