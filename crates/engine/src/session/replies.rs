//! Sends a message of Frond's own, and waits for the agent's answer to it.

use std::time::{Duration, Instant};

use model::{Body, Error, ItemId, Prompt, Result, SessionId, TurnId};
use store::{Db, Place};

use super::registry::Drivers;
use crate::context::AppContext;

/// A stream commits many times a second, and only its end matters here.
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Fails if the user takes the message out of the queue, or pauses that.
pub(crate) fn ask(
    cx: &AppContext,
    drivers: &Drivers,
    session: SessionId,
    prompt: &Prompt,
) -> Result<String> {
    let (inbox, mut message) = (cx.signals.subscribe(), None);
    drivers.change_queue(session, |db| {
        if db.queue_paused(session)? {
            return Err(Error::new("The session's queue is paused. Resume or empty it first."));
        }
        db.enqueue(session, prompt, Place::Last)?;
        message = db.queue(session)?.pop().map(|it| it.id);
        Ok(())
    })?;
    while let Some(message) = message
        && inbox.wait(Instant::now() + LOOK_EVERY, None).is_some()
    {
        if let Some(reply) = cx.store.read(|db| reply_to(db, session, message))? {
            return Ok(reply);
        }
    }
    Err(Error::new("Frond closed before the agent answered."))
}

/// The agent's last message in the turn, or nothing.
pub(super) fn last_of(db: &Db, session: SessionId, turn: TurnId) -> Result<String> {
    let texts =
        db.replies(session, Some(turn))?.into_iter().rev().filter_map(|item| match item.body {
            Body::Agent { text } => Some(text),
            _ => None,
        });
    Ok(texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default())
}

/// `None` while the turn has yet to end.
fn reply_to(db: &Db, session: SessionId, message: ItemId) -> Result<Option<String>> {
    let Some(turn) = db.find_item(message)?.and_then(|(_, item)| item.turn) else {
        let is_waiting =
            db.queue(session)?.iter().any(|it| it.id == message) && !db.queue_paused(session)?;
        return if is_waiting { Ok(None) } else { Err(Error::new("The agent was not asked.")) };
    };
    let has_ended = db.turn(turn)?.ended_at.is_some()
        && db.session(session)?.activity == model::Activity::Idle
        || db.latest_turn(session)?.is_some_and(|latest| latest.id != turn);
    has_ended.then(|| last_of(db, session, turn)).transpose()
}
