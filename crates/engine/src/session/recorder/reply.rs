//! Cuts the streamed text of a reply into messages, thoughts and tags.

use std::{mem, rc::Rc};

use actions::{Piece, Scanner, Tag};
use model::{Body, Card, CardState, Item, ItemId, Notice, NoticeLevel};

use super::writes::Writes;
use crate::{cards, knowledge::EntryFiles};

/// The limit for the messages and thoughts of one turn together.
pub(super) const MAX_REPLY_MIB: usize = 16;
/// The limit for one turn. Each card is checked against all earlier ones, and each waits for the user.
const MAX_TAGS: usize = 100;

/// Where a piece of text lies in relation to the limit of a reply.
pub(crate) enum Fit {
    Within,
    Crossing,
    Beyond,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Message,
    Thought,
    Tag,
}

/// An item whose text is still growing.
struct Stream {
    id: ItemId,
    kind: Kind,
    text: String,
    /// Whether a later item may have begun.
    is_overtaken: bool,
}

impl Stream {
    fn begin(writes: &mut Writes, id: ItemId, kind: Kind) -> Self {
        writes.put(id, kind.body(String::new()));
        Self { id, kind, text: String::new(), is_overtaken: false }
    }

    fn extend(&mut self, writes: &mut Writes, more: &str) {
        writes.append(self.id, self.text.len(), more);
        self.text.push_str(more);
    }
}

impl Kind {
    fn body(self, text: String) -> Body {
        match self {
            Self::Message => Body::Agent { text },
            Self::Thought => Body::Thought { text },
            Self::Tag => Body::OpenTag { text },
        }
    }
}

#[derive(Default)]
pub(super) struct Reply {
    scanner: Scanner,
    message_id: Option<String>,
    /// The message or thought that is growing.
    prose: Option<Stream>,
    /// The tag that is growing. It outlives thoughts and tool calls in between.
    tag: Option<Stream>,
    /// White space that is shown only if more than white space follows.
    blank: String,
    bytes: usize,
    /// How many tags the turn has opened.
    tags: usize,
    entries_before_turn: Option<Rc<EntryFiles>>,
}

impl Reply {
    pub(super) fn begin_turn(&mut self, entries: Option<EntryFiles>) {
        (self.bytes, self.tags, self.entries_before_turn) = (0, 0, entries.map(Rc::new));
    }

    /// Counts `text` towards the limit of the turn's reply.
    pub(super) fn measure(&mut self, text: &str) -> Fit {
        let limit = MAX_REPLY_MIB << 20;
        if self.bytes > limit {
            return Fit::Beyond;
        }
        self.bytes += text.len();
        if self.bytes <= limit { Fit::Within } else { Fit::Crossing }
    }

    pub(super) fn message(&mut self, writes: &mut Writes, id: Option<String>, text: &str) {
        self.follow_message(writes, id);
        let pieces = self.scanner.push(text);
        self.record(writes, pieces);
    }

    pub(super) fn thought(&mut self, writes: &mut Writes, id: Option<String>, text: &str) {
        self.follow_message(writes, id);
        if self.prose.as_ref().is_none_or(|prose| prose.kind != Kind::Thought) {
            self.interrupt_scanner(writes);
        }
        self.add_prose(writes, Kind::Thought, text);
    }

    /// The reply since the last tool call will come again. Its text is kept as a thought, and its
    /// cards are cancelled.
    pub(super) fn retract(&mut self, writes: &mut Writes) {
        self.finish(writes);
        let session = writes.session;
        writes.change(move |db| {
            for position in (0..db.item_count(session)?).rev() {
                let Some(item) = db.item_at(session, position)? else { break };
                let body = match item.body {
                    Body::User(_) | Body::Tool(_) | Body::Question(_) => break,
                    Body::Agent { text } => Body::Thought { text },
                    Body::InvalidTag(tag) => Body::Thought { text: tag.source },
                    Body::Card(card) if card.state == CardState::Pending => {
                        let reason = Some("Its reply broke off, and was written again.".into());
                        Body::Card(Card { state: CardState::Cancelled, reason, ..card })
                    }
                    _ => continue,
                };
                db.update_item(session, &Item { body, ..item })?;
            }
            Ok(())
        });
    }

