//! Finds the files, and the rows of OpenCode's database, that hold one session each.

use std::{
    env,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use model::{Context, Result};
use serde::{Deserialize, Serialize};
use transcripts::{Format, Reader};
use walkdir::{DirEntry, WalkDir};

use super::{opencode, report::Report};
use crate::{environment, hook::Dialect, terminal::agent_folder};

pub(super) const CODEX_TITLES: &str = "session_index.jsonl";

pub(super) struct Source {
    /// Its path, and for a row also the session's id.
    pub name: String,
    pub path: PathBuf,
    /// Changes whenever the session does.
    pub stamp: String,
    pub modified: Timestamp,
    pub row: Option<opencode::Row>,
}

/// How far a source has been read.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Bookmark {
    pub reader: Reader,
    /// In a file, the bytes and lines that have been read. In a database, the time of the latest row.
    pub offset: u64,
    pub lines: u64,
}

/// What is found below some paths.
#[derive(Default)]
pub(super) struct Listing {
    /// Oldest first, which is the order in which the store takes them fastest.
    pub sources: Vec<Source>,
    pub title_files: Vec<PathBuf>,
}

/// The preset that continues a session of this format.
pub(super) fn agent_name(format: Format) -> &'static str {
    match format {
        Format::Claude => "Claude",
        Format::Codex => "Codex",
        Format::Gemini => "Gemini",
        Format::OpenCode => "OpenCode",
        Format::Qwen => "Qwen",
    }
}

/// The file of the source with this name.
pub(super) fn path_of(name: &str) -> PathBuf {
    name.rsplit_once(".db#").map_or(name.into(), |(stem, _)| format!("{stem}.db").into())
}

/// Where the agents keep their sessions. Some may not exist.
pub(super) fn usual_places() -> Result<Vec<PathBuf>> {
    let codex = agent_folder(Dialect::Codex)?;
    let data =
        environment::variable("XDG_DATA_HOME").filter(|it| !it.is_empty()).map(PathBuf::from);
    let data = data.or_else(|| Some(env::home_dir()?.join(".local/share")));
    let mut places = vec![
        agent_folder(Dialect::Claude)?.join("projects"),
        codex.join("sessions"),
        codex.join("archived_sessions"),
        codex.join(CODEX_TITLES),
        agent_folder(Dialect::Gemini)?.join("tmp"),
        agent_folder(Dialect::Qwen)?.join("projects"),
    ];
    places.extend(data.map(|data| data.join("opencode").join("opencode.db")));
    Ok(places)
}

/// Whether a file that turns up in a folder may hold a session. One that the user names always may.
pub(super) fn is_session_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_log = name.ends_with(".jsonl") || name.ends_with(".jsonl.zst");
    let is_in = |folder: &str| path.ancestors().skip(1).take(3).any(|it| it.ends_with(folder));
    let is_other = name.ends_with(".ledger.jsonl") || name == "history.jsonl" || is_in("subagents");
    let is_old_gemini = name.ends_with(".json") && (name.starts_with("session") || is_in("gemini"));
    (is_log || is_old_gemini || name == "opencode.db") && !is_other
}

/// Paths that do not exist are passed over.
pub(super) fn list(paths: &[PathBuf], report: &Report) -> Listing {
    let mut listing = Listing::default();
    for path in paths.iter().filter(|path| path.symlink_metadata().is_ok()) {
        for found in WalkDir::new(path).follow_links(true) {
            let (path, added) = match found {
                Ok(entry) => (entry.path().to_owned(), listing.add(&entry)),
                Err(cause) => {
                    (cause.path().unwrap_or(path).into(), Err(cause).context("Cannot be read"))
                }
            };
            added.unwrap_or_else(|error| report.problem(&path, error));
        }
    }
    listing.sources.sort_by(|a, b| (a.modified, &a.name).cmp(&(b.modified, &b.name)));
    listing.sources.dedup_by(|a, b| a.name == b.name);
    listing
}

impl Listing {
    fn add(&mut self, entry: &DirEntry) -> Result<()> {
        let path = entry.path();
        // Reading a pipe would never end.
        if !entry.file_type().is_file() || entry.depth() > 0 && !is_session_file(path) {
            return Ok(());
        }
        if path.ends_with(CODEX_TITLES) {
            self.title_files.push(path.into());
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("db")) {
            self.sources.extend(opencode::sessions(path)?.into_iter().map(|row| Source {
                name: format!("{}#{}", path.display(), row.id),
                path: path.into(),
                stamp: row.updated.to_string(),
                modified: row.updated,
                row: Some(row),
            }));
        } else {
            let metadata = entry.metadata().context("Cannot be read")?;
            let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
            let modified = modified.unwrap_or_default();
            let (name, stamp) =
                (path.display().to_string(), format!("{} {modified}", metadata.len()));
            self.sources.push(Source { name, path: path.into(), stamp, modified, row: None });
        }
        Ok(())
    }
}
