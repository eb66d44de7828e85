//! Stores a tool call. While only its output grows, the cost is that of the new part.

use model::{Body, ItemId, Result, ToolCall, ToolContent};
use store::{Db, Origin};

const MAX_OUTPUT_MIB: usize = 4;
/// What a cut keeps of each end. It leaves room to grow, so that cuts are rare.
const KEPT_END: usize = 1 << 20;

pub(super) struct CallWrite {
    pub origin: Origin,
    pub id: ItemId,
    pub call: ToolCall,
    /// The call as the store has it, if that is known.
    pub stored: Option<ToolCall>,
    pub was_appended: bool,
}

impl CallWrite {
    pub(super) fn apply(&mut self, db: &Db) -> Result<()> {
        limit_output(&mut self.call);
        if let Some(mut grown) = self.stored.take() {
            let start = grown.growing_output().len();
            let more = self.call.growing_output().get(start..).unwrap_or_default().to_owned();
            grown.growing_output().push_str(&more);
            if grown == self.call {
                self.was_appended = true;
                return if more.is_empty() {
                    Ok(())
                } else {
                    db.append_text(self.id, start, &more)
                };
            }
        }
        db.put_item(self.origin, self.id, &Body::Tool(self.call.clone()))
    }
}

/// Cuts the middle out of an output that has passed the limit.
fn limit_output(call: &mut ToolCall) {
    let text_length = |content: &ToolContent| match content {
        ToolContent::Text { text } => text.len(),
        ToolContent::Image(_) | ToolContent::Diff { .. } => 0,
    };
    let length = call.terminal_output.len() + call.content.iter().map(text_length).sum::<usize>();
    if length <= MAX_OUTPUT_MIB << 20 {
        return;
    }
    let output = call.output();
    let kept = format!(
        "{}\n… The output passed {MAX_OUTPUT_MIB} MiB, so Frond left out its middle …\n{}",
        &output[..output.ceil_char_boundary(KEPT_END)],
        &output[output.floor_char_boundary(output.len() - KEPT_END)..]
    );
    call.content.retain(|content| !matches!(content, ToolContent::Text { .. }));
    if call.terminal_output.is_empty() {
        call.content.push(ToolContent::Text { text: kept });
    } else {
        call.terminal_output = kept;
    }
}
