//! `@path` in a message: finding the file while typing, and linking it when sending.

use std::{
    collections::HashMap,
    path::{Component, Path, PathBuf},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use ignore::WalkBuilder;
use nucleo_matcher::{
    Config, Matcher,
    pattern::{AtomKind, CaseMatching, Normalization, Pattern},
};
use parking_lot::Mutex;

use crate::workspace;

const MAX_FILES: usize = 200_000;
const MAX_RESULTS: usize = 30;
const MAX_PATH_LENGTH: usize = 4096;
/// One listing serves the keystrokes of one mention.
const LISTING_LASTS: Duration = Duration::from_secs(4);

/// A folder is listed outside the lock, so a slow one holds up no other.
#[derive(Default)]
pub(crate) struct FileFinder(Mutex<HashMap<PathBuf, Arc<OnceLock<Listing>>>>);

struct Listing {
    made_at: Instant,
    /// They are sorted by depth.
    paths: Vec<String>,
}

impl FileFinder {
    /// Returns relative paths with `/` between their parts. A folder's path also ends in `/`.
    pub(crate) fn find(&self, dir: &Path, query: &str) -> Vec<String> {
        let listing = self.listing(dir);
        let Listing { paths, .. } =
            listing.get_or_init(|| Listing { paths: list(dir), made_at: Instant::now() });
        let pattern =
            Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let matches =
            pattern.match_list(paths.iter(), &mut Matcher::new(Config::DEFAULT.match_paths()));
        matches.into_iter().take(MAX_RESULTS).map(|(path, _)| path.clone()).collect()
    }

    fn listing(&self, dir: &Path) -> Arc<OnceLock<Listing>> {
        let mut listings = self.0.lock();
        listings.retain(|_, it| it.get().is_none_or(|it| it.made_at.elapsed() <= LISTING_LASTS));
        listings.entry(dir.into()).or_default().clone()
    }
}

/// Folders that cannot be read are skipped.
fn list(dir: &Path) -> Vec<String> {
    let walk = WalkBuilder::new(dir)
        .hidden(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let relative = |entry: ignore::DirEntry| {
        let parts: Option<Vec<_>> =
            entry.path().strip_prefix(dir).ok()?.iter().map(|part| part.to_str()).collect();
        let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
        Some((entry.depth(), parts?.join("/") + slash))
    };
    let mut paths: Vec<_> = walk.flatten().skip(1).filter_map(relative).take(MAX_FILES).collect();
    paths.sort();
    paths.into_iter().map(|(_, path)| path).collect()
}

/// The existing files and folders that the text names as `@path` or `@"path with spaces"`.
pub(crate) fn in_text(text: &str, dir: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (at, _) in text.match_indices('@') {
        if text[..at].ends_with(|before: char| !before.is_whitespace() && before != '(') {
            continue;
        }
        let rest = &text[at + 1..];
        let rest = &rest[..rest.floor_char_boundary(MAX_PATH_LENGTH)];
        let name = rest
            .strip_prefix('"')
            .map_or(rest.split(char::is_whitespace).next(), |rest| rest.split(['"', '\n']).next());
        let name = name.unwrap_or_default();
        let spellings = [name, name.trim_end_matches(['.', ',', ';', ':', '!', '?', ')'])];
        let found = spellings
            .into_iter()
            .filter(|name| !name.is_empty())
            .map(|name| dir.join(name))
            .find(|path| path.exists());
        paths
            .extend(found.filter(|path| !paths.contains(path) && !escapes_through_link(path, dir)));
    }
    paths
}

/// Whether a path that reads like one of the project's leads out of it through a link. Agents read
/// a mentioned file without asking.
fn escapes_through_link(path: &Path, dir: &Path) -> bool {
    let reads_inside =
        path.starts_with(dir) && path.components().all(|it| it != Component::ParentDir);
    let leads_inside =
        |real: PathBuf| real.starts_with(dir) || real.starts_with(workspace::checkout(dir));
    reads_inside && !dunce::canonicalize(path).is_ok_and(leads_inside)
}
