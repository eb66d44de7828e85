//! Stored items in the form that the window draws.

use model::{Block, Body, BodyView, Item, ItemView, ToolCall, ToolContent, ToolKind};

use crate::diff;

/// How many bytes are shown of each end of a tool's long output.
const OUTPUT_END: usize = 8 * 1024;

/// `blocks` is the rendered text of a message or thought.
pub(super) fn item(Item { id, position, turn, at, body }: Item, blocks: Vec<Block>) -> ItemView {
    let body = match body {
        Body::User(prompt) => BodyView::User(prompt),
        Body::Agent { .. } => BodyView::Agent { blocks },
        Body::Thought { .. } => BodyView::Thought { blocks },
        Body::OpenTag { .. } => BodyView::OpenTag,
        Body::Tool(call) => tool(call),
        Body::Card(card) => BodyView::Card(card),
        Body::InvalidTag(tag) => BodyView::InvalidTag(tag),
        Body::Notice(notice) => BodyView::Notice(notice),
    };
    ItemView { id, position, turn, at, body }
}

fn tool(mut call: ToolCall) -> BodyView {
    // The user is asked to approve all of such a text, so none of it is cut.
    let is_plan = call.tool_kind == ToolKind::SwitchMode;
    let mut diffs = Vec::new();
    call.content.retain_mut(|content| match content {
        ToolContent::Text { .. } if is_plan => true,
        ToolContent::Text { text } => {
            keep_ends(text);
            true
        }
        ToolContent::Diff { path, old, new } => {
            diffs.push(diff::between(path, old.as_deref().unwrap_or_default(), new));
            false
        }
    });
    keep_ends(&mut call.terminal_output);
    call.input.iter_mut().for_each(keep_ends);
    BodyView::Tool { call, diffs }
}

fn keep_ends(text: &mut String) {
    if text.len() > 3 * OUTPUT_END {
        let middle =
            text.floor_char_boundary(OUTPUT_END)..text.ceil_char_boundary(text.len() - OUTPUT_END);
        let gap = format!(
            "\n… {} KB left out here; `frond export` has all of it …\n",
            middle.len() / 1024
        );
        text.replace_range(middle, &gap);
    }
}
