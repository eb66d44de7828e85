//! The crate's behaviour on real folders.
#![cfg(test)]

mod entries;
mod freshness;
mod plans;
mod reading;
mod saving;
mod watching;

use std::{fs, path::Path};

use documents::{File, Folder};
use jiff::Timestamp;
use model::DocumentKey;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

struct Project {
    directory: TempDir,
    folder: Folder,
}

impl Project {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        Self { folder: Folder::new(directory.path()), directory }
    }

    fn root(&self) -> &Path {
        self.directory.path()
    }

    /// Writes a file as another program would.
    fn put(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> File {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &bytes).unwrap();
        file(bytes)
    }

    fn put_document(&self, key: &DocumentKey, bytes: impl AsRef<[u8]>) -> File {
        self.put(self.folder.path(key).unwrap(), bytes)
    }
}

fn file(bytes: impl AsRef<[u8]>) -> File {
    File::from_bytes(bytes.as_ref().to_vec())
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

fn march() -> Timestamp {
    time("2026-03-25T10:00:00Z")
}

fn april() -> Timestamp {
    time("2026-04-01T08:30:00.250Z")
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Text that is dense in what YAML and front matter treat specially.
const AWKWARD: &str = "(---|\\.\\.\\.|null|1e3|: | #|\r\n|[-:#'\"\\\\\\[\\]{}&*!|>%@`,? \t\n\r\u{a0}\u{85}\u{feff}\u{2028}a1é]|.){1,12}";

#[track_caller]
fn assert_mentions(error: &model::Error, words: &str) {
    assert!(error.message.contains(words), "{words:?} is not in {:?}", error.message);
}
