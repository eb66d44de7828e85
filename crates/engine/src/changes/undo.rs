//! Undoing a turn's changes, and taking that back.
//!
//! An undo is stored before the files are touched and marked as applied after, so a crash in between
//! loses no version, and the next start finishes it.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use model::{ChangedFile, Error, ErrorCode, Extent, Redo, Result, TurnId};
use serde::{Deserialize, Serialize};
use snapshots::{Change, LaterEdits, Undone, Version};
use store::{Db, Turn, Undo};

use super::{Versions, head, lock};
use crate::{corrections, services::Services};

const FILES_NAMED: usize = 3;

#[derive(Serialize, Deserialize)]
pub(super) struct Steps {
    files: Vec<Step>,
    /// The undo that these take back whole, and which leaves the stack with them.
    cancels: Option<i64>,
}

/// One file going from one version to another, with how much of the turn's change is undone in each.
#[derive(Serialize, Deserialize)]
struct Step {
    change: Change,
    before: Undone,
    after: Undone,
}

impl Steps {
    pub(super) fn versions(self) -> impl Iterator<Item = Version> {
        self.files.into_iter().flat_map(|step| [step.change.before, step.change.after]).flatten()
    }

    fn apply(&self, services: &Services, root: &Path) -> Result<()> {
        let changes: Vec<Change> = self.files.iter().map(|step| step.change.clone()).collect();
        services.snapshots.apply(root, &changes)
    }
}

pub(crate) fn undo(
    services: &Services,
    id: TurnId,
    path: Option<&str>,
    hunk: Option<u32>,
    force: bool,
) -> Result<()> {
    let _lock = lock(services)?;
    let turn = services.store.read(|db| db.turn(id))?;
    let changes: Vec<(ChangedFile, Versions)> =
        services.store.read(|db| db.changes(turn.session, Some(id), path))?;
    if changes.is_empty() || (hunk.is_some() && path.is_none()) {
        let why = turn.gaps.unavailable.unwrap_or_else(|| "The turn made no such change.".into());
        return Err(Error::new(why));
    }
    let mut steps = Vec::new();
    for (_, Versions { change, hunks, undone: before }) in changes {
        let version = |undone: &Undone| services.snapshots.version_with(&change, undone);
        let mut after = before.clone();
        match hunk {
            Some(hunk) if hunk >= hunks => return Err(Error::new("The file has no such change.")),
            Some(hunk) if change.before.is_some() && change.after.is_some() => {
                after.hunks.insert(hunk);
                after.whole |= version(&after)? == change.before;
            }
            _ => after.whole = true,
        }
        if !before.whole && after != before {
            let path = change.path.clone();
            let change = Change { path, before: version(&before)?, after: version(&after)? };
            steps.push(Step { change, before, after });
        }
    }
    perform(services, &turn, Steps { files: steps, cancels: None }, force)
}

pub(crate) fn redo(services: &Services, id: TurnId, force: bool) -> Result<()> {
    let _lock = lock(services)?;
    let (turn, mut undos) = services.store.read(|db| Ok((db.turn(id)?, db.undos::<Steps>(id)?)))?;
    let Some(Undo { number, steps, .. }) = undos.pop() else { return Ok(()) };
    let reversed = steps.files.into_iter().map(|Step { change, before, after }| Step {
        change: Change { path: change.path, before: change.after, after: change.before },
        before: after,
        after: before,
    });
    perform(services, &turn, Steps { files: reversed.collect(), cancels: Some(number) }, force)
}

/// Finishes the undos that a crash cut short.
pub(crate) fn recover(services: &Services) -> Result<()> {
    let unapplied = || services.store.read(|db| db.unapplied_undos::<Steps>());
    if unapplied()?.is_empty() {
        return Ok(());
    }
    let _lock = lock(services)?;
    for undo in unapplied()? {
        let turn = services.store.read(|db| db.turn(undo.turn))?;
        // Even if the files have moved on it goes on the stack, from where Redo reaches its versions.
        if let Err(error) = root(&turn).and_then(|root| undo.steps.apply(services, &root)) {
            services.report(&Error::new(format!(
                "An undo was cut short and cannot be finished. {error}"
            )));
        }
        services.store.write_synced(|db| finish(db, &turn, undo.number, &undo.steps))?;
    }
    Ok(())
}

