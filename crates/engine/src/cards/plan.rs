use documents::Folder;
use model::{Action, CardState, DocumentKey, ItemId, Result};

use super::{Cards, Message, wrong_kind};
use crate::quote::quote;

impl Cards<'_> {
    pub(crate) fn approve_plan(&self, id: ItemId, hash: &str) -> Result<()> {
        self.decide_and_send(id, CardState::Confirmed, |_, session, card| {
            let Action::ReviewPlan { slug, .. } = &card.action else {
                return Err(wrong_kind(card));
            };
            let folder = Folder::new(&session.project.root);
            let path = folder.path(&DocumentKey::plan(slug))?;
            let plan = folder.approve_plan(slug, hash)?.text();
            Ok(Message {
                label: format!("Approved the plan {slug}"),
                text: format!(
                    include_str!("approved.md"),
                    slug = slug,
                    path = path.display(),
                    plan = quote(plan.trim_end())
                ),
            })
        })
    }
}
