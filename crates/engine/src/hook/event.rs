//! Reads what an agent writes to its hook.

use std::{
    io::{self, Read},
    path::PathBuf,
};

use guards::Act;
use model::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{dialect::Dialect, tools};
use crate::acts::disables_sandbox;

/// In bytes.
pub(crate) const EVENT_LIMIT: usize = 16 << 20;
const UNREADABLE: &str = "Cannot read the agent's event";

#[derive(Debug, PartialEq)]
pub(crate) enum Event {
    SessionStart {
        cwd: Option<PathBuf>,
    },
    Call(Call),
    /// Anything that guards have no say in.
    Other,
}

/// A call that is about to run commands or change files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    pub id: Option<String>,
    pub title: String,
    pub cwd: Option<PathBuf>,
    /// Never empty. The write of a whole file lacks the old text.
    pub acts: Vec<Act>,
    /// False if allowing it would also take the agent out of its plan mode or its sandbox.
    pub allowable: bool,
}

#[derive(Deserialize)]
struct Fields {
    hook_event_name: String,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
    /// Qwen has two ids for a call, and its client knows this one.
    tool_call_id: Option<String>,
}

impl Dialect {
    pub(crate) fn read(self, input: impl Read) -> Result<Event> {
        let fields = parse(&read_text(input)?)?;
        let cwd = fields.cwd.filter(|cwd| !cwd.as_os_str().is_empty());
        match &*fields.hook_event_name {
            "SessionStart" => return Ok(Event::SessionStart { cwd }),
            "PreToolUse" | "BeforeTool" => {}
            _ => return Ok(Event::Other),
        }
        let tool = fields.tool_name.ok_or("it names no tool").context(UNREADABLE)?;
        let acts = tools::acts(&tool, &fields.tool_input, cwd.as_deref())
            .context(format_args!("Cannot read {}'s call of {tool}", self.name()))?;
        let Some(title) = acts.first().map(tools::title) else { return Ok(Event::Other) };
        let allowable = fields.permission_mode.as_deref() != Some("plan")
            && !disables_sandbox(&fields.tool_input);
        let id = fields.tool_call_id.or(fields.tool_use_id).filter(|id| !id.is_empty());
        Ok(Event::Call(Call { id, title, cwd, acts, allowable }))
    }
}

fn read_text(input: impl Read) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), EVENT_LIMIT as u64);
    let mut input = input.take(limit + 1);
    input.read_to_end(&mut bytes).context(UNREADABLE)?;
    if bytes.len() > EVENT_LIMIT {
        // An agent that cannot finish writing would ignore the warning.
        input.set_limit(16 * limit);
        io::copy(&mut input, &mut io::sink()).context(UNREADABLE)?;
        return Err(Error::new(format!("{UNREADABLE}: it is over {} MiB", limit >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse(text: &str) -> Result<Fields> {
    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&model::replace_lone_surrogates(text)))
        .context(UNREADABLE)
}
