//! Cuts the streamed text of a reply into messages, thoughts and tags.

use std::mem;

use actions::{Piece, Tag};
use model::{Body, Card, CardState, Item, ItemId, Notice, NoticeLevel};

use super::{Recorder, Write};
use crate::cards;

/// For the messages and thoughts of one turn together.
const LONGEST_REPLY_MIB: usize = 16;
/// For one turn. Each card is checked against all earlier ones, and each waits for the user.
const MOST_TAGS: usize = 100;

/// Where a piece of text lies, against the limit of a reply.
pub(in crate::session) enum Fit {
    Within,
    Crossing,
    Beyond,
}

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Message,
    Thought,
    Tag,
}

pub(super) struct Stream {
    id: ItemId,
    voice: Voice,
    text: String,
    /// Whether a later item may have begun.
    is_overtaken: bool,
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
    /// Counts `text` towards the turn's reply, and tells the user when that passes its limit.
    pub(in crate::session) fn measure(&mut self, text: &str) -> Fit {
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

    pub(in crate::session) fn message(&mut self, id: Option<String>, text: &str) {
        self.follow_message(id);
        let pieces = self.scanner.push(text);
        self.record(pieces);
    }

    pub(in crate::session) fn thought(&mut self, id: Option<String>, text: &str) {
        self.follow_message(id);
        if self.prose.as_ref().is_none_or(|prose| prose.voice != Voice::Thought) {
            self.interrupt_scanner();
        }
        self.add_prose(Voice::Thought, text);
    }

    /// The reply since the last tool call will come again. Its text is kept as a thought, and its
    /// cards are cancelled.
    pub(in crate::session) fn retract_reply(&mut self) {
        self.finish_reply();
        let session = self.session;
        self.change(move |db| {
            for position in (0..db.item_count(session)?).rev() {
                let Some(item) = db.items(session, position..position + 1)?.pop() else { break };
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

    fn follow_message(&mut self, id: Option<String>) {
        if id.is_some() && id != self.message_id {
            self.interrupt();
            self.message_id = id;
        }
    }

    /// Ends the current message, so that later text starts a new one.
    pub(super) fn interrupt(&mut self) {
        self.interrupt_scanner();
        self.end_prose();
    }

    fn interrupt_scanner(&mut self) {
        let pieces = self.scanner.interrupt();
        self.record(pieces);
        if let Some(tag) = &mut self.tag {
            tag.is_overtaken = true;
        }
    }

    /// As [`Self::interrupt`], and a tag that is still open will not be closed.
    pub(super) fn finish_reply(&mut self) {
        let pieces = self.scanner.finish();
        self.record(pieces);
        self.end_prose();
    }

    fn record(&mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.add_prose(Voice::Message, &text),
                Piece::Opened => self.open_tag(),
                Piece::TagText(text) if self.tags > MOST_TAGS => {
                    self.add_prose(Voice::Message, &text)
                }
                Piece::Closed(_) if self.tags > MOST_TAGS => {}
                Piece::TagText(text) => {
                    let tag = self.tag.take();
                    self.tag = Some(self.extend(tag, Voice::Tag, &text));
                }
                Piece::Closed(tag) => self.close_tag(tag),
                Piece::Abandoned => self.abandon_tag(),
            }
        }
    }

    fn open_tag(&mut self) {
        self.tags += 1;
        if self.tags <= MOST_TAGS + 1 {
            self.end_prose();
        }
        if self.tags == MOST_TAGS + 1 {
            let text = format!(
                "The reply passed the limit of {MOST_TAGS} proposals, so the rest are shown as text. \
                 Ask the agent to propose those that matter again."
            );
            self.put(ItemId::generate(), Body::Notice(Notice::new(NoticeLevel::Warning, text)));
        }
    }

    /// The text goes on as one message with what follows, so that a fence in it stays whole.
    fn abandon_tag(&mut self) {
        let Some(Stream { id, text, is_overtaken, .. }) = self.tag.take() else { return };
        if is_overtaken {
            return self.put(id, Body::Agent { text });
        }
        let message = self.begin(id, Voice::Message);
        self.prose = Some(self.extend(Some(message), Voice::Message, &text));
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
        if let Some(Stream { id, voice, text, .. }) = self.prose.take() {
            self.put(id, voice.body(text));
        }
    }

    fn begin(&mut self, id: ItemId, voice: Voice) -> Stream {
        self.put(id, voice.body(String::new()));
        Stream { id, voice, text: String::new(), is_overtaken: false }
    }

    fn extend(&mut self, stream: Option<Stream>, voice: Voice, more: &str) -> Stream {
        let mut stream = stream.unwrap_or_else(|| self.begin(ItemId::generate(), voice));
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
}
