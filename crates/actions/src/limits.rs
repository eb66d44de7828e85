//! The limits that keep one kind of card from flooding a session.

use model::{Action, Card, CardState};

/// Why `action` may not become a pending card, given the session's `earlier` cards.
pub fn refusal<'a>(
    action: &Action,
    earlier: impl IntoIterator<Item = &'a Card>,
    session_has_task: bool,
) -> Option<String> {
    if session_has_task && matches!(action, Action::CreateTask { .. }) {
        return Some("This session already has a task, and a session can have only one.".into());
    }
    earlier
        .into_iter()
        .filter(|card| !matches!(card.state, CardState::Cancelled | CardState::Refused))
        .find_map(|card| conflict(action, card))
}

fn conflict(action: &Action, earlier: &Card) -> Option<String> {
    use Action::{CreateTask, FlagKnowledge, ReviewKnowledge, ReviewPlan};
    let is_open = earlier.state.is_open();
    match (action, &earlier.action) {
        (CreateTask { .. }, CreateTask { .. }) => Some(
            "A task was already proposed in this session, and a session can have only one.".into(),
        ),
        (ReviewPlan { slug, .. }, ReviewPlan { slug: other, .. }) if is_open && slug == other => {
            Some(format!(
                "The plan {slug} already waits for review. Its earlier card opens the latest version."
            ))
        }
        (ReviewKnowledge { name, .. }, ReviewKnowledge { name: other, .. })
            if is_open && name == other =>
        {
            Some(format!(
                "The entry {name} already waits for review. Its earlier card opens the latest version."
            ))
        }
        (FlagKnowledge { summary, .. }, FlagKnowledge { summary: other, .. })
            if summary.trim() == other.trim() =>
        {
            Some("The same fact was already flagged in this session.".into())
        }
        _ => None,
    }
}
