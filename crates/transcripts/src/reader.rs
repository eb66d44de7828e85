//! Works out a file's format from its first records, and hands each record to that format.

use std::mem;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    claude::{self, Claude},
    codex::{self, Codex},
    gemini::Gemini,
    json::{Skipped, text},
    opencode, qwen,
    transcript::{About, Entry, Outcome, Transcript},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Qwen,
}

/// Reads one session. Stored as JSON, it goes on where it left off.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reader {
    format: Option<Format>,
    transcript: Transcript,
    claude: Claude,
    codex: Codex,
    gemini: Gemini,
}

impl Reader {
    /// Entries get the time `undated` until a record has one.
    pub fn new(undated: Timestamp) -> Self {
        let mut reader = Self::default();
        reader.transcript.now = undated;
        reader
    }

    /// OpenCode's sessions are rows of a database, which says what each is about.
    pub fn set_opencode_session(&mut self, id: String, dir: String, title: Option<String>) {
        let about = &mut self.transcript.about;
        (self.format, about.id, about.dir, about.title) =
            (Some(Format::OpenCode), Some(id), Some(dir), title);
    }

    /// `None` until a record has shown it.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn about(&self) -> &About {
        &self.transcript.about
    }

    /// Reads one line, or all of a file in Gemini's old form.
    pub fn read(&mut self, record: &str) -> Result<(), Skipped> {
        let record = record.trim_start_matches('\u{feff}').trim();
        if !record.starts_with('{') {
            return if record.is_empty() { Ok(()) } else { Err(Skipped::Broken) };
        }
        match self.read_object(record) {
            Err(Skipped::Broken) => self.read_object(&model::replace_lone_surrogates(record)),
            outcome => outcome,
        }
    }

    /// The entries that were completed since the last call.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        let entries = mem::take(&mut self.transcript.entries);
        entries.into_iter().map(|entry| self.with_short_title(entry)).collect()
    }

    /// The calls that have no outcome yet, as they would be if none ever came.
    pub fn unfinished_calls(&self) -> Vec<Entry> {
        let calls =
            self.transcript.open_calls.iter().map(|open| open.clone().end(Outcome::Cancelled));
        calls.map(|entry| self.with_short_title(entry)).collect()
    }

    fn with_short_title(&self, entry: Entry) -> Entry {
        match &self.about().dir {
            Some(dir) => entry.seen_from(dir),
            None => entry,
        }
    }

    fn read_object(&mut self, record: &str) -> Result<(), Skipped> {
        let format = match self.format {
            Some(format) => format,
            None => *self.format.insert(format_of(&serde_json::from_str(record)?)?),
        };
        let out = &mut self.transcript;
        match format {
            Format::Claude => self.claude.read(record, out),
            Format::Codex => self.codex.read(record, out),
            Format::Gemini => self.gemini.read(record, out),
            Format::OpenCode => opencode::read(record, out),
            Format::Qwen => qwen::read(record, out),
        }
    }
}

fn format_of(record: &Value) -> Result<Format, Skipped> {
    let kind = text(&record["type"]);
    let has = |field: &str| record.get(field).is_some();
    let is_claudes = ["summary", "ai-title", "custom-title"].contains(&kind)
        || claude::SILENT.split(' ').any(|silent| silent == kind);
    if codex::TYPES.contains(&kind) && has("payload") {
        Ok(Format::Codex)
    } else if has("sessionId")
        && (has("projectHash") || has("messages") || has("startTime"))
        && !has("type")
    {
        Ok(Format::Gemini)
    } else if has("provenance") || has("systemPayload") || record["message"]["parts"].is_array() {
        Ok(Format::Qwen)
    } else if is_claudes
        || has("type") && has("sessionId") && has("uuid")
        || record["message"].get("content").is_some()
    {
        Ok(Format::Claude)
    } else {
        Err(Skipped::Unknown(kind.into()))
    }
}
