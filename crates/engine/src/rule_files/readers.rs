//! Which agent reads which instruction file by itself.

use std::{collections::BTreeSet, path::Path};

use model::Session;

use super::{
    outline::{Outline, key},
    source::Source,
};
use crate::{
    agents,
    home::Home,
    presets::{Instructions, PRESETS, Preset},
    workspace,
};

/// A file that Frond cannot read counts as unread: a rule sent twice does less harm than one lost.
fn sources(instructions: Instructions, root: &Path) -> Vec<Source> {
    if instructions.overridden_by.is_some_and(|name| root.join(name).exists()) {
        return Vec::new();
    }
    let found =
        Source::with_import(root, instructions.file).inspect_err(|it| tracing::info!("{it}"));
    found.into_iter().flat_map(|(source, imported)| [Some(source), imported]).flatten().collect()
}

/// The keys of the list items that the session's agent would read if it started now.
pub(crate) fn read_by_agent(home: &Home, session: &Session) -> BTreeSet<String> {
    let Some(instructions) = agents::preset_of(home, &session.agent).and_then(|it| it.instructions)
    else {
        return BTreeSet::new();
    };
    let mut keys = BTreeSet::new();
    let sources = sources(instructions, &workspace::checkout(Path::new(&session.dir)));
    for file in sources.into_iter().filter_map(|source| source.file) {
        // Agents take every file for UTF-8.
        let text = String::from_utf8_lossy(file.bytes());
        let items = Outline::of(text.trim_start_matches('\u{feff}')).items.into_iter();
        keys.extend(
            items
                .filter(|item| item.range.end < instructions.max_bytes)
                .map(|item| key(&item.text)),
        );
    }
    keys
}

/// The agents that read the file at `path`, under whichever name.
pub(super) fn of(root: &Path, path: &Path) -> Vec<String> {
    let reads = |preset: &&Preset| {
        preset
            .instructions
            .is_some_and(|it| sources(it, root).iter().any(|source| source.path == path))
    };
    PRESETS.iter().filter(reads).map(|preset| preset.name.into()).collect()
}
