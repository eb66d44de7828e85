use jiff::Timestamp;
use model::{Action, CardState, ItemId, Result, TaskText};

use super::{Cards, wrong_kind};
use crate::lineage;

impl Cards<'_> {
    pub(crate) fn confirm_task(&self, id: ItemId, text: TaskText) -> Result<()> {
        let text = lineage::checked(text)?;
        self.decide(id, CardState::Confirmed, |db, session, card| {
            let Action::CreateTask { title, description } = &mut card.action else {
                return Err(wrong_kind(card));
            };
            card.task = Some(db.create_task_in(session, &text, Timestamp::now())?);
            *title = text.title;
            *description = Some(text.description).filter(|description| !description.is_empty());
            Ok(())
        })
    }
}
