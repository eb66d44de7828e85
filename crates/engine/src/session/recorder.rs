//! Turns what an agent sends into transcript items, and saves them a few dozen times a second.
//!
//! Views read only the store, so whatever has been on screen is saved.

use std::{
    collections::{HashMap, HashSet},
    mem,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use actions::{Piece, Scanner, Tag};
use jiff::Timestamp;
use model::{Body, Error, ItemId, Notice, NoticeLevel, Result, SessionId, ToolCall, TurnId};
use store::{Db, Origin};
use tokio::time::Instant;

use super::recovery;
use crate::{cards, knowledge::Snapshot, services::Services};

const SAVE_AFTER: Duration = Duration::from_millis(25);
/// A save that takes long, as of a huge tool output, puts the next one off by up to this. The wait
/// and the save together must fit in the 250 ms of text that a crash may cost.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// For the messages and thoughts of one turn together.
const LONGEST_REPLY_MIB: usize = 16;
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
    entries_before_turn: Option<Rc<Snapshot>>,
}

/// Where a piece of text lies, against the limit of a reply.
pub(super) enum Fit {
    Within,
    Crossing,
    Beyond,
}

type Change = Box<dyn Fn(&Db) -> Result<()>>;

enum Write {
    Put { origin: Origin, id: ItemId, body: Box<Body> },
    Append { id: ItemId, start: usize, text: String },
    Other(Change),
}

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Message,
    Thought,
    Tag,
}

struct Stream {
    id: ItemId,
    voice: Voice,
    text: String,
}

impl Voice {
    fn body(self, text: String) -> Body {
        match self {
            Self::Message => Body::Agent { text },
            Self::Thought => Body::Thought { text },
            Self::Tag => Body::OpenTag { text },
        }
    }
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

    pub(super) fn begin_turn(&mut self, turn: TurnId, entries: Option<Snapshot>) {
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
        let pieces = self.scanner.finish();
        self.record(pieces);
        self.end_prose();
        let session = self.session;
        self.change(move |db| recovery::settle(db, session));
    }

    /// A new agent process may number its tool calls from the start again.
    pub(super) fn forget_tool_calls(&mut self) {
        self.tool_items.clear();
    }

    /// Counts `text` towards the turn's reply, and tells the user when that passes its limit.
    pub(super) fn measure(&mut self, text: &str) -> Fit {
        let limit = LONGEST_REPLY_MIB << 20;
        if self.reply_bytes > limit {
            return Fit::Beyond;
        }
        self.reply_bytes += text.len();
        if self.reply_bytes <= limit {
            return Fit::Within;
        }
        let text = format!(
            "The reply passed the limit of {LONGEST_REPLY_MIB} MiB, so Frond left out the rest. \
             Ask the agent to put long output in a file."
        );
        self.notice(Notice::new(NoticeLevel::Warning, text));
        Fit::Crossing
    }

    pub(super) fn message(&mut self, id: Option<String>, text: &str) {
        self.follow_message(id);
        let pieces = self.scanner.push(text);
        self.record(pieces);
    }

    pub(super) fn thought(&mut self, id: Option<String>, text: &str) {
        self.follow_message(id);
        if self.prose.as_ref().is_none_or(|prose| prose.voice != Voice::Thought) {
            let pieces = self.scanner.interrupt();
            self.record(pieces);
        }
        self.add_prose(Voice::Thought, text);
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

    fn follow_message(&mut self, id: Option<String>) {
        if id.is_some() && id != self.message_id {
            self.interrupt();
            self.message_id = id;
        }
    }

    /// Ends the current message, so that later text starts a new one.
    fn interrupt(&mut self) {
        let pieces = self.scanner.interrupt();
        self.record(pieces);
        self.end_prose();
    }

    fn record(&mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.add_prose(Voice::Message, &text),
                Piece::Opened => self.end_prose(),
                Piece::TagText(text) => {
                    let tag = self.tag.take();
                    self.tag = Some(self.extend(tag, Voice::Tag, &text));
                }
                Piece::Closed(tag) => self.close_tag(tag),
                Piece::Abandoned => {
                    if let Some(Stream { id, text, .. }) = self.tag.take() {
                        self.put(id, Body::Agent { text });
                    }
                }
            }
        }
    }

    fn close_tag(&mut self, tag: Tag) {
        let id = self.tag.take().map_or_else(ItemId::generate, |stream| stream.id);
        let (origin, entries) = (self.origin(), self.entries_before_turn.clone());
        match tag {
            Ok(action) => self.change(move |db| {
                cards::propose(db, origin, id, action.clone(), entries.as_deref())
            }),
            Err(invalid) => self.put(id, Body::InvalidTag(invalid)),
        }
    }

    fn add_prose(&mut self, voice: Voice, text: &str) {
        if self.prose.as_ref().is_some_and(|prose| prose.voice != voice) {
            self.end_prose();
        }
        if let Some(prose) = self.prose.take() {
            self.prose = Some(self.extend(Some(prose), voice, text));
            return;
        }
        self.blank.push_str(text);
        if !text.trim().is_empty() {
            let opening = mem::take(&mut self.blank);
            self.prose = Some(self.extend(None, voice, opening.trim_start_matches(['\r', '\n'])));
        }
    }

    fn end_prose(&mut self) {
        self.blank.clear();
        if let Some(Stream { id, voice, text }) = self.prose.take() {
            self.put(id, voice.body(text));
        }
    }

    fn extend(&mut self, stream: Option<Stream>, voice: Voice, more: &str) -> Stream {
        let mut stream = stream.unwrap_or_else(|| {
            let id = ItemId::generate();
            self.put(id, voice.body(String::new()));
            Stream { id, voice, text: String::new() }
        });
        match self.unsaved.last_mut() {
            _ if more.is_empty() => {}
            Some(Write::Append { id, text, .. }) if *id == stream.id => text.push_str(more),
            _ => self.write(Write::Append {
                id: stream.id,
                start: stream.text.len(),
                text: more.into(),
            }),
        }
        stream.text.push_str(more);
        stream
    }

    fn write(&mut self, write: Write) {
        self.unsaved.push(write);
        self.due.get_or_insert_with(|| Instant::now() + self.save_after);
    }
}
