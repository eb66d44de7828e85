//! The correction or the message that a rule is drafted from.

use guards::Place;
use jiff::Timestamp;
use model::{
    Body, Cause, CorrectionId, Error, Item, Result, RuleSource, Session, SessionId, TurnId,
};
use store::{Db, StoredCorrection};

use super::{
    draft::Deed,
    named,
    standing::{self, Reading},
};
use crate::{acts, corrections::denied_call};

pub(crate) struct Source {
    /// The correction's id, or else the message's.
    pub id: CorrectionId,
    pub session: Session,
    /// Empty if the user corrected the agent without a word.
    pub words: String,
    pub position: u32,
    pub at: Timestamp,
    pub(super) correction: Option<StoredCorrection>,
}

impl Source {
    pub(crate) fn read(db: &Db, source: RuleSource) -> Result<Self> {
        match source {
            RuleSource::Correction(id) => Self::find(db, id)?
                .ok_or_else(|| Error::new("That correction has been taken back.")),
            RuleSource::Message(id) => Self::find(db, id.into())?
                .ok_or_else(|| Error::new("Only a message that you wrote can become a rule.")),
        }
    }

    /// A message that gave the reason for a correction stands for that correction.
    pub(crate) fn find(db: &Db, id: CorrectionId) -> Result<Option<Self>> {
        if let Some(stored) = db.find_correction(id)? {
            return Self::of_correction(db, stored).map(Some);
        }
        let Some((session, Item { body: Body::User(prompt), position, at, .. })) =
            db.find_item(id.into())?
        else {
            return Ok(None);
        };
        // What Frond wrote is never evidence of what the user wants.
        if prompt.label.is_some() {
            return Ok(None);
        }
        let words = prompt.text.trim().to_owned();
        Ok(Some(match db.correction_worded(session, &words, at)? {
            Some(stored) => Self::of_correction(db, stored)?,
            None => {
                Self { id, session: db.session(session)?, words, position, at, correction: None }
            }
        }))
    }

    fn of_correction(db: &Db, stored: StoredCorrection) -> Result<Self> {
        Ok(Self {
            id: stored.correction.id,
            session: db.session(stored.session)?,
            words: stored.correction.words.clone().unwrap_or_default(),
            position: stored.position,
            at: stored.at,
            correction: Some(stored),
        })
    }

    pub(super) fn deed(&self, db: &Db) -> Result<Deed> {
        match self.correction.as_ref().map_or(Ok(Deed::Nothing), |stored| deed_of(db, stored))? {
            Deed::Nothing => self.replaced_call(db),
            deed => Ok(deed),
        }
    }

    /// Most agents do not ask, so "we use pnpm" comes after `npm` has run. It counts as a denial of that call.
    fn replaced_call(&self, db: &Db) -> Result<Deed> {
        let Reading::Standing(words) = standing::read(&self.words) else {
            return Ok(Deed::Nothing);
        };
        let turn = match (&self.correction, self.position.checked_sub(1)) {
            (Some(stored), _) => Some(stored.turn),
            (None, Some(before)) => db.item_at(self.session.id, before)?.and_then(|it| it.turn),
            (None, None) => None,
        };
        let Some(turn) = turn.filter(|_| named::guards(words).is_empty()) else {
            return Ok(Deed::Nothing);
        };
        let place = place_of(db, self.session.id, turn)?;
        let mut calls =
            db.calls(self.session.id, turn)?.into_iter().filter_map(|item| match item.body {
                Body::Tool(call) if call.guard.is_none() => Some(acts::of(&call)),
                _ => None,
            });
        let replaced = calls.find(|acts| guards::is_replaced(acts, &place, words));
        Ok(replaced.map_or(Deed::Nothing, |acts| Deed::Denied(acts, place)))
    }
}

pub(crate) fn deed_of(db: &Db, stored: &StoredCorrection) -> Result<Deed> {
    if stored.correction.cause == Cause::Undo {
        return Ok(Deed::Undid(db.undone_paths(stored.turn)?));
    }
    // If a guard had the user asked, there is a rule about the call already.
    let Some(call) = denied_call(db, stored)?.filter(|call| call.guard.is_none()) else {
        return Ok(Deed::Nothing);
    };
    Ok(Deed::Denied(acts::of(&call), place_of(db, stored.session, stored.turn)?))
}

fn place_of(db: &Db, session: SessionId, turn: TurnId) -> Result<Place> {
    let dir = db.session(session)?.dir;
    let root = db.turn(turn)?.root.unwrap_or_else(|| dir.clone());
    Ok(Place { cwd: dir.into(), ..Place::at(root) })
}
