//! Cards, from the agent's proposal to the user's decision and its effect.
//!
//! A decision runs inside its caller's synced transaction. If it owes the agent a message, it returns
//! that as a prompt for the caller to queue. A file changes before the commit, in a way that is safe
//! to repeat after a crash.

mod decision;
pub(crate) mod knowledge;
pub(crate) mod plan;
pub(crate) mod rule;
pub(crate) mod task;

use documents::Folder;
use model::{Action, Body, Card, CardState, Document, DocumentKey, ErrorCode, ItemId, Result};
use store::{Db, Origin, Store};

use crate::{
    card_store::{read, refusal, revive, write},
    context::AppContext,
    editor,
    knowledge::{EntryFiles, Library, decisions::Entries},
};
use decision::{decide, wrong_kind};

/// Stores the card for an action. `entries` are the project's entries as the turn found them.
pub(crate) fn propose(
    db: &Db,
    origin: Origin,
    id: ItemId,
    action: Action,
    entries: Option<&EntryFiles>,
) -> Result<()> {
    if let (Action::ReviewKnowledge { name, .. }, Some(entries)) = (&action, entries) {
        // An agent may write an entry with its own tools, and Discard must still know what was there.
        let project = db.session(origin.session)?.project;
        if let Ok(now) = Folder::new(&project.root).read(&DocumentKey::entry(name))
            && entries.get(name) != Some(&now)
            && !db.is_accepted(project.id, name, now.hash())?
        {
            Entries::new(db, &project).note_agent_write(name, entries.get(name))?;
        }
    }
    let reason = refusal(db, origin.session, &action)?;
    let state = if reason.is_some() { CardState::Refused } else { CardState::Pending };
    db.put_item(origin, id, &Body::Card(Card { action, state, reason, task: None, removal: None }))
}

pub(crate) fn cancel(db: &Db, id: ItemId) -> Result<()> {
    decide(db, id, CardState::Cancelled, |_, _, _| Ok(())).map(drop)
}

/// Reads the card's document. A card that failed because its file was missing becomes pending again.
pub(crate) fn open(cx: &AppContext, library: &Library, id: ItemId) -> Result<Document> {
    let (session, card) = cx.store.read(|db| read(db, id))?;
    let key = card.action.document().ok_or_else(|| wrong_kind(&card))?;
    let document =
        fail_if_missing(&cx.store, id, editor::read(cx, library, session.project.id, key))?;
    if card.state == CardState::Failed {
        cx.store.write(|db| set_open_state(db, id, CardState::Pending, None))?;
    }
    Ok(document)
}

/// Passes `result` on, and marks the card as failed if the result says that its file is missing.
pub(crate) fn fail_if_missing<T>(store: &Store, id: ItemId, result: Result<T>) -> Result<T> {
    if let Err(error) = &result
        && error.code == Some(ErrorCode::Missing)
    {
        store.write(|db| set_open_state(db, id, CardState::Failed, Some(error.message.clone())))?;
    }
    result
}

/// Moves a card between the two open states, and leaves a decided one alone.
fn set_open_state(db: &Db, id: ItemId, state: CardState, reason: Option<String>) -> Result<()> {
    let (_, card) = read(db, id)?;
    if card.state.is_open() { write(db, id, Card { state, reason, ..card }) } else { Ok(()) }
}

/// Removes a message from the queue. The decisions that the agent now never hears of are taken back.
pub(crate) fn remove_queued(db: &Db, message: ItemId) -> Result<()> {
    let (_, prompt) = db.queued(message)?;
    db.dequeue(message)?;
    for id in prompt.cards {
        // After a handover the card is in another session, which may have been deleted.
        let Some((_, item)) = db.find_item(id)? else { continue };
        let (session, card) = read(db, id)?;
        plan::undo_decision(db, &session, &item, &card)?;
        // The card is cancelled first, so that it does not count as its own replacement.
        let reason = Some("Its message was removed, and a later card has taken its place.".into());
        write(db, id, Card { state: CardState::Cancelled, reason, ..card.clone() })?;
        if refusal(db, session.id, &card.action)?.is_none() {
            revive(db, id)?;
        }
    }
    Ok(())
}
