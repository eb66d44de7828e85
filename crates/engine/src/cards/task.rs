use jiff::Timestamp;
use model::{Action, CardState, ItemId, Result, TaskText};
use store::Db;

use super::decision::{decide, wrong_kind};
use crate::lineage;

pub(crate) fn confirm(db: &Db, id: ItemId, text: TaskText) -> Result<()> {
    let text = lineage::checked(text)?;
    decide(db, id, CardState::Confirmed, |db, session, card| {
        let Action::CreateTask { title, description } = &mut card.action else {
            return Err(wrong_kind(card));
        };
        card.task = Some(db.create_task_in(session, &text, Timestamp::now())?);
        *title = text.title;
        *description = Some(text.description).filter(|description| !description.is_empty());
        Ok(())
    })
    .map(drop)
}
