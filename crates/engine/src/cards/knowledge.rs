use documents::Folder;
use model::{Action, Card, CardState, DocumentKey, Error, ErrorCode, ItemId, Result};

use super::{Cards, Message, write, wrong_kind};
use crate::quote::quote;

impl Cards<'_> {
    pub(crate) fn capture_flags(&self, id: ItemId) -> Result<()> {
        self.decide_and_send(id, CardState::Confirmed, |db, session, card| {
            if !matches!(card.action, Action::FlagKnowledge { .. }) {
                return Err(wrong_kind(card));
            }
            let mut flags = Vec::new();
            for item in db.actions(session.id, 0)? {
                if let Some(flag) = item.body.card().filter(|flag| flag.state.is_open())
                    && let Action::FlagKnowledge { summary, context_paths } = &flag.action
                {
                    let paths = context_paths.as_ref().filter(|paths| !paths.is_empty());
                    let see = paths
                        .map(|paths| format!(" (see {})", paths.join(", ")))
                        .unwrap_or_default();
                    flags.push(format!("{}. {summary}{see}", flags.len() + 1));
                    write(db, item.id, Card { state: CardState::Confirmed, ..flag.clone() })?;
                }
            }
            let label = match flags.len() {
                1 => "Asked to capture 1 flagged fact".into(),
                count => format!("Asked to capture {count} flagged facts"),
            };
            Ok(Message {
                label,
                text: format!(include_str!("capture.md"), flags = quote(&flags.join("\n"))),
            })
        })
    }

    pub(crate) fn accept_entry(&self, id: ItemId, hash: &str) -> Result<()> {
        self.decide(id, CardState::Confirmed, |db, session, card| {
            let Action::ReviewKnowledge { name, .. } = &card.action else {
                return Err(wrong_kind(card));
            };
            let key = DocumentKey::entry(name);
            let file = Folder::new(&session.project.root).read(&key)?;
            if file.hash() != hash {
                return Err(Error::coded(
                    ErrorCode::Conflict,
                    format!("{name} changed while you were reading it. Look at it again."),
                ));
            }
            if let Some(problem) = file.problem(&key) {
                return Err(Error::new(format!("{name} cannot be accepted as it is: {problem}")));
            }
            db.put_version(hash, file.bytes())?;
            db.accept_entry(session.project.id, name, hash)
        })
    }
}
