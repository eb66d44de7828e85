//! Turns what an agent sends into transcript items, and saves them a few dozen times a second.
//!
//! Views read only the store, so whatever has been on screen is saved.

mod call_ids;
mod call_write;
mod reply;
mod writes;

use std::{collections::HashSet, sync::Arc};

use acp::ToolUpdate;
use model::{AgentReport, Body, ItemId, Notice, NoticeLevel, Result, SessionId, ToolCall, TurnId};
use store::{Db, Store};
use tokio::time::Instant;

use crate::{context::AppContext, knowledge::EntryFiles, profile::redact, quote::one_line};
use call_ids::CallIds;
pub(super) use reply::Fit;
use reply::{MAX_REPLY_MIB, Reply};
pub(super) use writes::RETRY_AFTER;
use writes::Writes;

const MAX_TITLE_LENGTH: usize = 120;

pub(super) struct Recorder {
    writes: Writes,
    reply: Reply,
    call_ids: CallIds,
}

impl Recorder {
    pub(super) fn new(cx: Arc<AppContext>, session: SessionId) -> Self {
        Self {
            writes: Writes::new(cx, session),
            reply: Reply::default(),
            call_ids: CallIds::default(),
        }
    }

    pub(super) fn session(&self) -> SessionId {
        self.writes.session
    }

    /// It lacks what has not been saved yet.
    pub(super) fn store(&self) -> &Store {
        &self.writes.cx.store
    }

    /// When [`Self::save`] should be called next.
    pub(super) fn due(&self) -> Option<Instant> {
        self.writes.due
    }

    pub(super) fn save(&mut self) -> Result<()> {
        self.writes.save()
    }

    /// A decision of the user needs this, because it must outlast a power cut once it is shown.
    pub(super) fn sync_next_save(&mut self) {
        self.writes.needs_sync = true;
    }

    /// Makes a change with the next save, in order with the items around it.
    pub(super) fn change(&mut self, change: impl Fn(&Db) -> Result<()> + 'static) {
        self.writes.change(change);
    }

    pub(super) fn pause_queue(&mut self) {
        let session = self.session();
        self.change(move |db| db.set_queue_paused(session, true));
    }

    pub(super) fn update_report(&mut self, change: impl Fn(&mut AgentReport) + 'static) {
        let session = self.session();
        self.change(move |db| db.update_report(session, &change));
    }

    pub(super) fn put(&mut self, id: ItemId, body: Body) {
        self.writes.put(id, body);
    }

    /// Adds an item that ends the message before it.
    pub(super) fn add(&mut self, id: ItemId, body: Body) {
        self.reply.interrupt(&mut self.writes);
        self.put(id, body);
    }

    /// Notices are redacted, because they quote what agents print and that may hold a key.
    pub(super) fn notice(&mut self, notice: Notice) {
        let (text, detail) = (redact(&notice.text), notice.detail.as_deref().map(redact));
        self.add(ItemId::generate(), Body::Notice(Notice { text, detail, ..notice }));
    }

    pub(super) fn title(&mut self, title: &str) {
        let (session, title) = (self.session(), one_line(title, MAX_TITLE_LENGTH));
        self.change(move |db| {
            // A draft gets no title, because that would put it on the list of sessions.
            let Some(Body::User(prompt)) = db.prompts(session, 1)?.pop().map(|item| item.body)
            else {
                return Ok(());
            };
            // An agent with no title of its own falls back on its latest prompt, which may be
            // Frond's text.
            let is_echo = one_line(&prompt.text, MAX_TITLE_LENGTH)
                .starts_with(title.trim_end_matches(['.', '…']));
            if is_echo || title.contains("<frond-") {
                Ok(())
            } else {
                db.set_title(session, &title)
            }
        });
    }

    pub(super) fn begin_turn(&mut self, turn: TurnId, entries: Option<EntryFiles>) {
        self.writes.begin_turn(turn);
        self.reply.begin_turn(entries);
    }

    /// Ends every item that streams or runs.
    pub(super) fn finish_items(&mut self) {
        self.reply.finish(&mut self.writes);
        self.writes.finish_items();
    }

    /// Counts `text` towards the turn's reply, and tells the user when that passes its limit.
    pub(super) fn measure(&mut self, text: &str) -> Fit {
        let fit = self.reply.measure(text);
        if let Fit::Crossing = fit {
            let text = format!(
                "The reply passed the limit of {MAX_REPLY_MIB} MiB, so Frond left out the rest. \
                 Ask the agent to put long output in a file."
            );
            self.notice(Notice::new(NoticeLevel::Warning, text));
        }
        fit
    }

    pub(super) fn message(&mut self, id: Option<String>, text: &str) {
        self.reply.message(&mut self.writes, id, text);
    }

    pub(super) fn thought(&mut self, id: Option<String>, text: &str) {
        self.reply.thought(&mut self.writes, id, text);
    }

    pub(super) fn retract_reply(&mut self) {
        self.reply.retract(&mut self.writes);
    }

    /// The call that the update is to be applied to, which may be a new one.
    pub(super) fn call_for(&mut self, update: &ToolUpdate) -> Result<(ItemId, &mut ToolCall)> {
        if !self.continues_call(update) {
            self.begin_call(update.call_id());
        }
        self.call_ids.note(update);
        self.tool_call(update.call_id())
    }

    pub(super) fn continues_call(&self, update: &ToolUpdate) -> bool {
        self.call_ids.continues_call(update, self.writes.turn)
    }

    /// The ids of this turn's calls whose end the agent has not reported.
    pub(super) fn open_calls(&self) -> Vec<String> {
        self.call_ids.open(self.writes.turn)
    }

    pub(super) fn alias_call(&mut self, alias: &str, call_id: &str) {
        self.call_ids.alias(alias, call_id);
    }

    /// A call of any turn, to be changed. The item must be a call.
    pub(super) fn call_at(&mut self, item: ItemId, call_id: &str) -> Result<&mut ToolCall> {
        self.writes.call_mut(item, call_id)
    }

    /// The latest call with the agent's id, to be changed. An unknown id starts a new one.
    pub(super) fn tool_call(&mut self, call_id: &str) -> Result<(ItemId, &mut ToolCall)> {
        let id = self.call_ids.item(call_id).unwrap_or_else(|| self.begin_call(call_id));
        Ok((id, self.writes.call_mut(id, call_id)?))
    }

    pub(super) fn begin_call(&mut self, call_id: &str) -> ItemId {
        self.reply.interrupt(&mut self.writes);
        let item = ItemId::generate();
        self.call_ids.insert(call_id, item, self.writes.turn);
        self.writes.put_call(item, call_id, None);
        item
    }

    /// A new agent process may number its tool calls from the start again.
    pub(super) fn forget_tool_calls(&mut self) {
        self.call_ids = CallIds::default();
    }

    /// The agent's ids of the calls that are running and were not refused.
    pub(super) fn running_calls(&mut self) -> Result<HashSet<String>> {
        self.save()?;
        let items = self.writes.cx.store.read(|db| db.unfinished_items(self.session()))?;
        let running = items.into_iter().filter_map(|item| match item.body {
            Body::Tool(call) if !call.was_refused() => Some(call.call_id),
            _ => None,
        });
        Ok(running.collect())
    }
}
