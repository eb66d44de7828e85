//! Tells the agent what became of its tags.

use model::{Body, Card, CardState, Result, SessionId};
use store::{Db, Revision};

use crate::quote::{one_line, quote};

pub(super) fn since(db: &Db, session: SessionId, revision: Revision) -> Result<Option<String>> {
    // A decision whose message is still queued can be taken back, and that message will tell of it.
    let queued: Vec<_> = db.queue(session)?.into_iter().flat_map(|it| it.prompt.cards).collect();
    let told = db.actions(session, revision)?.into_iter().filter(|it| !queued.contains(&it.id));
    let lines: Vec<String> = told.filter_map(|item| outcome(&item.body)).collect();
    Ok((!lines.is_empty())
        .then(|| format!(include_str!("outcomes.md"), outcomes = quote(&lines.join("\n")))))
}

fn outcome(body: &Body) -> Option<String> {
    match body {
        Body::Card(card) => card_outcome(card),
        Body::InvalidTag(tag) => {
            let name = one_line(tag.type_name.as_deref().unwrap_or("A tag"), 60);
            Some(format!("- {name}: invalid, so there is no card. {}", tag.reason))
        }
        _ => None,
    }
}

fn card_outcome(Card { action, state, reason, .. }: &Card) -> Option<String> {
    let outcome = match state {
        CardState::Pending => return None,
        CardState::Confirmed => actions::confirmation(action),
        CardState::Cancelled => "cancelled by the user",
        CardState::Failed => "failed",
        CardState::Refused => "refused",
    };
    let (name, subject) = (action.type_name(), one_line(action.subject(), 120));
    Some(
        format!("- {name} \"{subject}\": {outcome}. {}", reason.as_deref().unwrap_or_default())
            .trim_end()
            .into(),
    )
}