    fn follow_message(&mut self, writes: &mut Writes, id: Option<String>) {
        if id.is_some() && id != self.message_id {
            self.interrupt(writes);
            self.message_id = id;
        }
    }

    /// Ends the current message, so that later text starts a new one.
    pub(super) fn interrupt(&mut self, writes: &mut Writes) {
        self.interrupt_scanner(writes);
        self.end_prose(writes);
    }

    fn interrupt_scanner(&mut self, writes: &mut Writes) {
        let pieces = self.scanner.interrupt();
        self.record(writes, pieces);
        if let Some(tag) = &mut self.tag {
            tag.is_overtaken = true;
        }
    }

    /// Ends the current message, and gives up on a tag that is still open.
    pub(super) fn finish(&mut self, writes: &mut Writes) {
        let pieces = self.scanner.finish();
        self.record(writes, pieces);
        self.end_prose(writes);
    }

    fn record(&mut self, writes: &mut Writes, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.add_prose(writes, Kind::Message, &text),
                Piece::Opened => self.open_tag(writes),
                Piece::TagText(text) if self.tags > MAX_TAGS => {
                    self.add_prose(writes, Kind::Message, &text)
                }
                Piece::Closed(_) if self.tags > MAX_TAGS => {}
                Piece::TagText(text) => {
                    let begin = || Stream::begin(writes, ItemId::generate(), Kind::Tag);
                    self.tag.get_or_insert_with(begin).extend(writes, &text);
                }
                Piece::Closed(tag) => self.close_tag(writes, tag),
                Piece::Abandoned => self.abandon_tag(writes),
            }
        }
    }

    fn open_tag(&mut self, writes: &mut Writes) {
        self.tags += 1;
        if self.tags <= MAX_TAGS + 1 {
            self.end_prose(writes);
        }
        if self.tags == MAX_TAGS + 1 {
            let text = format!(
                "The reply passed the limit of {MAX_TAGS} proposals, so the rest are shown as text. \
                 Ask the agent to propose those that matter again."
            );
            writes.put(ItemId::generate(), Body::Notice(Notice::new(NoticeLevel::Warning, text)));
        }
    }

    /// What looked like a tag becomes one message with the text after it, so that a code fence in
    /// it stays whole.
    fn abandon_tag(&mut self, writes: &mut Writes) {
        let Some(Stream { id, text, is_overtaken, .. }) = self.tag.take() else { return };
        if is_overtaken {
            return writes.put(id, Body::Agent { text });
        }
        self.prose.insert(Stream::begin(writes, id, Kind::Message)).extend(writes, &text);
    }

    fn close_tag(&mut self, writes: &mut Writes, tag: Tag) {
        let id = self.tag.take().map_or_else(ItemId::generate, |stream| stream.id);
        let (origin, entries) = (writes.origin(), self.entries_before_turn.clone());
        match tag {
            Ok(action) => writes.change(move |db| {
                cards::propose(db, origin, id, action.clone(), entries.as_deref())
            }),
            Err(invalid) => writes.put(id, Body::InvalidTag(invalid)),
        }
    }

    fn add_prose(&mut self, writes: &mut Writes, kind: Kind, text: &str) {
        if self.prose.as_ref().is_some_and(|prose| prose.kind != kind) {
            self.end_prose(writes);
        }
        if let Some(prose) = &mut self.prose {
            return prose.extend(writes, text);
        }
        self.blank.push_str(text);
        if !text.trim().is_empty() {
            let prose = self.prose.insert(Stream::begin(writes, ItemId::generate(), kind));
            prose.extend(writes, mem::take(&mut self.blank).trim_start_matches(['\r', '\n']));
        }
    }

    fn end_prose(&mut self, writes: &mut Writes) {
        self.blank.clear();
        if let Some(Stream { id, kind, text, .. }) = self.prose.take() {
            writes.put(id, kind.body(text));
        }
    }
}
