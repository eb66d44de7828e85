//! What is read from a file, whatever its format.

use std::mem;

use jiff::Timestamp;
use model::{
    Permission, PermissionAnswer, PermissionKind, PermissionOption, ToolCall, ToolContent,
    ToolKind, ToolStatus,
};
use serde::{Deserialize, Serialize};

use crate::injected;

/// No agent has more calls running at once. Beyond it, the oldest has lost its result.
const MAX_OPEN_CALLS: usize = 64;
/// How many bytes are kept of each end of a long output.
const OUTPUT_END: usize = 32 * 1024;

/// What the records so far say about the session as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The agent's id for it.
    pub id: Option<String>,
    /// The folder in which it began.
    pub dir: Option<String>,
    /// Gemini names the folder only by this SHA-256 of its path.
    pub dir_hash: Option<String>,
    /// The URL of that folder's git remote.
    pub remote: Option<String>,
    pub title: Option<String>,
    /// Its prompts come from another agent, and not from the user.
    pub is_subagent: bool,
    pub began_in_frond: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Unique in the session, and the same however often the record is written or read. A call that
    /// comes again with its key replaces the earlier form.
    pub key: String,
    pub at: Timestamp,
    pub event: Event,
}

impl Entry {
    /// Lets a title name a file from the session's folder, as the agents' own titles do.
    pub fn seen_from(mut self, dir: &str) -> Self {
        if let Event::Call(call) | Event::Denial(call, _) = &mut self.event
            && !call.locations.is_empty()
        {
            call.title = call.title.replacen(&format!(" {dir}/"), " ", 1);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Words that the user typed.
    Prompt(String),
    /// A slash command, which the agent's program expands.
    Command(String),
    Reply(String),
    Thought(String),
    Call(Box<ToolCall>),
    /// A call that the user denied, with what they said about it.
    Denial(Box<ToolCall>, Option<String>),
    Interruption,
    Compaction,
    /// The agent has dropped the latest messages from its memory.
    Rewind,
    /// The model could not answer, for this reason.
    Failure(String),
}

/// How a call ended.
pub(crate) enum Outcome {
    Ran { output: String, exit_code: Option<i32>, failed: bool },
    Denied(Option<String>),
    Cancelled,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OpenCall {
    pub key: String,
    pub at: Timestamp,
    pub call: ToolCall,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Transcript {
    pub about: About,
    /// The time of the latest record that has one.
    pub now: Timestamp,
    /// A call becomes an entry once its outcome is known.
    pub open_calls: Vec<OpenCall>,
    has_answer: bool,
    #[serde(skip)]
    pub entries: Vec<Entry>,
}

impl Transcript {
    pub(crate) fn set_time(&mut self, at: Option<Timestamp>) {
        self.now = at.unwrap_or(self.now);
    }

    /// Adds what the user typed of a message in their name. It ends the turn before it.
    pub(crate) fn prompt<'a>(&mut self, key: &str, parts: impl IntoIterator<Item = &'a str>) {
        if let Some(prompt) = self.typed(parts) {
            self.cancel_open_calls();
            self.add(key, prompt);
        }
    }

    /// As [`Self::prompt`], for a message that leaves the calls running.
    pub(crate) fn prompt_during_turn<'a>(
        &mut self,
        key: &str,
        parts: impl IntoIterator<Item = &'a str>,
    ) {
        if let Some(prompt) = self.typed(parts) {
            self.add(key, prompt);
        }
    }

    fn typed<'a>(&mut self, parts: impl IntoIterator<Item = &'a str>) -> Option<Event> {
        let parts = parts.into_iter().inspect(|part| self.note_context(part));
        let typed: Vec<_> = parts.filter_map(injected::typed).collect();
        (!typed.is_empty()).then(|| Event::Prompt(typed.join("\n")))
    }

    /// Looks for Frond's briefing in text that the agent was given.
    pub(crate) fn note_context(&mut self, context: &str) {
        self.about.began_in_frond |= !self.has_answer && injected::is_from_frond(context);
    }

    pub(crate) fn reply(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.has_answer = true;
            self.add(key, Event::Reply(text.into()));
        }
    }

    pub(crate) fn thought(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.add(key, Event::Thought(text.into()));
        }
    }

    pub(crate) fn interruption(&mut self, key: &str) {
        self.cancel_open_calls();
        self.add(key, Event::Interruption);
    }

    pub(crate) fn add(&mut self, key: &str, event: Event) {
        self.entries.push(Entry { key: key.into(), at: self.now, event });
    }

    pub(crate) fn begin_call(&mut self, key: &str, call: ToolCall) {
        self.has_answer = true;
        self.open_calls.retain(|open| open.key != key);
        if self.open_calls.len() == MAX_OPEN_CALLS {
            let oldest = self.open_calls.remove(0);
            self.entries.push(oldest.end(Outcome::Cancelled));
        }
        self.open_calls.push(OpenCall { key: key.into(), at: self.now, call });
    }

    pub(crate) fn take_call(&mut self, id: &str) -> Option<OpenCall> {
        let index = self.open_calls.iter().position(|open| open.call.call_id == id)?;
        Some(self.open_calls.remove(index))
    }

    /// Does nothing if the call has ended already, or was never seen to begin.
    pub(crate) fn end_call(&mut self, id: &str, outcome: Outcome) {
        let ended = self.take_call(id).map(|open| open.end(outcome));
        self.entries.extend(ended);
    }

    pub(crate) fn cancel_open_calls(&mut self) {
        let open = mem::take(&mut self.open_calls);
        self.entries.extend(open.into_iter().map(|open| open.end(Outcome::Cancelled)));
    }
}

impl OpenCall {
    pub(crate) fn end(self, outcome: Outcome) -> Entry {
        let (key, at, mut call) = (self.key, self.at, Box::new(self.call));
        let event = match outcome {
            Outcome::Ran { output, exit_code, failed } => {
                let failed = failed || exit_code.is_some_and(|code| code != 0);
                call.status = if failed { ToolStatus::Failed } else { ToolStatus::Completed };
                call.exit_code = exit_code;
                if call.tool_kind == ToolKind::SwitchMode && !failed {
                    call.permission = Some(answered(PermissionKind::AllowOnce, "Yes"));
                }
                // The diff says all that the report of a successful edit does.
                if !output.trim().is_empty() && (failed || call.content.is_empty()) {
                    call.content.push(ToolContent::Text { text: keep_ends(output) });
                }
                Event::Call(call)
            }
            Outcome::Denied(words) => {
                call.status = ToolStatus::Failed;
                call.permission = Some(answered(PermissionKind::RejectOnce, "No"));
                Event::Denial(
                    call,
                    words.map(|it| it.trim().into()).filter(|it: &String| !it.is_empty()),
                )
            }
            Outcome::Cancelled => {
                call.status = ToolStatus::Cancelled;
                Event::Call(call)
            }
        };
        Entry { key, at, event }
    }
}

fn answered(kind: PermissionKind, name: &str) -> Permission {
    let option = PermissionOption { id: name.into(), name: name.into(), kind };
    Permission { options: vec![option], answer: PermissionAnswer::Chosen { option: name.into() } }
}

fn keep_ends(mut output: String) -> String {
    if output.len() > 3 * OUTPUT_END {
        let middle = output.floor_char_boundary(OUTPUT_END)
            ..output.ceil_char_boundary(output.len() - OUTPUT_END);
        let gap = format!("\n… {} KB not imported …\n", middle.len() / 1024);
        output.replace_range(middle, &gap);
    }
    output
}