/// With no steps, as after a double click, it does nothing.
fn perform(services: &Services, turn: &Turn, mut steps: Steps, force: bool) -> Result<()> {
    if steps.files.is_empty() {
        return Ok(());
    }
    let (store, root) = (&services.store, root(turn)?);
    let (mut kept, mut replaced) = (Vec::new(), Vec::new());
    for step in &mut steps.files {
        let later_edits;
        (step.change, later_edits) = services.snapshots.plan(&root, &step.change)?;
        match later_edits {
            LaterEdits::None => {}
            LaterEdits::Kept => kept.push(step.change.path.clone()),
            LaterEdits::Replaced => replaced.push(step.change.path.clone()),
        }
    }
    if !force {
        let mut risks = store.read(|db| risks(db, turn, &root))?;
        risks.extend(changed_again(&kept, "The later edits will be kept."));
        risks.extend(changed_again(
            &replaced,
            "The later edits will be replaced. You can bring them back.",
        ));
        if !risks.is_empty() {
            return Err(Error::coded(ErrorCode::Risky, risks.join("\n")));
        }
    }
    let redo = if steps.cancels.is_some() { Redo::LaterEdits } else { Redo::AgentsChanges };
    steps.cancels = steps.cancels.filter(|_| replaced.is_empty());
    let number = store.write_synced(|db| db.push_undo(turn.id, redo, &steps))?;
    if let Err(error) = steps.apply(services, &root) {
        store.write_synced(|db| db.remove_undo(number))?;
        return Err(error);
    }
    store.write_synced(|db| finish(db, turn, number, &steps))
}

fn finish(db: &Db, turn: &Turn, number: i64, steps: &Steps) -> Result<()> {
    let mut changes: Vec<(ChangedFile, Versions)> =
        db.changes(turn.session, Some(turn.id), None)?;
    for step in &steps.files {
        if let Ok(index) = changes.binary_search_by(|(file, _)| file.path.cmp(&step.change.path)) {
            let (file, versions) = &mut changes[index];
            versions.undone = step.after.clone();
            file.undone = versions.extent();
            db.set_undone(turn.id, file, versions)?;
        }
    }
    match steps.cancels {
        Some(earlier) => db.remove_undo(number).and(db.remove_undo(earlier))?,
        None => db.mark_applied(number)?,
    }
    changes.retain(|(file, _)| file.undone != Extent::Nothing);
    let edits =
        changes.iter().map(
            |(_, Versions { hunks, undone, .. })| {
                if undone.whole { (*hunks).max(1) } else { undone.hunks.len() as u32 }
            },
        );
    let paths: Vec<String> = changes.iter().map(|(file, _)| file.path.clone()).collect();
    corrections::undone(db, turn.id, &list(&paths), edits.sum())
}

fn root(turn: &Turn) -> Result<PathBuf> {
    match turn.root.as_deref().map(Path::new) {
        Some(root) if root.is_dir() => Ok(root.into()),
        root => Err(Error::new(format!(
            "The folder that this turn worked in is gone: {}",
            root.unwrap_or(Path::new("")).display()
        ))),
    }
}

fn risks(db: &Db, turn: &Turn, root: &Path) -> Result<Vec<String>> {
    let mut risks = Vec::new();
    if head(root) != turn.head {
        risks.push(
            "Git's HEAD has moved since this turn began. Only files change; commits stay.".into(),
        );
    }
    if turn.gaps.waiting {
        risks.push("A command of this turn may still be running.".into());
    }
    for other in db.turns_during(turn.began_at, turn.ended_at.unwrap_or_else(Timestamp::now))? {
        let other_root = other.root.as_deref().map(Path::new);
        if other.id == turn.id
            || !other_root.is_some_and(|it| it.starts_with(root) || root.starts_with(it))
        {
            continue;
        }
        let title = db.session(other.session)?.title;
        let risk = match other.ended_at {
            None if other.session == turn.session => {
                "The agent is working in this folder now.".into()
            }
            None => format!("The session \"{title}\" is working in this folder now."),
            Some(_) if other.session == turn.session => continue,
            Some(_) => format!(
                "The session \"{title}\" ran in this folder during the turn, and may have made some of these changes."
            ),
        };
        if !risks.contains(&risk) {
            risks.push(risk);
        }
    }
    Ok(risks)
}

fn changed_again(paths: &[String], consequence: &str) -> Option<String> {
    (!paths.is_empty()).then(|| format!("{} changed again since. {consequence}", list(paths)))
}

fn list(paths: &[String]) -> String {
    let (named, rest) = paths.split_at(paths.len().min(FILES_NAMED));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
