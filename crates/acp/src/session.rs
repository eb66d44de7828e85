//! Turns session updates into events, with the little state that this takes.

use std::collections::HashSet;
use std::mem;

use agent_client_protocol::v1::schema;
use model::{
    AgendaEntry, AgendaStatus, Cost, Notice, NoticeLevel, OptionValue, Quota, QuotaState,
    SlashCommand, Usage,
};
use serde::Deserialize;
use serde_json::Value;

use crate::content::string;
use crate::options::Options;
use crate::{AgentEvent, Source, ToolUpdate, content};

/// Bounds what an agent that never opens its session can pile up.
const EARLY_LIMIT: usize = 100_000;
const NEAR_QUOTA: f64 = 0.8;

#[derive(Default)]
pub(crate) struct Session {
    /// The name that the agent's program gives itself.
    pub agent: String,
    pub takes_hook: Option<bool>,
    /// Set once the session is open.
    id: Option<String>,
    /// The events from before the session was open, each with the session id that it names. Nobody
    /// reads the channel at that time.
    early: Vec<(Value, AgentEvent)>,
    /// From a restore to the first prompt, what looks like a transcript is history.
    replaying: bool,
    /// How many updates have been swallowed as history.
    pub replayed: usize,
    pub options: Options,
    /// What Codex has said since it reported a system error in this turn.
    pub system_error: Option<String>,
    /// The ids of the compactions that have ended.
    compactions: HashSet<String>,
}

impl Session {
    pub(crate) fn begin_opening(&mut self, restoring: bool) {
        self.replaying = restoring;
        self.options = Options::default();
    }

    /// Returns the early events, except those of a session that could not be restored.
    pub(crate) fn open(&mut self, id: String, answer: &Value) -> Vec<AgentEvent> {
        self.id = Some(id);
        // A load may be answered with nothing, after its replay has told the options.
        let options = Options::of_session(answer);
        if !options.0.is_empty() {
            self.options = options;
        }
        let early = mem::take(&mut self.early).into_iter();
        early.filter(|(session, _)| self.has_id(session)).map(|(_, event)| event).collect()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.id.is_some()
    }

    pub(crate) fn has_id(&self, id: &Value) -> bool {
        self.id.as_deref().zip(id.as_str()).is_none_or(|(ours, theirs)| ours == theirs)
    }

    pub(crate) fn begin_turn(&mut self) {
        self.replaying = false;
        self.system_error = None;
    }

    pub(crate) fn update(&mut self, session: Value, update: Value) -> Option<AgentEvent> {
        let event = self.translate(update);
        use AgentEvent::{Commands, Notice, Options, Usage};
        if self.replaying && !matches!(event, Some(Options(_) | Commands(_) | Usage(_) | Notice(_)))
        {
            self.replayed += 1;
            return None;
        }
        if self.is_open() {
            return event;
        }
        if self.early.len() < EARLY_LIMIT {
            self.early.extend(event.map(|event| (session, event)));
        } else {
            tracing::warn!("skipped an update from an agent that has not opened its session");
        }
        None
    }

    fn translate(&mut self, update: Value) -> Option<AgentEvent> {
        match update["sessionUpdate"].as_str()? {
            "agent_message_chunk" => self.message(&update),
            "agent_thought_chunk" => {
                chunk(&update).map(|(id, text)| AgentEvent::Thought { id, text })
            }
            "tool_call" => ToolUpdate::read(Source::Start, update).map(AgentEvent::Tool),
            "tool_call_update" => ToolUpdate::read(Source::Change, update).map(AgentEvent::Tool),
            "plan" => Some(AgentEvent::Agenda(agenda(update["entries"].as_array()?))),
            "current_mode_update" => self.mode_changed(&update),
            "config_option_update" => {
                self.change_options(|options| _ = options.apply_config_options(&update))
            }
            "available_commands_update" => Some(AgentEvent::Commands(
                update["availableCommands"].as_array()?.iter().filter_map(command).collect(),
            )),
            "usage_update" => usage(&update).map(AgentEvent::Usage),
            "session_info_update" => self.info(&update),
            "notice" => notice(update).map(AgentEvent::Notice),
            "compaction_update" => self.compaction(&update),
            kind => {
                tracing::trace!(kind, "ignored an update");
                None
            }
        }
    }

    fn message(&mut self, update: &Value) -> Option<AgentEvent> {
        if let Some(image) = content::image(&update["content"]) {
            return Some(AgentEvent::Image(image));
        }
        let (id, text) = chunk(update)?;
        self.text(id, text)
    }

    /// Whether text for this session goes straight to the user, and so needs only [`Self::text`].
    pub(crate) fn is_live(&self, id: &str) -> bool {
        !self.replaying && self.id.as_deref() == Some(id)
    }

