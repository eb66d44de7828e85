//! Messages over a Unix socket, which Windows has too.

#[cfg(unix)]
pub(crate) use std::os::unix::net::{UnixListener, UnixStream};
use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::Shutdown,
    path::PathBuf,
    time::Duration,
};

use engine::Home;
use model::{Context, Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
#[cfg(windows)]
pub(crate) use uds_windows::{UnixListener, UnixStream};

/// Enough for the largest attachment, in base64.
const MAX_MESSAGE_MIB: u64 = 64;

/// The file that holds the socket's path. The socket itself is elsewhere, because its path is
/// limited to about 100 bytes and the data folder's is not.
pub(crate) fn address_file(home: &Home) -> Result<PathBuf> {
    Ok(home.folder("window")?.join("socket"))
}

/// Either end of a connection. Several threads may send while another receives.
pub struct Connection {
    stream: UnixStream,
    reader: Mutex<BufReader<UnixStream>>,
    writing: Mutex<()>,
}

impl Connection {
    /// Connects to the engine that serves the data in `home`.
    pub fn open(home: &Home) -> Result<Self> {
        fs::read_to_string(address_file(home)?)
            .and_then(UnixStream::connect)
            .and_then(Self::new)
            .context("Cannot reach a running Frond")
    }

    pub(crate) fn new(stream: UnixStream) -> io::Result<Self> {
        let reader = Mutex::new(BufReader::new(stream.try_clone()?));
        Ok(Self { stream, reader, writing: Mutex::default() })
    }

    /// Blocks while the other end does not read.
    pub fn send(&self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message).context("Cannot write a message")?;
        line.push(b'\n');
        let _writing = self.writing.lock();
        (&self.stream).write_all(&line).context("Cannot send a message")
    }

    /// The next line that is not blank, or nothing once the other end has closed.
    pub fn receive(&self) -> Result<Option<Vec<u8>>> {
        let mut reader = self.reader.lock();
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            let mut limited = reader.by_ref().take(MAX_MESSAGE_MIB << 20);
            if limited.read_until(b'\n', &mut line).context("Cannot receive a message")? == 0 {
                return Ok(None);
            }
            if limited.limit() == 0 {
                return Err(Error::new(format!("A message must be under {MAX_MESSAGE_MIB} MiB.")));
            }
        }
        Ok(Some(line))
    }

    /// Makes `receive` fail after waiting for so long.
    pub fn set_timeout(&self, timeout: Duration) -> Result<()> {
        self.stream.set_read_timeout(Some(timeout)).context("Cannot set a time limit")
    }

    /// Ends every `send` and `receive` that waits.
    pub(crate) fn close(&self) {
        let _already_closed = self.stream.shutdown(Shutdown::Both);
    }
}
