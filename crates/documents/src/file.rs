use std::{fmt, path::Path, sync::Arc};

use model::{Context, DocumentKey, DocumentKind, Problem};
use sha2::{Digest, Sha256};

use crate::{Entry, Plan, disk, encoding::Encoding, line_ends, problem};

pub(crate) const LARGEST_FILE: u64 = disk::MIB;

/// One version of a document: its exact bytes, whatever they hold. Cheap to clone.
#[derive(Clone, PartialEq, Eq)]
pub struct File {
    hash: String,
    bytes: Arc<[u8]>,
}

impl File {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { hash: hex(&Sha256::digest(&bytes)), bytes: bytes.into() }
    }

    /// Reads a regular file of at most 1 MiB, wherever it is.
    pub fn read(path: &Path) -> model::Result<Self> {
        let bytes = disk::read(path, LARGEST_FILE);
        Ok(Self::from_bytes(bytes.context(format_args!("Cannot read {}", path.display()))?))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// SHA-256 of the bytes, in lower-case hex.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The text, with `\n` line ends and no BOM. A byte that is not Unicode appears as a
    /// private-use character, which a save turns back into that byte.
    pub fn text(&self) -> String {
        line_ends::normalize(&Encoding::decode(&self.bytes).1)
    }

    /// Why this cannot be read as the plan or entry `key`, if it cannot.
    pub fn problem(&self, key: &DocumentKey) -> Option<Problem> {
        match key.kind {
            DocumentKind::Plan => Plan::parse(&key.name, self).err(),
            DocumentKind::Entry => Entry::parse(&key.name, self).err(),
        }
    }

    pub(crate) fn empty() -> Self {
        Self::from_bytes(Vec::new())
    }

    /// The text, provided that all of it is text.
    pub fn checked_text(&self) -> Result<String, Problem> {
        let (encoding, text) = Encoding::decode(&self.bytes);
        let text = line_ends::normalize(&text);
        let stray = |character| encoding.stray_byte(character).or((character == '\0').then_some(0));
        for (line, number) in text.lines().zip(1..) {
            if let Some(byte) = line.chars().find_map(stray) {
                let cause = format!(
                    "the byte 0x{byte:02X} is not UTF-8 or UTF-16 text. \
                     Retype that character, or convert the file to UTF-8."
                );
                return Err(problem(number, cause));
            }
        }
        Ok(text)
    }

    /// The version that holds `text`, in this one's encoding and with its line ends.
    pub fn with_text(&self, text: &str) -> Result<Self, Problem> {
        let (encoding, original) = Encoding::decode(&self.bytes);
        let bytes = encoding.encode(&line_ends::carry_over(&original, text)).ok_or_else(|| {
            let damaged = |line: &str| line.chars().any(|it| encoding.stray_byte(it).is_some());
            let line = text.lines().position(damaged).map_or(1, |index| index + 1);
            problem(line, "text cannot follow half of a UTF-16 character. Delete that character.")
        })?;
        Ok(Self::from_bytes(bytes))
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "File(b\"{}\")", self.bytes.escape_ascii())
    }
}

pub(crate) fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
