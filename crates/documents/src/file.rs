use std::{fmt, io, path::Path, sync::Arc};

use model::{Context, Error, ErrorCode, Problem, Result};
use sha2::{Digest, Sha256};

use crate::{disk, encoding, line_ends};

pub(crate) const MAX_FILE_BYTES: u64 = disk::MIB;

/// One version of a document: its exact bytes, whatever they hold. Cheap to clone.
#[derive(Clone, PartialEq, Eq)]
pub struct File {
    hash: String,
    bytes: Arc<[u8]>,
}

impl File {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { hash: hex::encode(Sha256::digest(&bytes)), bytes: bytes.into() }
    }

    /// Reads a regular file of at most 1 MiB, wherever it is.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = disk::read(path, MAX_FILE_BYTES);
        Ok(Self::from_bytes(bytes.context(format_args!("Cannot read {}", path.display()))?))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// SHA-256 of the bytes, in lower-case hex.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The text, with `\n` line ends and no BOM. What does not decode appears as U+FFFD.
    pub fn text(&self) -> String {
        line_ends::normalize(&encoding::decode(&self.bytes))
    }

    pub(crate) fn empty() -> Self {
        Self::from_bytes(Vec::new())
    }

    /// As [`Self::text`], but fails unless the whole file decodes.
    pub fn checked_text(&self) -> Result<String, Problem> {
        Ok(line_ends::normalize(&encoding::decode_strictly(&self.bytes)?))
    }

    /// The version that holds `text`, in this one's encoding and with its line ends. It fails
    /// unless the whole file decodes, since the bytes that do not would be lost.
    pub fn with_text(&self, text: &str) -> Result<Self, Problem> {
        let text = line_ends::carry_over(&encoding::decode_strictly(&self.bytes)?, text);
        Ok(Self::from_bytes(encoding::encode_like(&self.bytes, &text)))
    }

    /// Puts this version at `path`, whole or not at all, in place of `base` or else of no file.
    /// Any other state gives [`ErrorCode::Conflict`].
    pub fn write_over(&self, path: &Path, base: Option<&Self>) -> Result<()> {
        let attempt = format!("Cannot write {}", path.display());
        let folder = path.parent().unwrap_or(path);
        disk::check_size(self.bytes(), MAX_FILE_BYTES).context(&attempt)?;
        let staged = disk::stage(folder, path, self.bytes()).context(&attempt)?;
        let current = match disk::read(path, MAX_FILE_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.context(&attempt)?),
        };
        if current.as_deref() != base.map(Self::bytes) {
            let message = format!("{attempt}: something else has just changed it. Try again.");
            return Err(Error::coded(ErrorCode::Conflict, message));
        }
        staged.persist(path).map_err(io::Error::from).context(&attempt)?;
        disk::sync_folder(folder).context(&attempt)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "File(b\"{}\")", self.bytes.escape_ascii())
    }
}
