//! A session's unsaved writes. A full disk delays them all, and one that can never succeed is set
//! aside.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use jiff::Timestamp;
use model::{
    Body, Error, ErrorCode, ItemId, Notice, NoticeLevel, Result, SessionId, ToolCall, ToolStatus,
    TurnId,
};
use store::{Db, Origin};
use tokio::time::Instant;

use super::call_write::CallWrite;
use crate::{context::AppContext, profile::redact, session::recovery};

const SAVE_AFTER: Duration = Duration::from_millis(25);
/// A save that takes long, as of a huge tool output, puts the next one off by up to this. The wait
/// and the save together must fit in the 250 ms of text that a crash may cost.
const MAX_WAIT: Duration = Duration::from_millis(100);
pub(crate) const RETRY_AFTER: Duration = Duration::from_secs(2);
const MAX_BYTES_QUOTED: usize = 64 * 1024;

pub(super) struct Writes {
    pub cx: Arc<AppContext>,
    pub session: SessionId,
    pub turn: Option<TurnId>,
    /// When [`Self::save`] should be called next.
    pub due: Option<Instant>,
    /// Whether a decision of the user is among the unsaved writes.
    pub needs_sync: bool,
    /// Writes stay here, in order, until a save succeeds.
    unsaved: Vec<Write>,
    save_after: Duration,
    /// The calls that may print more, as the store has them.
    stored_calls: HashMap<ItemId, ToolCall>,
    /// The failures that the user has been told of in this turn.
    reported: HashSet<String>,
}

type Change = Box<dyn Fn(&Db) -> Result<()>>;

enum Write {
    Put { origin: Origin, id: ItemId, body: Box<Body> },
    Append { id: ItemId, start: usize, text: String },
    Call(Box<CallWrite>),
    FinishItems(SessionId),
    Other(Change),
}

impl Writes {
    pub(super) fn new(cx: Arc<AppContext>, session: SessionId) -> Self {
        Self {
            cx,
            session,
            turn: None,
            due: None,
            needs_sync: false,
            unsaved: Vec::new(),
            save_after: SAVE_AFTER,
            stored_calls: HashMap::new(),
            reported: HashSet::new(),
        }
    }

    pub(super) fn begin_turn(&mut self, turn: TurnId) {
        self.turn = Some(turn);
        self.reported.clear();
    }

    pub(super) fn origin(&self) -> Origin {
        Origin { session: self.session, turn: self.turn, at: Timestamp::now() }
    }

    pub(super) fn change(&mut self, change: impl Fn(&Db) -> Result<()> + 'static) {
        self.push(Write::Other(Box::new(change)));
    }

    pub(super) fn put(&mut self, id: ItemId, body: Body) {
        self.push(Write::Put { origin: self.origin(), id, body: Box::new(body) });
    }

    /// Adds to the text of an item that is `start` bytes long so far.
    pub(super) fn append(&mut self, item: ItemId, start: usize, more: &str) {
        match self.unsaved.last_mut() {
            _ if more.is_empty() => {}
            Some(Write::Append { id, text, .. }) if *id == item => text.push_str(more),
            _ => self.push(Write::Append { id: item, start, text: more.into() }),
        }
    }

    pub(super) fn finish_items(&mut self) {
        self.stored_calls.clear();
        self.push(Write::FinishItems(self.session));
    }

    /// Writes a call, which is new unless it is `stored`.
    pub(super) fn put_call(&mut self, id: ItemId, call_id: &str, stored: Option<ToolCall>) {
        let new = || ToolCall { call_id: call_id.into(), ..ToolCall::default() };
        let (origin, call) = (self.origin(), stored.clone().unwrap_or_else(new));
        self.push(Write::Call(Box::new(CallWrite {
            origin,
            id,
            call,
            stored,
            was_appended: false,
        })));
    }

    /// Changes to the result are stored with the next save.
    pub(super) fn call_mut(&mut self, id: ItemId, call_id: &str) -> Result<&mut ToolCall> {
        if self.unsaved_call(id).is_none() {
            let stored = match self.stored_calls.remove(&id) {
                Some(call) => Some(call),
                None => match self.cx.store.read(|db| db.find_item(id))?.map(|it| it.1.body) {
                    Some(Body::Tool(call)) => Some(call),
                    // Its first write was set aside.
                    _ => None,
                },
            };
            self.put_call(id, call_id, stored);
        }
        self.unsaved_call(id).ok_or_else(|| Error::new(format!("The tool call {id} is missing.")))
    }

