//! Turns what an agent sends into transcript items, and saves them a few dozen times a second.
//!
//! Views read only the store, so whatever has been on screen is saved.

mod reply;

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use actions::Scanner;
use jiff::Timestamp;
use model::{Body, Error, ItemId, Notice, Result, SessionId, ToolCall, TurnId};
use store::{Db, Origin};
use tokio::time::Instant;

use super::recovery;
use crate::{knowledge::EntryFiles, services::Services};
pub(super) use reply::Fit;
use reply::Stream;

const SAVE_AFTER: Duration = Duration::from_millis(25);
/// A save that takes long, as of a huge tool output, puts the next one off by up to this. The wait
/// and the save together must fit in the 250 ms of text that a crash may cost.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const RETRY_AFTER: Duration = Duration::from_secs(2);

pub(super) struct Recorder {
    services: Arc<Services>,
    session: SessionId,
    turn: Option<TurnId>,
    /// In order. They stay here until a save succeeds, so a full disk delays them and loses none.
    unsaved: Vec<Write>,
    /// Whether a decision of the user is among them.
    needs_sync: bool,
    due: Option<Instant>,
    save_after: Duration,
    scanner: Scanner,
    message_id: Option<String>,
    /// The message or thought that is growing.
    prose: Option<Stream>,
    /// The tag that is growing. It outlives thoughts and tool calls in between.
    tag: Option<Stream>,
    /// White space that is shown only if more than white space follows.
    blank: String,
    reply_bytes: usize,
    tool_items: HashMap<String, ItemId>,
    entries_before_turn: Option<Rc<EntryFiles>>,
}

type Change = Box<dyn Fn(&Db) -> Result<()>>;

enum Write {
    Put { origin: Origin, id: ItemId, body: Box<Body> },
    Append { id: ItemId, start: usize, text: String },
    Other(Change),
}

impl Recorder {
    pub(super) fn new(services: Arc<Services>, session: SessionId) -> Self {
        Self {
            services,
            session,
            turn: None,
            unsaved: Vec::new(),
            needs_sync: false,
            due: None,
            save_after: SAVE_AFTER,
            scanner: Scanner::default(),
            message_id: None,
            prose: None,
            tag: None,
            blank: String::new(),
            reply_bytes: 0,
            tool_items: HashMap::new(),
            entries_before_turn: None,
        }
    }

    /// When [`Self::save`] should be called next.
    pub(super) fn due(&self) -> Option<Instant> {
        self.due
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        self.due = Some(began + RETRY_AFTER);
        let write_all = |db: &Db| {
            self.unsaved.iter().try_for_each(|write| match write {
                Write::Put { origin, id, body } => db.put_item(*origin, *id, body),
                Write::Append { id, start, text } => db.append_text(*id, *start, text),
                Write::Other(change) => change(db),
            })
        };
        let store = &self.services.store;
        if self.needs_sync { store.write_synced(write_all) } else { store.write(write_all) }?;
        self.needs_sync = false;
        self.unsaved.clear();
        (self.due, self.save_after) = (None, (4 * began.elapsed()).clamp(SAVE_AFTER, LONGEST_WAIT));
        Ok(())
    }

    /// For a decision of the user, which must outlast a power cut once it is shown.
    pub(super) fn sync_next_save(&mut self) {
        self.needs_sync = true;
    }

    /// Makes a change with the next save, in order with the items around it.
    pub(super) fn change(&mut self, change: impl Fn(&Db) -> Result<()> + 'static) {
        self.write(Write::Other(Box::new(change)));
    }

    pub(super) fn put(&mut self, id: ItemId, body: Body) {
        self.write(Write::Put { origin: self.origin(), id, body: Box::new(body) });
    }

    fn origin(&self) -> Origin {
        Origin { session: self.session, turn: self.turn, at: Timestamp::now() }
    }

    pub(super) fn begin_turn(&mut self, turn: TurnId, entries: Option<EntryFiles>) {
        (self.turn, self.reply_bytes) = (Some(turn), 0);
        self.entries_before_turn = entries.map(Rc::new);
    }

    /// The agent's ids of the calls that run, and are allowed to.
    pub(super) fn running_calls(&mut self) -> Result<HashSet<String>> {
        self.save()?;
        let items = self.services.store.read(|db| db.unsettled_items(self.session))?;
        let running = items.into_iter().filter_map(|item| match item.body {
            Body::Tool(call) if !call.was_refused() => Some(call.call_id),
            _ => None,
        });
        Ok(running.collect())
    }

    /// Ends all that streams or runs.
    pub(super) fn settle(&mut self) {
        self.finish_reply();
        let session = self.session;
        self.change(move |db| recovery::settle(db, session));
    }

    /// A new agent process may number its tool calls from the start again.
    pub(super) fn forget_tool_calls(&mut self) {
        self.tool_items.clear();
    }

    /// Notices quote what agents print, and that may hold a key.
    pub(super) fn notice(&mut self, notice: Notice) {
        let (text, detail) =
            (jfyi::redact(&notice.text), notice.detail.as_deref().map(jfyi::redact));
        self.add(ItemId::generate(), Body::Notice(Notice { text, detail, ..notice }));
    }

    /// Adds an item that ends the message before it.
    pub(super) fn add(&mut self, id: ItemId, body: Body) {
        self.interrupt();
        self.put(id, body);
    }

    /// The call with the agent's id, to be changed. An unknown id starts a new one.
    pub(super) fn tool_call(&mut self, call_id: &str) -> Result<(ItemId, &mut ToolCall)> {
        let is_put_of = |write: &Write, item| matches!(write, Write::Put { id, .. } if *id == item);
        let id = match self.tool_items.get(call_id).copied() {
            Some(id) if self.unsaved.iter().any(|write| is_put_of(write, id)) => id,
            Some(id) => {
                let (_, item) = self.services.store.read(|db| db.item(id))?;
                self.put(id, item.body);
                id
            }
            None => {
                self.interrupt();
                let id = ItemId::generate();
                self.tool_items.insert(call_id.into(), id);
                self.put(
                    id,
                    Body::Tool(ToolCall { call_id: call_id.into(), ..ToolCall::default() }),
                );
                id
            }
        };
        if let Some(Write::Put { body, .. }) =
            self.unsaved.iter_mut().rfind(|write| is_put_of(write, id))
            && let Body::Tool(call) = body.as_mut()
        {
            return Ok((id, call));
        }
        Err(Error::new(format!("The stored item {id} is not a tool call.")))
    }

    fn write(&mut self, write: Write) {
        self.unsaved.push(write);
        self.due.get_or_insert_with(|| Instant::now() + self.save_after);
    }
}
