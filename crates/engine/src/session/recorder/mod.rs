//! Turns what an agent sends into transcript items, and saves them a few dozen times a second.
//!
//! Views read only the store, so whatever has been on screen is saved.

mod calls;
mod reply;
mod saving;

use std::{collections::HashSet, rc::Rc, sync::Arc, time::Duration};

use actions::Scanner;
use jiff::Timestamp;
use model::{Body, ItemId, Notice, Result, SessionId, TurnId};
use store::{Db, Origin};
use tokio::time::Instant;

use crate::{knowledge::EntryFiles, services::Services};
use calls::{CallWrite, Calls};
pub(super) use reply::Fit;
use reply::Stream;
pub(super) use saving::RETRY_AFTER;

const SAVE_AFTER: Duration = Duration::from_millis(25);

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
    /// How many tags the turn has opened.
    tags: usize,
    calls: Calls,
    /// What the user has been told in this turn could not be saved.
    set_aside: HashSet<String>,
    entries_before_turn: Option<Rc<EntryFiles>>,
}

type Change = Box<dyn Fn(&Db) -> Result<()>>;

enum Write {
    Put { origin: Origin, id: ItemId, body: Box<Body> },
    Append { id: ItemId, start: usize, text: String },
    Call(Box<CallWrite>),
    Settle(SessionId),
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
            tags: 0,
            calls: Calls::default(),
            set_aside: HashSet::new(),
            entries_before_turn: None,
        }
    }

    /// When [`Self::save`] should be called next.
    pub(super) fn due(&self) -> Option<Instant> {
        self.due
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
        (self.turn, self.reply_bytes, self.tags) = (Some(turn), 0, 0);
        self.set_aside.clear();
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
        self.calls.stored.clear();
        self.write(Write::Settle(self.session));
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

    fn write(&mut self, write: Write) {
        self.unsaved.push(write);
        self.due.get_or_insert_with(|| Instant::now() + self.save_after);
    }
}
