//! Tool calls: which item an agent's id means, and storing what a call prints at the cost of the new part.

use std::collections::HashMap;

use acp::{Source, ToolUpdate};
use model::{Body, Error, ItemId, Result, ToolCall, ToolContent, ToolStatus, TurnId};
use store::{Db, Origin};

use super::{Recorder, Write};

const LONGEST_OUTPUT_MIB: usize = 4;
/// What a cut keeps of each end. It leaves room to grow, so that cuts are rare.
const KEPT_END: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Calls {
    /// The latest call with each of the agent's ids.
    by_agent_id: HashMap<String, Known>,
    /// Calls that may print more, as the store has them.
    pub stored: HashMap<ItemId, ToolCall>,
}

struct Known {
    item: ItemId,
    turn: Option<TurnId>,
    has_started: bool,
    has_ended: bool,
}

pub(super) struct CallWrite {
    origin: Origin,
    pub id: ItemId,
    pub call: ToolCall,
    /// The call as the store has it, if that is known.
    stored: Option<ToolCall>,
    was_appended: bool,
}

impl Recorder {
    /// To be called before an update is applied. Agents use ids again, so it may begin a new call.
    pub(in crate::session) fn expect_call(&mut self, update: &ToolUpdate) {
        let (source, turn) = (update.source(), self.turn);
        let goes_on = |known: &Known| match source {
            // A request may come before its call's start, or ask to try a failed call again.
            Source::Start if known.turn == turn => {
                !(known.has_started && known.has_ended) || update.has_outcome()
            }
            _ if known.turn == turn => true,
            Source::Start | Source::Request => false,
            // A command may outlast its turn. But some agents report a call by its end alone.
            Source::Change => !(known.has_ended && update.has_title()),
        };
        if !self.calls.by_agent_id.get(update.call_id()).is_some_and(goes_on) {
            self.begin_call(update.call_id());
        }
        if let Some(known) = self.calls.by_agent_id.get_mut(update.call_id()) {
            known.has_started |= source == Source::Start;
            known.has_ended = update.has_outcome() || (known.has_ended && source == Source::Change);
        }
    }

    /// A new agent process may number its tool calls from the start again.
    pub(in crate::session) fn forget_tool_calls(&mut self) {
        self.calls = Calls::default();
    }

    /// The latest call with the agent's id, to be changed. An unknown id starts a new one.
    pub(in crate::session) fn tool_call(
        &mut self,
        call_id: &str,
    ) -> Result<(ItemId, &mut ToolCall)> {
        let id = match self.calls.by_agent_id.get(call_id) {
            Some(known) => known.item,
            None => self.begin_call(call_id),
        };
        if self.unsaved_call(id).is_none() {
            let stored = match self.calls.stored.remove(&id) {
                Some(call) => Some(call),
                None => {
                    match self.services.store.read(|db| db.find_item(id))?.map(|it| it.1.body) {
                        Some(Body::Tool(call)) => Some(call),
                        // Its first write was set aside.
                        _ => None,
                    }
                }
            };
            self.write_call(id, call_id, stored);
        }
        let call = self.unsaved_call(id);
        Ok((id, call.ok_or_else(|| Error::new(format!("The tool call {id} is missing.")))?))
    }

    fn begin_call(&mut self, call_id: &str) -> ItemId {
        self.interrupt();
        let item = ItemId::generate();
        let known = Known { item, turn: self.turn, has_started: false, has_ended: false };
        self.calls.by_agent_id.insert(call_id.into(), known);
        self.write_call(item, call_id, None);
        item
    }

    fn write_call(&mut self, id: ItemId, call_id: &str, stored: Option<ToolCall>) {
        let new = || ToolCall { call_id: call_id.into(), ..ToolCall::default() };
        let (origin, call) = (self.origin(), stored.clone().unwrap_or_else(new));
        self.write(Write::Call(Box::new(CallWrite {
            origin,
            id,
            call,
            stored,
            was_appended: false,
        })));
    }

    fn unsaved_call(&mut self, id: ItemId) -> Option<&mut ToolCall> {
        self.unsaved.iter_mut().rev().find_map(|write| match write {
            Write::Call(write) if write.id == id => Some(&mut write.call),
            _ => None,
        })
    }
}

impl Calls {
    pub(super) fn saved(&mut self, CallWrite { id, call, was_appended, .. }: CallWrite) {
        if was_appended || call.status == ToolStatus::Running {
            self.stored.insert(id, call);
        }
    }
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
    if length <= LONGEST_OUTPUT_MIB << 20 {
        return;
    }
    let output = call.output();
    let kept = format!(
        "{}\n… The output passed {LONGEST_OUTPUT_MIB} MiB, so Frond left out its middle …\n{}",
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
