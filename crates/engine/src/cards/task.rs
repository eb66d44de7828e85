use jiff::Timestamp;
use model::{Action, CardState, Error, ItemId, Result, TaskText};

use super::{Cards, wrong_kind};

impl Cards<'_> {
    pub(crate) fn confirm_task(&self, id: ItemId, text: TaskText) -> Result<()> {
        let text = TaskText { title: text.title.trim().into(), ..text };
        if text.title.is_empty() {
            return Err(Error::new("Give the task a title."));
        }
        self.decide(id, CardState::Confirmed, |db, session, card| {
            let Action::CreateTask { title, description } = &mut card.action else {
                return Err(wrong_kind(card));
            };
            let task = db.create_task(session.project.id, &text, Timestamp::now())?;
            *title = text.title;
            *description = Some(text.description).filter(|description| !description.is_empty());
            card.task = Some(task);
            db.link_task(session, task)
        })
    }
}
