//! Cards, from the agent's proposal to the user's decision and its effect.
//!
//! A decision is one synced transaction: the card's new state, its effect and any message that it
//! owes the agent. A file changes inside that transaction, before the commit, in a way that is
//! safe to repeat after a crash.

mod knowledge;
mod plan;
mod task;

use documents::Folder;
use model::{
    Action, Body, Card, CardState, Document, DocumentKey, Error, ErrorCode, ItemId, Prompt, Result,
    Session, SessionId,
};
use store::{Db, Origin, Place};

use crate::{
    editor,
    knowledge::{EntryFiles, decisions::Entries},
    services::Services,
    session::Drivers,
};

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

/// Makes a discarded card pending again, unless a later card has taken its place.
pub(crate) fn revive(db: &Db, id: ItemId) -> Result<()> {
    let (session, card) = read(db, id)?;
    let state = if refusal(db, session.id, &card.action)?.is_some() {
        card.state
    } else {
        CardState::Pending
    };
    write(db, id, Card { state, reason: None, removal: None, ..card })
}

/// Removes a message from the queue. The decisions that the agent now never hears of are taken back.
pub(crate) fn remove_queued(db: &Db, message: ItemId) -> Result<()> {
    let (_, prompt) = db.queued(message)?;
    db.dequeue(message)?;
    for id in prompt.cards {
        // After a handover the card is in another session, which may have been deleted.
        let Some((_, item)) = db.find_item(id)? else { continue };
        let (session, card) = read(db, id)?;
        plan::take_back(db, &session, &item, &card)?;
        // It must not count as the card that has taken its own place.
        let reason = Some("Its message was removed, and a later card has taken its place.".into());
        write(db, id, Card { state: CardState::Cancelled, reason, ..card.clone() })?;
        if refusal(db, session.id, &card.action)?.is_none() {
            revive(db, id)?;
        }
    }
    Ok(())
}

fn refusal(db: &Db, session: SessionId, action: &Action) -> Result<Option<String>> {
    let earlier = db.actions(session, 0)?;
    Ok(actions::refusal(
        action,
        earlier.iter().filter_map(|item| item.body.card()),
        db.task_of(session)?.is_some(),
    ))
}

pub(crate) struct Cards<'a> {
    pub services: &'a Services,
    pub drivers: &'a Drivers,
}

impl Cards<'_> {
    pub(crate) fn cancel(&self, id: ItemId) -> Result<()> {
        self.decide(id, CardState::Cancelled, |_, _, _| Ok(()))
    }

    pub(crate) fn open(&self, id: ItemId) -> Result<Document> {
        let (session, card) = self.services.store.read(|db| read(db, id))?;
        let document = self.failing_if_missing(
            id,
            editor::read(self.services, session.project.id, document_of(&card)?),
        )?;
        if card.state == CardState::Failed {
            self.services.store.write(|db| reopen(db, id, CardState::Pending, None))?;
        }
        Ok(document)
    }

    fn decide(
        &self,
        id: ItemId,
        state: CardState,
        effect: impl FnOnce(&Db, &Session, &mut Card) -> Result<()>,
    ) -> Result<()> {
        let decided = self.services.store.write_synced(|db| settle(db, id, state, effect));
        self.failing_if_missing(id, decided)
    }

    /// A decision whose effect returns a message for the agent.
    fn decide_and_send(
        &self,
        id: ItemId,
        state: CardState,
        effect: impl FnOnce(&Db, &Session, &mut Card) -> Result<Prompt>,
    ) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.item(id))?;
        let decided = self.drivers.change_queue(session, |db| {
            settle(db, id, state, |db, session, card| {
                let mut message = effect(db, session, card)?;
                if !message.cards.contains(&id) {
                    message.cards.push(id);
                }
                db.enqueue(session.id, &message, Place::Last)
            })
        });
        self.failing_if_missing(id, decided)
    }

    fn failing_if_missing<T>(&self, id: ItemId, result: Result<T>) -> Result<T> {
        if let Err(Error { code: Some(ErrorCode::Missing), message, .. }) = &result {
            self.services
                .store
                .write(|db| reopen(db, id, CardState::Failed, Some(message.clone())))?;
        }
        result
    }
}

/// Ends an open card in `state`. Repeating a decision, as a double click does, changes nothing.
fn settle(
    db: &Db,
    id: ItemId,
    state: CardState,
    effect: impl FnOnce(&Db, &Session, &mut Card) -> Result<()>,
) -> Result<()> {
    let (session, mut card) = read(db, id)?;
    match card.state {
        current if current == state => return Ok(()),
        CardState::Pending | CardState::Failed => {}
        CardState::Confirmed => return Err(Error::new("This card has already been confirmed.")),
        CardState::Cancelled => return Err(Error::new("This card has already been cancelled.")),
        CardState::Refused => {
            return Err(Error::new("This card was refused, so there is nothing to decide."));
        }
    }
    (card.state, card.reason) = (state, None);
    effect(db, &session, &mut card)?;
    write(db, id, card)
}

/// Moves a card between the two open states, and leaves a settled one alone.
fn reopen(db: &Db, id: ItemId, state: CardState, reason: Option<String>) -> Result<()> {
    let (_, card) = read(db, id)?;
    if card.state.is_open() { write(db, id, Card { state, reason, ..card }) } else { Ok(()) }
}

fn read(db: &Db, id: ItemId) -> Result<(Session, Card)> {
    let (session, item) = db.item(id)?;
    let card = item.body.card().ok_or_else(|| Error::new("That item is not a card."))?;
    Ok((db.session(session)?, card.clone()))
}

pub(crate) fn write(db: &Db, id: ItemId, card: Card) -> Result<()> {
    let (session, mut item) = db.item(id)?;
    item.body = Body::Card(card);
    db.update_item(session, &item)
}

fn document_of(card: &Card) -> Result<DocumentKey> {
    card.action.document().ok_or_else(|| wrong_kind(card))
}

fn wrong_kind(card: &Card) -> Error {
    Error::new(format!("That cannot be done with a {} card.", card.action.type_name()))
}
