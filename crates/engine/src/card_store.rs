//! Reads and updates stored cards. Both `cards` and `knowledge` decide on them.

use model::{Action, Body, Card, CardState, Error, ItemId, Result, Session, SessionId};
use store::Db;

pub(crate) fn read(db: &Db, id: ItemId) -> Result<(Session, Card)> {
    let (session, item) = db.item(id)?;
    let card = item.body.card().ok_or_else(|| Error::new("That item is not a card."))?;
    Ok((db.session(session)?, card.clone()))
}

pub(crate) fn write(db: &Db, id: ItemId, card: Card) -> Result<()> {
    let (session, mut item) = db.item(id)?;
    item.body = Body::Card(card);
    db.update_item(session, &item)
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

/// Why the session cannot have a card for this action, if it cannot.
pub(crate) fn refusal(db: &Db, session: SessionId, action: &Action) -> Result<Option<String>> {
    let earlier = db.actions(session, 0)?;
    Ok(actions::refusal(
        action,
        earlier.iter().filter_map(|item| item.body.card()),
        db.task_of(session)?.is_some(),
    ))
}
