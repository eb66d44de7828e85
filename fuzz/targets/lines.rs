//! The line reader gives what splitting the whole input would, however the pipe delivers it and
//! however often a read is given up.

#![no_main]

#[allow(dead_code)]
#[path = "../../crates/acp/src/lines.rs"]
mod lines;

use std::{
    io,
    pin::{Pin, pin},
    task::{Context, Poll, Waker},
};

use tokio::io::{AsyncRead, ReadBuf};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (size, limit, bytes) = (usize::from(input.0) + 1, usize::from(input.1) + 1, input.2);
    let mut reader = lines::Lines::new(Pipe { bytes, size, is_ready: false }, limit);
    let mut expected = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        (String::from_utf8_lossy(&line[..line.len().min(limit)]).into_owned(), line.len() > limit)
    });
    loop {
        let promised = reader.has_next();
        match pin!(reader.next()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => assert!(!promised),
            Poll::Ready(Some(line)) => assert_eq!(Some((line.text, line.cut)), expected.next()),
            Poll::Ready(None) => break assert_eq!(expected.next(), None),
        }
    }
});

/// Gives `size` bytes at every second poll.
struct Pipe<'a> {
    bytes: &'a [u8],
    size: usize,
    is_ready: bool,
}

impl AsyncRead for Pipe<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.is_ready = !self.is_ready;
        if !self.is_ready {
            return Poll::Pending;
        }
        let (given, rest) = self.bytes.split_at(self.size.min(self.bytes.len()));
        buffer.put_slice(given);
        self.bytes = rest;
        Poll::Ready(Ok(()))
    }
}
