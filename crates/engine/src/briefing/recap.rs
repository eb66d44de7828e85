//! The end of a transcript, for an agent that has lost its memory of it.

use model::{Body, Delivery, Result, SessionId};
use store::Db;

use crate::quote::{one_line, quote};

const ITEMS_SEARCHED: u32 = 200;
const MAX_MESSAGES: usize = 12;
const MAX_MESSAGE_LENGTH: usize = 1000;

/// Returns `None` if no agent has seen or said anything in the session yet.
pub(super) fn of(db: &Db, session: SessionId) -> Result<Option<String>> {
    let total = db.item_count(session)?;
    let items = db.items(session, total.saturating_sub(ITEMS_SEARCHED)..total)?;
    let messages: Vec<String> = items
        .iter()
        .filter_map(|item| match &item.body {
            Body::User(prompt) if prompt.delivery == Delivery::Delivered => {
                Some(("User", &prompt.text))
            }
            Body::Agent { text } => Some(("You", text)),
            _ => None,
        })
        .map(|(speaker, text)| format!("{speaker}: {}", one_line(text, MAX_MESSAGE_LENGTH)))
        .collect();
    let latest = &messages[messages.len().saturating_sub(MAX_MESSAGES)..];
    Ok((!latest.is_empty())
        .then(|| format!(include_str!("recap.md"), messages = quote(&latest.join("\n")))))
}