    pub(crate) fn text(&mut self, id: Option<String>, text: String) -> Option<AgentEvent> {
        // Gemini announces a change of mode in the chat.
        if let Some(mode) = text.strip_prefix("[MODE_UPDATE] ").map(str::trim)
            && self
                .options
                .mode_id()
                .is_some_and(|id| self.options.offers(&id, &OptionValue::Choice(mode.into())))
        {
            return self.enter_mode(mode);
        }
        // Qwen repeats in the chat what the call's own result says.
        if self.agent == "qwen-code" && text.starts_with("✗ **PreToolUse blocked**") {
            return None;
        }
        if let Some(said) = &mut self.system_error {
            said.push_str(&text);
        }
        Some(AgentEvent::Message { id, text })
    }

    fn info(&mut self, update: &Value) -> Option<AgentEvent> {
        match update["_meta"]["codex"]["threadStatus"]["type"].as_str() {
            Some("systemError") => _ = self.system_error.get_or_insert_default(),
            Some("active") => self.system_error = None,
            _ => {}
        }
        let title = update["title"].as_str()?.trim();
        (!title.is_empty()).then(|| AgentEvent::Title(title.to_owned()))
    }

    fn compaction(&mut self, update: &Value) -> Option<AgentEvent> {
        // One that has ended may be updated again at any time, with its summary or its error.
        let mut is_first_report =
            || string(&update["compactionId"]).is_none_or(|id| self.compactions.insert(id));
        match update["status"].as_str()? {
            "completed" if is_first_report() => Some(AgentEvent::Compacted),
            "failed" if is_first_report() && !self.replaying => Some(AgentEvent::warning(
                "The agent could not shorten its history. If it runs out of context, start a new session.".into(),
                update["error"].as_str().map(str::to_owned),
            )),
            _ => None,
        }
    }

    pub(crate) fn mode_changed(&mut self, update: &Value) -> Option<AgentEvent> {
        self.enter_mode(update["currentModeId"].as_str()?)
    }

    fn enter_mode(&mut self, mode: &str) -> Option<AgentEvent> {
        let id = self.options.mode_id()?;
        self.change_options(|options| options.set(&id, OptionValue::Choice(mode.into())))
    }

    /// Agents report one change in up to three ways, and it makes one event.
    pub(crate) fn change_options(
        &mut self,
        change: impl FnOnce(&mut Options),
    ) -> Option<AgentEvent> {
        let before = self.options.clone();
        change(&mut self.options);
        (self.options.0 != before.0 && self.is_open())
            .then(|| AgentEvent::Options(self.options.0.clone()))
    }
}

/// A cost that cannot be read is left out.
fn usage(update: &Value) -> Option<Usage> {
    Some(Usage {
        used: update["used"].as_u64()?,
        size: update["size"].as_u64()?,
        cost: Cost::deserialize(&update["cost"]).ok(),
        quota: quota(&update["_meta"]["_claude/rateLimit"]),
    })
}

fn quota(limit: &Value) -> Option<Quota> {
    let name = match limit["rateLimitType"].as_str().unwrap_or_default() {
        "five_hour" => "5-hour limit",
        weekly if weekly.starts_with("seven_day") => "weekly limit",
        _ => "usage limit",
    };
    let used = limit["utilization"].as_f64();
    let state = match limit["status"].as_str()? {
        "rejected" => QuotaState::Reached,
        status if status == "allowed_warning" || used >= Some(NEAR_QUOTA) => QuotaState::Near,
        _ => QuotaState::Open,
    };
    let resets_at = limit["resetsAt"].as_i64().and_then(|at| jiff::Timestamp::from_second(at).ok());
    Some(Quota { name: name.into(), used, resets_at, state })
}

fn command(command: &Value) -> Option<SlashCommand> {
    Some(SlashCommand {
        name: string(&command["name"])?,
        description: content::shorten(command["description"].as_str().unwrap_or_default(), 300),
        hint: string(&command["input"]["hint"]),
    })
}

fn chunk(update: &Value) -> Option<(Option<String>, String)> {
    Some((update["messageId"].as_str().map(str::to_owned), content::text(&update["content"])?))
}

fn agenda(entries: &[Value]) -> Vec<AgendaEntry> {
    let entry = |entry: &Value| {
        let status = match entry["status"].as_str() {
            Some("completed") => AgendaStatus::Completed,
            Some("in_progress") => AgendaStatus::InProgress,
            _ => AgendaStatus::Pending,
        };
        Some(AgendaEntry { text: entry["content"].as_str()?.to_owned(), status })
    };
    entries.iter().filter_map(entry).collect()
}

fn notice(update: Value) -> Option<Notice> {
    let notice: schema::Notice = serde_json::from_value(update)
        .inspect_err(|error| tracing::warn!(%error, "skipped a malformed notice"))
        .ok()?;
    let level = match notice.severity {
        schema::NoticeSeverity::Error => NoticeLevel::Error,
        schema::NoticeSeverity::Warning => NoticeLevel::Warning,
        _ => NoticeLevel::Info,
    };
    Some(Notice { detail: notice.description, ..Notice::new(level, notice.title) })
}
