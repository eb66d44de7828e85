//! The step that all decisions share.

use model::{Card, CardState, Error, ItemId, Result, Session};
use store::Db;

use crate::card_store::{read, write};

/// Ends an open card in `state`. Repeating a decision, as a double click does, changes nothing and
/// returns `None`.
pub(super) fn decide<T>(
    db: &Db,
    id: ItemId,
    state: CardState,
    effect: impl FnOnce(&Db, &Session, &mut Card) -> Result<T>,
) -> Result<Option<T>> {
    let (session, mut card) = read(db, id)?;
    match card.state {
        current if current == state => return Ok(None),
        CardState::Pending | CardState::Failed => {}
        CardState::Confirmed => return Err(Error::new("This card has already been confirmed.")),
        CardState::Cancelled => return Err(Error::new("This card has already been cancelled.")),
        CardState::Refused => {
            return Err(Error::new("This card was refused, so there is nothing to decide."));
        }
    }
    (card.state, card.reason) = (state, None);
    let outcome = effect(db, &session, &mut card)?;
    write(db, id, card)?;
    Ok(Some(outcome))
}

pub(super) fn wrong_kind(card: &Card) -> Error {
    Error::new(format!("That cannot be done with a {} card.", card.action.type_name()))
}
