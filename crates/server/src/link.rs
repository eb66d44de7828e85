//! What every transport is to the code above it.

use std::{
    io::{BufRead, Read},
    sync::LazyLock,
};

use model::{Context, Error, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Enough for the largest attachment, in base64.
pub(crate) const MAX_MESSAGE_MIB: usize = 32;

/// Two programs understand each other if they were built from the same commands, replies and events.
pub(crate) static CONTRACT: LazyLock<String> = LazyLock::new(|| {
    let types = include_str!("../../../ui/bridge/model.ts").replace('\r', "");
    format!("{}-{}", env!("CARGO_PKG_VERSION"), hex::encode(&Sha256::digest(types)[..4]))
});

/// One end of a connection. Several threads may send while another receives.
pub trait Link: Send + Sync {
    /// Blocks while the other end does not read. The message must not hold a line end.
    fn send_text(&self, message: &str) -> Result<()>;

    /// The next message, or nothing once the other end has closed.
    fn receive(&self) -> Result<Option<Vec<u8>>>;

    /// Ends every `send_text` and `receive` that waits.
    fn close(&self);
}

pub(crate) fn json(message: &impl Serialize) -> Result<String> {
    serde_json::to_string(message).context("Cannot write a message")
}

/// The next line that is not blank.
pub(crate) fn read_line(reader: &mut impl BufRead, limit_mib: usize) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        let mut limited = reader.by_ref().take((limit_mib as u64) << 20);
        if limited.read_until(b'\n', &mut line).context("Cannot receive a message")? == 0 {
            return Ok(None);
        }
        if limited.limit() == 0 {
            return Err(Error::new(format!("A message must be under {limit_mib} MiB.")));
        }
    }
    // A line without its end was cut off with the connection.
    Ok(line.ends_with(b"\n").then_some(line))
}

/// An answer can be far larger than a request: the export of a whole profile, for one.
pub(crate) const MAX_ANSWER_MIB: usize = 512;
