//! Decides whose change each one is. Snapshots see all that happens in a folder, the user's own work
//! included, so each change is compared with the calls that the agent reported.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use model::{Doubt, Result, ToolCall, ToolContent, ToolKind, ToolStatus};
use snapshots::{History, Operation, Snapshot, Snapshots, Version};

use super::replay::{Edit, leads_to};

/// Codex leaves a file with a larger diff out of its report.
const MAX_REPORTED_BYTES: u64 = 1 << 20;
/// With more pairs of a deleted and a new file than this, renames are not looked for.
const MAX_PAIRS: usize = 10_000;

/// What the calls of one turn can account for.
pub(super) struct Evidence<'a> {
    snapshots: &'a Snapshots,
    /// Whether some call, such as a command, may have written to any file.
    pub may_write_anywhere: bool,
    /// The edits by path. A file that a call only names has no edits.
    edits: HashMap<String, Vec<Edit<'a>>>,
    /// What calls that did not fail say they deleted or moved.
    removed: HashSet<String>,
}

pub(super) struct Verdict {
    pub operation: Operation,
    pub is_reported: bool,
    pub doubt: Option<Doubt>,
}

impl<'a> Evidence<'a> {
    /// `dir` is where the agent's relative paths start.
    pub(super) fn of(
        snapshots: &'a Snapshots,
        calls: &'a [ToolCall],
        dir: &Path,
        before: &Snapshot,
    ) -> Self {
        let (edits, removed) = Default::default();
        let mut evidence = Self { snapshots, may_write_anywhere: false, edits, removed };
        let names = |path: &str| before.names_of(&dir.join(path));
        for call in calls.iter().filter(|call| !call.was_refused()) {
            evidence.may_write_anywhere |= may_write_anywhere(call);
            for name in edited_paths(call).flat_map(names) {
                evidence.edits.entry(name).or_default();
            }
            if call.status == ToolStatus::Failed {
                continue;
            }
            if matches!(call.tool_kind, ToolKind::Delete | ToolKind::Move) {
                evidence.removed.extend(edited_paths(call).flat_map(names));
            }
            for content in &call.content {
                let ToolContent::Diff { path, old, new } = content else { continue };
                let old = old.as_deref().filter(|old| !old.is_empty());
                for name in names(path) {
                    evidence.removed.extend(new.is_empty().then(|| name.clone()));
                    evidence.edits.entry(name).or_default().push(Edit { old, new });
                }
            }
        }
        evidence
    }

    /// Whether a call named the file, or a folder that it is in.
    pub(super) fn names(&self, path: &str) -> bool {
        with_folders(path).any(|it| self.edits.contains_key(it))
    }

    /// Takes the operations out of `history`.
    pub(super) fn judge(&self, history: &mut History) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for operation in self.join_renames(std::mem::take(&mut history.operations))? {
            let change = &operation.change;
            let is_reported = self.names(&change.path) || self.names(operation.source());
            let is_explained = is_reported && self.explains(&operation)?;
            let is_new = change.before.is_none() && operation.from.is_none();
            let may_be_only_copy = history.moved_in.contains(&change.path)
                || (history.has_lost_ignored && is_new && !is_explained);
            let doubt = match (may_be_only_copy, is_reported && !is_explained) {
                (true, _) => Some(Doubt::MovedIn),
                (false, is_more) => is_more.then_some(Doubt::AlsoEdited),
            };
            verdicts.push(Verdict { operation, is_reported, doubt });
        }
        // An edit that does not explain its change may be a rename, whose old name Codex does not
        // report.
        let may_hide_rename = verdicts.iter().any(|it| it.is_reported && it.doubt.is_some());
        for Verdict { operation, doubt, .. } in verdicts.iter_mut().filter(|it| !it.is_reported) {
            let sizes = [&operation.change.before, &operation.change.after].into_iter().flatten();
            let size: u64 = sizes.map(|it| self.snapshots.size_of(it)).sum();
            let may_be_omitted = (size > MAX_REPORTED_BYTES && !self.edits.is_empty())
                || (may_hide_rename && operation.change.after.is_none());
            if !self.may_write_anywhere && !may_be_omitted {
                *doubt = Some(Doubt::Outside);
            }
        }
        Ok(verdicts)
    }

    /// Codex reports a rename with an edit under the new name alone. The old file is the deleted one
    /// which that edit turns into the new file.
    fn join_renames(&self, operations: Vec<Operation>) -> Result<Vec<Operation>> {
        let starts_from_text = |path: &str| self.edits.get(path)?.first()?.old;
        let (mut deletions, mut creations, mut joined) = (Vec::new(), Vec::new(), Vec::new());
        for operation in operations {
            let change = &operation.change;
            match (&operation.from, &change.before, &change.after) {
                (None, _, None) if !self.names(&change.path) => &mut deletions,
                (None, None, _) if starts_from_text(&change.path).is_some() => &mut creations,
                _ => &mut joined,
            }
            .push(operation);
        }
        if (1..=MAX_PAIRS).contains(&(deletions.len() * creations.len())) {
            let texts = deletions.iter().map(|it| self.text(&it.change.before, &it.change.path));
            let mut texts = texts.collect::<Result<Vec<_>>>()?;
            for creation in std::mem::take(&mut creations) {
                let path = &creation.change.path;
                let after = self.text(&creation.change.after, path)?;
                joined.push(
                    match texts.iter().position(|it| leads_to(it, &self.edits[path], &after)) {
                        Some(at) => {
                            texts.remove(at);
                            Operation::joined(deletions.remove(at), creation)
                        }
                        None => creation,
                    },
                );
            }
        }
        joined.extend(deletions.into_iter().chain(creations));
        Ok(joined)
    }

    /// Whether the reported edits account for all of the change.
    fn explains(&self, operation: &Operation) -> Result<bool> {
        let change = &operation.change;
        if operation.changes_mode() || !self.names(&change.path) {
            return Ok(false);
        }
        if change.after.is_none() && operation.from.is_none() {
            return Ok(with_folders(&change.path).any(|it| self.removed.contains(it)));
        }
        let paths = operation.from.iter().chain([&change.path]);
        let edits: Vec<_> = paths.filter_map(|it| self.edits.get(it)).flatten().copied().collect();
        let text = |version| self.text(version, &change.path);
        Ok(change.before == change.after
            || (!edits.is_empty()
                && leads_to(&text(&change.before)?, &edits, &text(&change.after)?)))
    }

    fn text(&self, version: &Option<Version>, path: &str) -> Result<String> {
        let bytes = version.as_ref().map(|it| self.snapshots.content(it, path)).transpose()?;
        Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
    }
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn may_write_anywhere(call: &ToolCall) -> bool {
    use ToolKind::*;
    let is_own_tool = call.mcp.as_ref().is_some_and(|it| {
        ["frond", "jfyi"].contains(&&*it.server) && it.tool != "run_local_script"
    });
    match call.tool_kind {
        Read | Search | Fetch | SwitchMode => false,
        Edit | Delete | Move => edited_paths(call).next().is_none(),
        // Claude reports the start of a subagent as thinking.
        Execute | Think | Other => !is_own_tool,
    }
}

pub(super) fn edited_paths(call: &ToolCall) -> impl Iterator<Item = &str> {
    let edits = matches!(call.tool_kind, ToolKind::Edit | ToolKind::Delete | ToolKind::Move);
    let locations = call.locations.iter().filter(move |_| edits).map(|it| it.path.as_str());
    locations.chain(call.content.iter().filter_map(|content| match content {
        ToolContent::Diff { path, .. } => Some(path.as_str()),
        _ => None,
    }))
}
