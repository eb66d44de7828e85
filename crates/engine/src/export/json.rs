use model::{
    Body, Breach, GuardState, Item, PermissionAnswer, PermissionKind, Session, Task, ToolCall,
};
use serde_json::{Value, json};

pub(super) struct Export {
    pub session: Session,
    pub terminal_command: Option<String>,
    pub task: Option<Task>,
    pub plans: Vec<String>,
    pub items: Vec<Item>,
    /// Each with the position of its turn's message.
    pub breaches: Vec<(u32, Breach)>,
}

pub(super) fn session(session: &Session) -> Value {
    json!({
        "id": session.id,
        "title": session.title,
        "agent": session.agent,
        "dir": session.dir,
        "updatedAt": session.updated_at,
        "pendingCards": session.pending_cards,
        "imported": session.imported,
    })
}

pub(super) fn export(export: &Export) -> Value {
    let mut object = session(&export.session);
    object["task"] =
        json!(export.task.as_ref().map(|task| json!({"id": task.id, "title": task.title})));
    object["terminalCommand"] = json!(export.terminal_command);
    object["plans"] = json!(export.plans);
    object["items"] = export.items.iter().map(item).collect();
    object["breaches"] = export.breaches.iter().map(breach).collect();
    object
}

fn breach((message, breach): &(u32, Breach)) -> Value {
    let mut object = json!(breach);
    object["message"] = json!(message);
    object
}

fn item(item: &Item) -> Value {
    match &item.body {
        Body::User(prompt) => {
            json!({"kind": "user", "text": prompt.text, "label": prompt.label, "delivery": prompt.delivery, "attachments": prompt.attachments.iter().map(|it| &it.name).collect::<Vec<_>>()})
        }
        Body::Agent { text } | Body::OpenTag { text } => json!({"kind": "agent", "text": text}),
        Body::Thought { text } => json!({"kind": "thought", "text": text}),
        Body::Image(image) => {
            json!({"kind": "agent", "text": "", "image": {"mediaType": image.media_type, "data": image.data}})
        }
        Body::Question(question) => {
            json!({"kind": "tool", "text": question.message, "answer": question.answer})
        }
        Body::Tool(call) => tool(call),
        Body::Card(card) => json!({
            "kind": "action",
            "text": card.action.subject(),
            "type": card.action.type_name(),
            "state": card.state,
            "payload": json!(card.action)["payload"],
            "reason": card.reason,
        }),
        Body::InvalidTag(tag) => json!({
            "kind": "action",
            "text": tag.source,
            "type": tag.type_name,
            "state": "invalid",
            "error": tag.error,
            "reason": tag.reason,
        }),
        Body::Notice(notice) => {
            json!({"kind": "notice", "text": notice.text, "level": notice.level, "detail": notice.detail})
        }
    }
}

fn tool(call: &ToolCall) -> Value {
    let mut object = json!({
        "kind": "tool",
        "text": call.title,
        "status": call.status,
        "permission": permission(call),
        "command": call.command,
        "output": call.output(),
    });
    if let Some(note) = &call.guard {
        object["guard"] = json!(note);
    }
    object
}

/// A guard's answer counts as one, so that a script which looks for rejections finds its stops.
pub(super) fn permission(call: &ToolCall) -> Option<&'static str> {
    let Some(permission) = &call.permission else {
        return match call.guard.as_ref()?.state {
            GuardState::Stopped | GuardState::AllowedOnce => Some("rejected"),
            GuardState::Allowed => Some("allowed"),
            GuardState::Asked | GuardState::Check => None,
        };
    };
    Some(match &permission.answer {
        PermissionAnswer::Waiting => "waiting",
        PermissionAnswer::Cancelled => "cancelled",
        PermissionAnswer::Chosen { option } => {
            match permission.options.iter().find(|it| it.id == *option)?.kind {
                PermissionKind::AllowOnce | PermissionKind::AllowAlways => "allowed",
                PermissionKind::RejectOnce | PermissionKind::RejectAlways => "rejected",
            }
        }
    })
}
