use model::{Answer, Body, Breach, BreachState, CardState, GuardState, ToolCall, ToolStatus};

use super::json::{self, Export};
use crate::quote::{self, block_quote, one_line};

pub(super) fn export(Export { session, task, plans, items, breaches, .. }: &Export) -> String {
    let mut facts =
        vec![format!("- Agent: {}", session.agent), format!("- Folder: {}", session.dir)];
    facts.extend(task.iter().map(|task| format!("- Task: {}", task.title)));
    facts.extend(plans.iter().map(|slug| format!("- Plan: {slug}")));
    let mut blocks = vec![format!("# {}", session.title), facts.join("\n")];

    let mut speaker = "";
    for item in items {
        let now_speaking = if matches!(item.body, Body::User(_)) { "You" } else { &session.agent };
        if std::mem::replace(&mut speaker, now_speaking) != now_speaking {
            blocks.push(format!("## {speaker}"));
        }
        blocks.extend(summary(&item.body).map(|line| block_quote(&line)));
        match &item.body {
            Body::User(prompt) => {
                blocks.push(prompt.text.trim_end().into());
                blocks.extend(
                    prompt
                        .attachments
                        .iter()
                        .map(|it| block_quote(&format!("Attached: {}", it.name))),
                );
            }
            Body::Agent { text } | Body::OpenTag { text } => blocks.push(text.trim_end().into()),
            Body::Thought { text } => blocks.push(block_quote(&format!("Thought: {text}"))),
            Body::Tool(call) => blocks.extend(fenced(&call.output())),
            Body::InvalidTag(tag) => blocks.extend(fenced(&tag.source)),
            Body::Notice(notice) => blocks.extend(notice.detail.as_deref().and_then(fenced)),
            Body::Image(_) | Body::Question(_) | Body::Card(_) => {}
        }
    }
    if !breaches.is_empty() {
        blocks.push("## Broken rules".into());
        blocks.extend(breaches.iter().map(|(_, breach)| block_quote(&breach_summary(breach))));
    }
    blocks.join("\n\n") + "\n"
}

/// One line about an item that is not prose.
pub fn summary(body: &Body) -> Option<String> {
    match body {
        Body::Tool(call @ ToolCall { guard: Some(note), .. }) if call.was_stopped() => {
            Some(format!(
                "Stopped: {} (rule: {})",
                one_line(&note.subject, 200),
                one_line(&note.by.text, 200)
            ))
        }
        Body::Tool(call) => {
            let is_check = call.guard.as_ref().is_some_and(|it| it.state == GuardState::Check);
            let status = match call.status {
                ToolStatus::Running | ToolStatus::Completed => None,
                ToolStatus::Failed => Some("failed"),
                ToolStatus::Cancelled => Some("cancelled"),
            };
            let remark = json::permission(call).filter(|answer| *answer != "allowed").or(status);
            Some(format!(
                "{}: {}{}",
                if is_check { "Check" } else { "Tool" },
                one_line(&call.title, 200),
                remark.map(|it| format!(" ({it})")).unwrap_or_default()
            ))
        }
        Body::Card(card) => {
            let state = match card.state {
                CardState::Pending => "pending",
                CardState::Confirmed => "confirmed",
                CardState::Cancelled => "cancelled",
                CardState::Failed => "failed",
                CardState::Refused => "refused",
            };
            let reason =
                card.reason.as_ref().map(|reason| format!(". {reason}")).unwrap_or_default();
            Some(format!(
                "Card {} ({state}): {}{reason}",
                card.action.type_name(),
                card.action.subject()
            ))
        }
        Body::Image(image) => Some(format!("Image ({})", image.media_type)),
        Body::Question(question) => {
            let answer = match &question.answer {
                Some(Answer::Accepted { values }) => {
                    serde_json::Value::from(values.clone()).to_string()
                }
                Some(Answer::Declined) => "declined".into(),
                Some(Answer::Cancelled) => "cancelled".into(),
                None => "waiting".into(),
            };
            Some(format!("Question: {} ({answer})", question.message))
        }
        Body::InvalidTag(tag) => Some(format!("Invalid tag: {}", tag.reason)),
        Body::Notice(notice) => Some(notice.text.clone()),
        Body::User(_) | Body::Agent { .. } | Body::Thought { .. } | Body::OpenTag { .. } => None,
    }
}

pub(crate) fn breach_summary(Breach { by, subject, path, line, state, .. }: &Breach) -> String {
    let state = match state {
        BreachState::Open => "open",
        BreachState::SentBack => "sent back",
        BreachState::Undone => "undone",
        BreachState::Kept => "kept",
    };
    let place = path.as_ref().zip(*line).map(|(path, line)| format!("{path}:{line}: "));
    let (subject, rule) = (one_line(subject, 200), one_line(&by.text, 200));
    format!("Breach ({state}): {}{subject} (rule: {rule})", place.unwrap_or_default())
}

fn fenced(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| quote::fenced("", text.trim_end()))
}
