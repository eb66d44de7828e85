//! Which agent reads which instruction file by itself.

use std::{collections::BTreeSet, path::Path};

use model::{RuleFile, Session};

use super::{
    outline::{Outline, key},
    source::Source,
};
use crate::{agents, services::Services, workspace};

struct Reader {
    agent: &'static str,
    file: RuleFile,
    /// A file that it reads instead, if there is one.
    prefers: Option<&'static str>,
    /// It drops the bytes after these.
    limit: usize,
}

const READERS: [Reader; 4] = [
    Reader { agent: "Claude", file: RuleFile::Claude, prefers: None, limit: usize::MAX },
    Reader {
        agent: "Codex",
        file: RuleFile::Agents,
        prefers: Some("AGENTS.override.md"),
        limit: 32 * 1024,
    },
    Reader { agent: "OpenCode", file: RuleFile::Agents, prefers: None, limit: usize::MAX },
    Reader { agent: "Qwen", file: RuleFile::Agents, prefers: None, limit: usize::MAX },
];

impl Reader {
    /// A file that Frond cannot read counts as unread: a rule sent twice does less harm than one lost.
    fn sources(&self, root: &Path) -> Vec<Source> {
        if self.prefers.is_some_and(|name| root.join(name).exists()) {
            return Vec::new();
        }
        let found = Source::with_import(root, self.file);
        let found = found.inspect_err(|error| tracing::info!("{error}"));
        found
            .into_iter()
            .flat_map(|(source, imported)| [Some(source), imported])
            .flatten()
            .collect()
    }
}

/// The keys of the list items that the session's agent would read if it started now.
pub(crate) fn read_by_agent(services: &Services, session: &Session) -> BTreeSet<String> {
    let agent = agents::preset_behind(services, &session.agent);
    let Some(reader) = READERS.iter().find(|reader| Some(reader.agent) == agent) else {
        return BTreeSet::new();
    };
    let mut keys = BTreeSet::new();
    let sources = reader.sources(&workspace::checkout(Path::new(&session.dir)));
    for file in sources.into_iter().filter_map(|source| source.file) {
        // Agents take every file for UTF-8.
        let text = String::from_utf8_lossy(file.bytes());
        let items = Outline::of(text.trim_start_matches('\u{feff}')).items.into_iter();
        keys.extend(items.filter(|item| item.range.end < reader.limit).map(|item| key(&item.text)));
    }
    keys
}

/// The agents that read the file at `path`, under whichever name.
pub(super) fn of(root: &Path, path: &Path) -> Vec<String> {
    let reads = |reader: &&Reader| reader.sources(root).iter().any(|source| source.path == path);
    READERS.iter().filter(reads).map(|reader| reader.agent.into()).collect()
}
