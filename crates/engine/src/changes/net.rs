//! The changes of several turns, joined into one for each file.

use std::collections::BTreeMap;

use model::{ChangedFile, Doubt, Result, SessionId};
use snapshots::{Operation, Version};

use super::versions::Versions;
use crate::context::AppContext;

/// A file's change over the whole session, without what has been undone.
pub(super) struct NetChange {
    pub operation: Operation,
    /// Whether edit tools reported all of that.
    pub reported: bool,
    pub doubt: Option<Doubt>,
}

/// `running` holds the changes of a turn that has yet to store them.
pub(super) fn net_change(
    cx: &AppContext,
    session: SessionId,
    since: u32,
    path: &str,
    running: &[(ChangedFile, Versions)],
) -> Result<Option<Operation>> {
    let changes = |only: Option<&str>| {
        let mut changes: Vec<(ChangedFile, Versions)> =
            cx.store.read(|db| db.changes_since(session, since, only))?;
        changes.extend(
            running.iter().filter(|(file, _)| only.is_none_or(|it| it == file.path)).cloned(),
        );
        Result::<_>::Ok(changes)
    };
    let own = changes(Some(path))?;
    // After a move, its earlier changes are under other names.
    let all = if own.iter().any(|(file, _)| file.from.is_some()) { changes(None)? } else { own };
    Ok(net_changes(cx, all)?.remove(path).map(|net| net.operation))
}

/// The result is keyed by each file's latest name.
pub(super) fn net_changes(
    cx: &AppContext,
    stored: Vec<(ChangedFile, Versions)>,
) -> Result<BTreeMap<String, NetChange>> {
    let mut all: BTreeMap<String, NetChange> = BTreeMap::new();
    for (file, Versions { mut operation, undone, .. }) in stored {
        if undone.whole || !file.is_of_turn() {
            continue;
        }
        operation.change.after = cx.snapshots.version_with(&operation.change, &undone)?;
        let (mut reported, mut doubt) = (file.reported, file.doubt);
        if let Some(earlier) = all.remove(operation.source()) {
            let first_name = earlier.operation.source().to_owned();
            let is_new =
                earlier.operation.change.before.is_none() && earlier.operation.from.is_none();
            if !earlier.operation.moves_omitted() && !operation.moves_omitted() {
                operation.change.before = earlier.operation.change.before;
            }
            operation.from = (!is_new && first_name != file.path).then_some(first_name);
            (reported, doubt) = (reported && earlier.reported, doubt.or(earlier.doubt));
        }
        all.insert(file.path, NetChange { operation, reported, doubt });
    }
    all.retain(|_, NetChange { operation, .. }| {
        operation.from.is_some() || operation.change.before != operation.change.after
    });
    Ok(all)
}

/// What a file held before a turn changed it, and after.
pub(crate) struct TurnEdit {
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// The turn's position, and git's HEAD at its start.
    pub position: u32,
    pub head: Option<String>,
}

/// For each path that the session has changed and not undone, oldest first. A move changes both its names.
pub(crate) fn turn_edits(
    cx: &AppContext,
    session: SessionId,
) -> Result<BTreeMap<String, Vec<TurnEdit>>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    cx.store.read(|db| {
        for turn in
            db.turns(session, 0..u32::MAX, 0)?.into_iter().filter(|turn| turn.root.is_some())
        {
            for (file, versions) in db.changes_of_turn::<Versions>(turn.id)? {
                if file.undone == model::Extent::All || !file.is_of_turn() {
                    continue;
                }
                let (before, after) = match versions.filter(|_| file.from.is_none()) {
                    Some(Versions { operation, undone, .. }) => {
                        // Pruning may have removed the contents, and the file is then committed whole.
                        let kept = cx
                            .snapshots
                            .version_with(&operation.change, &undone)
                            .unwrap_or_default();
                        (operation.change.before, kept)
                    }
                    None => (None, None),
                };
                let edit = |before, after| TurnEdit {
                    before,
                    after,
                    position: turn.position,
                    head: turn.head.clone(),
                };
                all.entry(file.path).or_default().push(edit(before, after));
                file.from
                    .into_iter()
                    .for_each(|from| all.entry(from).or_default().push(edit(None, None)));
            }
        }
        Ok(())
    })?;
    Ok(all)
}
