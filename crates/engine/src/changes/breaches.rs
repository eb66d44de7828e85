//! The rules that a turn broke, and what became of each breach.

use guards::Check;
use model::{
    Breach, BreachState, ChangedFile, Error, Extent, Result, RuleGuard, SessionId, TurnId,
};
use store::{Db, GuardEvent, GuardOutcome, StoredBreach, Turn};

use super::versions::Versions;

/// Keeps a turn that rewrote a whole tree, as by a checkout, from burying the transcript.
pub(super) const MAX_BREACHES: usize = 100;

/// A breach, and the turn that it is stored with.
#[derive(Clone)]
pub(crate) struct TurnBreach {
    pub turn: TurnId,
    pub breach: Breach,
}

impl TurnBreach {
    /// Whether mending it takes a write to this path, which the same guard would forbid.
    pub(crate) fn needs_write(&self, by: &RuleGuard, path: &str) -> bool {
        let Breach { by: own, subject, path: file, .. } = &self.breach;
        matches!(by.guard.check, Check::Path { .. })
            && own.guard == by.guard
            && (subject == path || file.as_deref() == Some(path))
    }
}

/// `Undone` is never stored but read from the changes, so that Redo brings the earlier state back.
pub(crate) fn of_turn(db: &Db, turn: &Turn) -> Result<Vec<Breach>> {
    let stored = db.breaches(turn.id)?;
    let mut files = if stored.is_empty() { Vec::new() } else { db.changed_files(turn.id)? };
    files.retain(ChangedFile::is_of_turn);
    let is_all_undone = !files.is_empty() && files.iter().all(|it| it.undone == Extent::All);
    let with_state = |StoredBreach { breach, hunk }| {
        let file = files.iter().find(|file| Some(&file.path) == breach.path.as_ref());
        let is_undone = match (file, hunk) {
            (Some(ChangedFile { undone: Extent::Part, path, .. }), Some(hunk)) => {
                let changes = db.changes::<Versions>(turn.session, Some(turn.id), Some(path))?;
                changes.iter().any(|(_, versions)| versions.undone.hunks.contains(&hunk))
            }
            (Some(file), _) => file.undone == Extent::All,
            (None, _) => is_all_undone && matches!(breach.by.guard.check, Check::Run { .. }),
        };
        Ok(if is_undone { Breach { state: BreachState::Undone, ..breach } } else { breach })
    };
    stored.into_iter().map(with_state).collect()
}

/// Those of the turns from `position` on, each with the position of its turn's message.
pub(crate) fn since(db: &Db, session: SessionId, position: u32) -> Result<Vec<(u32, Breach)>> {
    let mut all = Vec::new();
    for turn in db.turns(session, position..u32::MAX, 0)? {
        all.extend(of_turn(db, &turn)?.into_iter().map(|breach| (turn.position, breach)));
    }
    Ok(all)
}

pub(crate) fn open(db: &Db, turn: TurnId) -> Result<Vec<TurnBreach>> {
    let open = of_turn(db, &db.turn(turn)?)?.into_iter().filter(|it| it.state == BreachState::Open);
    Ok(open.map(|breach| TurnBreach { turn, breach }).collect())
}

/// A breach that is yet to be stored.
pub(crate) fn found(by: RuleGuard, subject: String, path: Option<String>) -> StoredBreach {
    let breach = Breach { id: 0, by, subject, path, line: None, state: BreachState::Open };
    StoredBreach { breach, hunk: None }
}

/// Stores and counts those that the turn does not have yet.
pub(crate) fn add(db: &Db, turn: TurnId, mut found: Vec<StoredBreach>) -> Result<()> {
    let (mut all, agent) = (db.breaches(turn)?, db.session(db.turn(turn)?.session)?.agent);
    found.retain(|StoredBreach { breach: new, .. }| {
        let mut known = all.iter().map(|it| &it.breach);
        !known.any(|it| (&it.by, &it.subject, &it.path) == (&new.by, &new.subject, &new.path))
    });
    for mut new in found {
        db.count_guard_event(&GuardEvent::now(&new.breach.by, &agent, GuardOutcome::Breach))?;
        new.breach.id = all.len() as u32;
        all.push(new);
    }
    db.set_breaches(turn, &all)
}

/// Returns the breach as it was.
pub(crate) fn set_state(db: &Db, turn: TurnId, id: u32, state: BreachState) -> Result<Breach> {
    let mut all = db.breaches(turn)?;
    let stored = all.get_mut(id as usize);
    let stored = stored.ok_or_else(|| Error::new(format!("That turn has no breach {id}.")))?;
    let before = stored.breach.clone();
    stored.breach.state = state;
    db.set_breaches(turn, &all).map(|()| before)
}

/// Lets a breach stand, which counts as an override of its guard.
pub(crate) fn keep(db: &Db, turn: TurnId, id: u32) -> Result<()> {
    let agent = db.session(db.turn(turn)?.session)?.agent;
    let before = set_state(db, turn, id, BreachState::Kept)?;
    if before.state == BreachState::Kept {
        return Ok(());
    }
    db.count_guard_event(&GuardEvent::now(&before.by, &agent, GuardOutcome::Override))
}
