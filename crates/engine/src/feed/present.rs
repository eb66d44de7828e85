//! Stored items in the form that the window draws.

use model::{
    Block, Body, BodyView, Item, ItemView, PermissionAnswer, Result, ToolCall, ToolContent,
    ToolKind, ToolStatus, TurnView,
};
use store::{Db, Turn};

use crate::{
    changes::{breaches, review},
    diff, output,
};

/// `blocks` is the rendered text of a message or thought.
pub(super) fn item(Item { id, position, turn, at, body }: Item, blocks: Vec<Block>) -> ItemView {
    let body = match body {
        Body::User(prompt) => BodyView::User(prompt),
        Body::Agent { .. } => BodyView::Agent { blocks },
        Body::Thought { .. } => BodyView::Thought { blocks },
        Body::OpenTag { .. } => BodyView::OpenTag,
        Body::Image(_) => BodyView::Image,
        Body::Tool(call) => tool(call),
        Body::Question(question) => BodyView::Question(question),
        Body::Card(card) => BodyView::Card(card),
        Body::InvalidTag(tag) => BodyView::InvalidTag(tag),
        Body::Notice(notice) => BodyView::Notice(notice),
    };
    ItemView { id, position, turn, at, body }
}

pub(super) fn turn(db: &Db, turn: &Turn) -> Result<TurnView> {
    Ok(TurnView {
        id: turn.id,
        correctable: turn.sent && turn.ended_at.is_some(),
        message: turn.message,
        changes: review::summary(db, turn)?,
        corrections: db.corrections(turn.id)?.into_iter().map(|it| it.correction).collect(),
        breaches: breaches::of_turn(db, turn)?,
    })
}

fn tool(mut call: ToolCall) -> BodyView {
    // The user is asked to approve all of such a call's text, so none of it is cut.
    let is_plan = call.tool_kind == ToolKind::SwitchMode;
    let failed = call.status == ToolStatus::Failed || call.exit_code.is_some_and(|code| code != 0);
    let output = Some(call.output()).filter(|text| !is_plan && !text.trim().is_empty());
    let output = output.map(|text| output::present(text, failed));
    let is_asking =
        call.permission.as_ref().is_some_and(|it| it.answer == PermissionAnswer::Waiting);
    let (mut diffs, mut images) = (Vec::new(), 0);
    call.content.retain(|content| {
        match content {
            ToolContent::Text { .. } => return is_plan,
            ToolContent::Image(_) => images += 1,
            ToolContent::Diff { path, old, new } => {
                let old = old.as_deref().unwrap_or_default();
                let in_file = is_asking.then(|| diff::in_file(path, old, new)).flatten();
                diffs.push(in_file.unwrap_or_else(|| diff::between(path, old, new)))
            }
        }
        false
    });
    call.terminal_output.clear();
    // Gemini reports only the end of a call that its own policy denies.
    if call.title.is_empty() {
        call.title = "Unnamed call".into();
    }
    if let Some(input) = call.input.as_mut().filter(|_| !is_plan) {
        output::keep_ends(input);
    }
    BodyView::Tool { call: Box::new(call), diffs, output, images }
}
