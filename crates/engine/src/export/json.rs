use model::{Body, Item, PermissionAnswer, PermissionKind, Session, Task, ToolCall};
use serde_json::{Value, json};

pub(super) struct Export {
    pub session: Session,
    pub task: Option<Task>,
    pub plans: Vec<String>,
    pub items: Vec<Item>,
}

pub(super) fn session(session: &Session) -> Value {
    json!({
        "id": session.id,
        "title": session.title,
        "agent": session.agent,
        "dir": session.dir,
        "updatedAt": session.updated_at,
        "pendingCards": session.pending_cards,
    })
}

pub(super) fn export(export: &Export) -> Value {
    let mut object = session(&export.session);
    object["task"] =
        json!(export.task.as_ref().map(|task| json!({"id": task.id, "title": task.title})));
    object["plans"] = json!(export.plans);
    object["items"] = export.items.iter().map(item).collect();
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
        Body::Tool(call) => json!({
            "kind": "tool",
            "text": call.title,
            "status": call.status,
            "permission": permission(call),
            "command": call.command,
            "output": call.output(),
        }),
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

pub(super) fn permission(call: &ToolCall) -> Option<&'static str> {
    let permission = call.permission.as_ref()?;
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
