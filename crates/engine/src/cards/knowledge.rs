use model::{Action, Card, CardState, EntryVersion, ItemId, Prompt, Result};

use super::{Cards, read, write, wrong_kind};
use crate::{
    knowledge::decisions::{self, Entries},
    quote::quote,
};

impl Cards<'_> {
    pub(crate) fn capture_flags(&self, id: ItemId) -> Result<()> {
        self.decide_and_send(id, CardState::Confirmed, |db, session, card| {
            if !matches!(card.action, Action::FlagKnowledge { .. }) {
                return Err(wrong_kind(card));
            }
            let (mut flags, mut cards) = (Vec::new(), Vec::new());
            for item in db.actions(session.id, 0)? {
                if let Some(flag) = item.body.card().filter(|flag| flag.state.is_open())
                    && let Action::FlagKnowledge { summary, context_paths } = &flag.action
                {
                    let paths = context_paths.as_ref().filter(|paths| !paths.is_empty());
                    let see = paths
                        .map(|paths| format!(" (see {})", paths.join(", ")))
                        .unwrap_or_default();
                    flags.push(format!("{}. {summary}{see}", flags.len() + 1));
                    cards.push(item.id);
                    write(db, item.id, Card { state: CardState::Confirmed, ..flag.clone() })?;
                }
            }
            let label = match flags.len() {
                1 => "Asked to capture 1 flagged fact".into(),
                count => format!("Asked to capture {count} flagged facts"),
            };
            let text = format!(include_str!("capture.md"), flags = quote(&flags.join("\n")));
            Ok(Prompt { cards, ..Prompt::labelled(label, text) })
        })
    }

    pub(crate) fn accept_entry(&self, id: ItemId, hash: String) -> Result<()> {
        self.decide(id, CardState::Confirmed, |db, session, card| {
            Entries::new(db, &session.project).accept(&version(card, hash)?)
        })
    }

    pub(crate) fn discard_entry(&self, id: ItemId, hash: String) -> Result<()> {
        let store = &self.services.store;
        let (session, card) = store.read(|db| read(db, id))?;
        let version = version(&card, hash)?;
        if card.state.is_open() {
            self.failing_if_missing(id, decisions::keep(store, &session.project, &version))?;
        }
        self.decide(id, CardState::Cancelled, |db, session, card| {
            Entries::new(db, &session.project).discard(&version)?;
            // Discarding has ended all of the entry's cards, and says why.
            *card = read(db, id)?.1;
            Ok(())
        })
    }
}

fn version(card: &Card, hash: String) -> Result<EntryVersion> {
    match &card.action {
        Action::ReviewKnowledge { name, .. } => Ok(EntryVersion { name: name.clone(), hash }),
        _ => Err(wrong_kind(card)),
    }
}
