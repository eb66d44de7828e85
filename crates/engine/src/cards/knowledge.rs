use model::{Action, Card, CardState, EntryVersion, ItemId, Prompt, Result, Session};
use store::{Db, Store};

use super::decision::{decide, wrong_kind};
use crate::{
    card_store::{read, write},
    knowledge::decisions::{self, Entries},
    quote::quote,
};

pub(crate) fn capture_flags(db: &Db, id: ItemId) -> Result<Option<Prompt>> {
    decide(db, id, CardState::Confirmed, |db, session, card| {
        if !matches!(card.action, Action::FlagKnowledge { .. }) {
            return Err(wrong_kind(card));
        }
        let (mut flags, mut cards) = (Vec::new(), Vec::new());
        for item in db.actions(session.id, 0)? {
            if let Some(flag) = item.body.card().filter(|flag| flag.state.is_open())
                && let Action::FlagKnowledge { summary, context_paths } = &flag.action
            {
                let paths = context_paths.as_ref().filter(|paths| !paths.is_empty());
                let see =
                    paths.map(|paths| format!(" (see {})", paths.join(", "))).unwrap_or_default();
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

pub(crate) fn accept_entry(db: &Db, id: ItemId, hash: String) -> Result<()> {
    decide(db, id, CardState::Confirmed, |db, session, card| {
        Entries::new(db, &session.project).accept(&version(card, hash)?)
    })
    .map(drop)
}

/// Takes two transactions, because the version that leaves the disk must be committed first.
pub(crate) fn discard_entry(store: &Store, id: ItemId, hash: String) -> Result<()> {
    let (session, card) = store.read(|db| read(db, id))?;
    let version = version(&card, hash)?;
    if card.state.is_open() {
        decisions::back_up(store, &session.project, &version)?;
    }
    let discard = |db: &Db, session: &Session, card: &mut Card| {
        Entries::new(db, &session.project).discard(&version)?;
        // Discarding has ended all of the entry's cards, and says why.
        *card = read(db, id)?.1;
        Ok(())
    };
    store.write_synced(|db| decide(db, id, CardState::Cancelled, discard).map(drop))
}

fn version(card: &Card, hash: String) -> Result<EntryVersion> {
    match &card.action {
        Action::ReviewKnowledge { name, .. } => Ok(EntryVersion { name: name.clone(), hash }),
        _ => Err(wrong_kind(card)),
    }
}
