//! The user's answers to permission requests. Only the driver knows whether a request still waits,
//! so it stores an answer and the correction that it makes in one transaction.

use model::{Body, Error, Item, ItemId, Permission, Prompt, Result};
use store::Place;

use super::{Driver, turn::Halt};
use crate::{corrections, session::permissions};

impl Driver {
    /// Does nothing if the request no longer waits.
    pub(super) fn permit(&mut self, id: ItemId, option: String) -> Result<()> {
        let Some((item, permission)) = self.waiting_request(id)? else { return Ok(()) };
        let denies = permission.rejects(&option);
        if denies {
            self.recorder.change(move |db| corrections::denied(db, &item, None));
        }
        self.permissions.answer(&mut self.recorder, id, option)?;
        // The end of a turn records its corrections, but a request can come after that.
        if denies && self.turn.is_none() {
            corrections::record::catch_up(&self.services);
        }
        Ok(())
    }

    pub(super) fn deny(&mut self, id: ItemId, reason: Prompt) -> Result<()> {
        let Some((item, permission)) = self.waiting_request(id)? else {
            return Err(Error::new("That request no longer waits. Send your reason as a message."));
        };
        let session = self.session.id;
        self.recorder.change(move |db| {
            corrections::denied(db, &item, Some(&reason.text))?;
            db.enqueue(session, &reason, Place::First)?;
            db.set_queue_paused(session, false)
        });
        self.recorder.sync_next_save();
        let answered = permissions::rejection(&permission.options)
            .map_or(Ok(()), |option| self.permissions.answer(&mut self.recorder, id, option));
        self.halt(Halt::Interrupt).and(answered).and_then(|()| self.recorder.save())
    }

    fn waiting_request(&self, id: ItemId) -> Result<Option<(Item, Permission)>> {
        if !self.permissions.is_waiting(id) {
            return Ok(None);
        }
        let (_, item) = self.services.store.read(|db| db.item(id))?;
        let Body::Tool(call) = &item.body else { return Ok(None) };
        Ok(call.permission.clone().map(|permission| (item, permission)))
    }
}
