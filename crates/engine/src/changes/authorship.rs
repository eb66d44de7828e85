//! Whose change is it? Snapshots see all that happens in a folder, the user's own work included, so
//! each change is held against the calls that the agent reported.

use std::{collections::HashMap, path::Path};

use model::{Doubt, Result, ToolCall, ToolContent, ToolKind, ToolStatus};
use snapshots::{Operation, Snapshot, Snapshots, Version};

/// What the calls of one turn can account for.
pub(super) struct Evidence<'a> {
    /// Whether some call, such as a command, may have written to any file.
    pub may_write_anywhere: bool,
    /// By path. A file that a call only names has no edits.
    edits: HashMap<String, Vec<Edit<'a>>>,
}

struct Edit<'a> {
    /// Nothing if the call wrote the whole file.
    old: Option<&'a str>,
    new: &'a str,
}

impl<'a> Evidence<'a> {
    /// `dir` is where the agent's relative paths start.
    pub(super) fn of(calls: &'a [ToolCall], dir: &Path, snapshot: &Snapshot) -> Self {
        let mut evidence = Self { may_write_anywhere: false, edits: HashMap::new() };
        for call in calls.iter().filter(|call| !call.was_refused()) {
            evidence.may_write_anywhere |= may_write_anywhere(call);
            let names = |path: &str| snapshot.names_of(&dir.join(path));
            for name in edited_paths(call).flat_map(names) {
                evidence.edits.entry(name).or_default();
            }
            for content in call.content.iter().filter(|_| call.status != ToolStatus::Failed) {
                let ToolContent::Diff { path, old, new } = content else { continue };
                for name in names(path) {
                    let old = old.as_deref().filter(|old| !old.is_empty());
                    evidence.edits.entry(name).or_default().push(Edit { old, new });
                }
            }
        }
        evidence
    }

    /// Whether a call named the file, or a folder that it is in.
    pub(super) fn names(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|it| self.edits.contains_key(it))
    }

    pub(super) fn reports(&self, operation: &Operation) -> bool {
        self.names(&operation.change.path) || self.names(operation.source())
    }

    pub(super) fn doubt(
        &self,
        snapshots: &Snapshots,
        operation: &Operation,
        is_moved_in: bool,
    ) -> Result<Option<Doubt>> {
        let is_reported = self.reports(operation);
        Ok(if !is_reported && !self.may_write_anywhere {
            Some(Doubt::Outside)
        } else if is_reported && self.explains(snapshots, operation)? {
            None
        } else if is_moved_in {
            Some(Doubt::MovedIn)
        } else {
            is_reported.then_some(Doubt::AlsoEdited)
        })
    }

    /// Whether the reported edits, played on the old content, give the new. White space does not
    /// count, because agents trim and indent the text that they report.
    fn explains(&self, snapshots: &Snapshots, operation: &Operation) -> Result<bool> {
        let change = &operation.change;
        if change.after.is_none() || change.before == change.after {
            return Ok(true);
        }
        let text = |version: &Option<Version>| -> Result<String> {
            let bytes =
                version.as_ref().map(|it| snapshots.content(it, &change.path)).transpose()?;
            Ok(squeeze(&String::from_utf8_lossy(&bytes.unwrap_or_default())))
        };
        let (before, after) = (text(&change.before)?, text(&change.after)?);
        let paths = operation.from.iter().chain([&change.path]);
        let edits: Vec<_> = paths.filter_map(|path| self.edits.get(path)).flatten().collect();
        // A call does not say whether it replaced the first match or all.
        let play = |matches: usize| {
            edits.iter().fold(before.clone(), |text, Edit { old, new }| match old.map(squeeze) {
                Some(old) if old.is_empty() => text + &squeeze(new),
                Some(old) => text.replacen(&old, &squeeze(new), matches),
                None => squeeze(new),
            })
        };
        Ok(!edits.is_empty() && (play(1) == after || play(usize::MAX) == after))
    }
}

fn squeeze(text: &str) -> String {
    text.trim_start_matches('\u{feff}').split_whitespace().collect()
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
