//! Messages over a Unix socket, which Windows has too: one a line.

#[cfg(unix)]
pub(crate) use std::os::unix::net::{UnixListener, UnixStream};
use std::{
    fs,
    io::{self, BufReader, Write},
    net::Shutdown,
    path::PathBuf,
    time::Duration,
};

use engine::Home;
use model::{Context, Error, Reply, Result, ServerMessage};
use parking_lot::Mutex;
use serde::Serialize;
#[cfg(windows)]
pub(crate) use uds_windows::{UnixListener, UnixStream};

use crate::link::{self, Link, MAX_ANSWER_MIB, MAX_MESSAGE_MIB};

/// The file that holds the socket's path. The socket itself is elsewhere, because its path is
/// limited to about 100 bytes and the data folder's is not.
pub(crate) fn address_file(home: &Home) -> Result<PathBuf> {
    Ok(home.folder("window")?.join("socket"))
}

pub(crate) fn connect(home: &Home) -> Result<UnixStream> {
    fs::read_to_string(address_file(home)?)
        .and_then(UnixStream::connect)
        .map_err(|cause| Error::new("Frond does not run on this data.").caused_by(cause))
}

pub struct Connection {
    stream: UnixStream,
    reader: Mutex<BufReader<UnixStream>>,
    writing: Mutex<()>,
    limit_mib: usize,
}

impl Connection {
    /// Connects to the engine that serves the data in `home`.
    pub fn open(home: &Home) -> Result<Self> {
        let connection = Self::accepted(connect(home)?).context("Cannot use the socket")?;
        Ok(Self { limit_mib: MAX_ANSWER_MIB, ..connection })
    }

    pub(crate) fn accepted(stream: UnixStream) -> io::Result<Self> {
        let reader = Mutex::new(BufReader::new(stream.try_clone()?));
        Ok(Self { stream, reader, writing: Mutex::default(), limit_mib: MAX_MESSAGE_MIB })
    }

    pub fn send(&self, message: &impl Serialize) -> Result<()> {
        self.send_text(&link::json(message)?)
    }

    /// Makes `receive` fail after waiting for so long.
    pub fn set_timeout(&self, timeout: Duration) -> Result<()> {
        self.stream.set_read_timeout(Some(timeout)).context("Cannot set a time limit")
    }

    pub(crate) fn next_message(&self) -> Result<ServerMessage> {
        let line = self.receive()?.ok_or_else(|| Error::new("Frond has closed."))?;
        serde_json::from_slice(&line).context("Cannot read Frond's answer")
    }

    /// Waits for an answer, and passes over the events before it.
    pub(crate) fn answer(&self) -> Result<Reply> {
        loop {
            match self.next_message()? {
                ServerMessage::Reply { reply, .. } => return Ok(*reply),
                ServerMessage::Failure { error, .. } => return Err(error),
                _ => {}
            }
        }
    }
}

impl Link for Connection {
    fn send_text(&self, message: &str) -> Result<()> {
        let _writing = self.writing.lock();
        (&self.stream).write_all(format!("{message}\n").as_bytes()).context("Cannot send a message")
    }

    fn receive(&self) -> Result<Option<Vec<u8>>> {
        link::read_line(&mut *self.reader.lock(), self.limit_mib)
    }

    fn close(&self) {
        let _already_closed = self.stream.shutdown(Shutdown::Both);
    }
}