    fn unsaved_call(&mut self, id: ItemId) -> Option<&mut ToolCall> {
        self.unsaved.iter_mut().rev().find_map(|write| match write {
            Write::Call(write) if write.id == id => Some(&mut write.call),
            _ => None,
        })
    }

    fn push(&mut self, write: Write) {
        self.unsaved.push(write);
        self.due.get_or_insert_with(|| Instant::now() + self.save_after);
    }

    pub(super) fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        self.due = Some(began + RETRY_AFTER);
        match self.save_first(self.unsaved.len()) {
            Err(error) if error.code != Some(ErrorCode::Storage) => self.save_one_by_one()?,
            saved => saved?,
        }
        self.needs_sync = false;
        (self.due, self.save_after) = (None, (4 * began.elapsed()).clamp(SAVE_AFTER, MAX_WAIT));
        Ok(())
    }

    /// Stores the first `count` writes in one transaction.
    fn save_first(&mut self, count: usize) -> Result<()> {
        let write_all =
            |db: &Db| self.unsaved[..count].iter_mut().try_for_each(|write| write.apply(db));
        let store = &self.cx.store;
        if self.needs_sync { store.write_synced(write_all) } else { store.write(write_all) }?;
        for write in self.unsaved.drain(..count) {
            match write {
                Write::Call(it) if it.was_appended || it.call.status == ToolStatus::Running => {
                    self.stored_calls.insert(it.id, it.call);
                }
                Write::FinishItems(_) => self.stored_calls.clear(),
                _ => {}
            }
        }
        Ok(())
    }

    fn save_one_by_one(&mut self) -> Result<()> {
        while !self.unsaved.is_empty() {
            match self.save_first(1) {
                Err(error) if error.code != Some(ErrorCode::Storage) => {
                    self.set_first_aside(&error)?
                }
                saved => saved?,
            }
        }
        Ok(())
    }

    /// Replaces the first write by a notice. If not even that can be stored, the write is not at
    /// fault and stays.
    fn set_first_aside(&mut self, cause: &Error) -> Result<()> {
        tracing::error!(session = %self.session, "a write was set aside: {cause}");
        let (subject, quoted) = self.unsaved[0].describe();
        let text = redact(&format!(
            "Frond could not save {subject} and set it aside. The rest of the session is saved. {cause}"
        ));
        // A growing item is written again and again, and one notice is enough for it.
        let key = format!("{:?} {text}", self.unsaved[0].item());
        if !self.reported.contains(&key) {
            let put = |detail| {
                let notice = Notice { detail, ..Notice::new(NoticeLevel::Warning, &text) };
                let (origin, body) = (self.origin(), Body::Notice(notice));
                self.cx.store.write(|db| db.put_item(origin, ItemId::generate(), &body))
            };
            let quoted = &quoted[..quoted.floor_char_boundary(MAX_BYTES_QUOTED)];
            // The quoted text may be the very thing that cannot be stored.
            put((!quoted.is_empty()).then(|| redact(quoted))).or_else(|_| put(None))?;
            self.reported.insert(key);
        }
        self.unsaved.remove(0);
        Ok(())
    }
}

impl Write {
    fn apply(&mut self, db: &Db) -> Result<()> {
        match self {
            Self::Put { origin, id, body } => db.put_item(*origin, *id, body),
            Self::Append { id, start, text } => db.append_text(*id, *start, text),
            Self::Call(call) => call.apply(db),
            Self::FinishItems(session) => recovery::finish_items(db, *session),
            Self::Other(change) => change(db),
        }
    }

    fn item(&self) -> Option<ItemId> {
        match self {
            Self::Put { id, .. } | Self::Append { id, .. } => Some(*id),
            Self::Call(call) => Some(call.id),
            Self::FinishItems(_) | Self::Other(_) => None,
        }
    }

    /// How a notice names this write, and the text that would be lost with it.
    fn describe(&mut self) -> (&'static str, String) {
        const MESSAGE: &str = "part of the transcript";
        match self {
            Self::Put { body, .. } => (MESSAGE, body.streamed_text().cloned().unwrap_or_default()),
            Self::Append { text, .. } => (MESSAGE, text.clone()),
            Self::Call(write) => {
                ("a tool call", format!("{}\n{}", write.call.title, write.call.output()))
            }
            Self::FinishItems(_) | Self::Other(_) => ("a change to this session", String::new()),
        }
    }
}
