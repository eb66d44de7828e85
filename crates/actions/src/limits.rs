//! The limits that keep one kind of card from flooding a session.

use model::{Action, Card, CardState};

/// How many proposed rules may wait in one session.
pub const MAX_OPEN_RULES: usize = 20;

/// Why `action` may not become a pending card, given the session's `earlier` cards.
pub fn refusal<'a>(
    action: &Action,
    earlier: impl IntoIterator<Item = &'a Card>,
    session_has_task: bool,
) -> Option<String> {
    if session_has_task && matches!(action, Action::CreateTask { .. }) {
        return Some("This session already has a task, and a session can have only one.".into());
    }
    let earlier: Vec<_> = earlier
        .into_iter()
        .filter(|card| !matches!(card.state, CardState::Cancelled | CardState::Refused))
        .collect();
    let is_rule = |action: &Action| matches!(action, Action::ProposeRule { .. });
    let open_rules = earlier.iter().filter(|card| card.state.is_open() && is_rule(&card.action));
    if is_rule(action) && open_rules.count() >= MAX_OPEN_RULES {
        return Some(format!("{MAX_OPEN_RULES} proposed rules already wait in this session."));
    }
    earlier.into_iter().find_map(|card| conflict(action, card))
}

fn conflict(action: &Action, earlier: &Card) -> Option<String> {
    use Action::{CreateTask, FlagKnowledge, ProposeRule, ReviewKnowledge, ReviewPlan};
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
        (ProposeRule { .. }, other) if action == other => {
            Some("The same rule was already proposed in this session.".into())
        }
        _ => None,
    }
}
