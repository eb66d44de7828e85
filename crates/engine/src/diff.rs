use std::{fs, path::Path, time::Duration};

use model::{Diff, DiffLine};
use similar::{ChangeTag, TextDiff, TextMerge};

const CONTEXT_LINES: usize = 3;
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_LINES: usize = 2000;
/// After this long the diff is finished roughly: still right, but not the shortest.
pub(crate) const TIME_LIMIT: Duration = Duration::from_millis(200);

pub(crate) fn between(path: &str, old: &str, new: &str) -> Diff {
    Diff { numbers: Vec::new(), ..numbered(path, old, new) }
}

/// An edit that is yet to be made, among the lines of its file. Agents often give only the part
/// that they replace.
pub(crate) fn in_file(path: &str, old: &str, new: &str) -> Option<Diff> {
    let size =
        fs::metadata(path).ok().filter(|it| it.is_file() && Path::new(path).is_absolute())?.len();
    let before = (size <= MAX_FILE_BYTES).then(|| fs::read_to_string(path).ok())??;
    let is_certain = !old.is_empty() && before.matches(old).take(2).count() == 1;
    is_certain.then(|| numbered(path, &before, &before.replacen(old, new, 1)))
}

fn numbered(path: &str, old: &str, new: &str) -> Diff {
    let changes = TextDiff::configure().timeout(TIME_LIMIT).diff_lines(old, new);
    let mut diff =
        Diff { path: path.into(), added: 0, removed: 0, lines: Vec::new(), numbers: Vec::new() };
    for group in changes.grouped_ops(CONTEXT_LINES) {
        if !diff.lines.is_empty() {
            diff.lines.push(DiffLine::Gap);
            diff.numbers.push(0);
        }
        for change in group.iter().flat_map(|operation| changes.iter_changes(operation)) {
            let text = change.value().trim_end_matches(['\r', '\n']).to_owned();
            diff.numbers.extend(change.new_index().or(change.old_index()).map(|it| it as u32 + 1));
            diff.lines.push(match change.tag() {
                ChangeTag::Equal => DiffLine::Same { text },
                ChangeTag::Insert => {
                    diff.added += 1;
                    DiffLine::Added { text }
                }
                ChangeTag::Delete => {
                    diff.removed += 1;
                    DiffLine::Removed { text }
                }
            });
        }
    }
    if diff.lines.len() > MAX_LINES {
        diff.lines.truncate(MAX_LINES);
        diff.numbers.splice(MAX_LINES.., [0]);
        diff.lines.push(DiffLine::Gap);
    }
    diff
}

/// Joins two descendants of `base`, unless they conflict or are not text.
pub(crate) fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let text = |bytes| str::from_utf8(bytes).ok();
    let (merge, mut merged) =
        (TextMerge::from_lines(text(base)?, text(ours)?, text(theirs)?), Vec::new());
    (!merge.is_conflicted() && merge.to_writer(&mut merged).is_ok()).then_some(merged)
}
