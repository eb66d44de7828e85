//! Splits a streamed reply into text and tags. It reads a character at a time, so that the result
//! does not depend on where the stream is cut.

use std::mem;

use markdown::Outline;
use memchr::memchr3;

use crate::{
    Tag,
    open_tag::{OPENING, OpenTag, Progress},
};

const MAX_INDENT: usize = 3;

/// What a reply is made of. `Text` and `TagText` together are exactly the input.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// A tag has begun. Its source follows as `TagText`, up to `Closed` or `Abandoned`.
    Opened,
    TagText(String),
    Closed(Tag),
    /// The `TagText` since `Opened` is ordinary text after all.
    Abandoned,
}

/// Scans the message text of one turn after another.
#[derive(Default)]
pub struct Scanner {
    /// The start of the current line, for as long as it may still begin a tag.
    pending: String,
    mid_line: bool,
    /// Tracks whether a line is in a code block. It is reset before and after a tag, because the
    /// text there is shown as a separate message. It also reads an open tag, which may yet turn out
    /// to be prose.
    outline: Outline,
    open: Option<OpenTag>,
    pieces: Vec<Piece>,
}

impl Scanner {
    pub fn push(&mut self, text: &str) -> Vec<Piece> {
        let mut rest = self.take_prose(text).chars();
        while let Some(character) = rest.next() {
            if self.mid_line {
                self.take(character);
            } else {
                self.take_at_line_start(character);
            }
            rest = self.take_prose(rest.as_str()).chars();
        }
        mem::take(&mut self.pieces)
    }

    /// Ends the turn: an open tag becomes text, and the scanner is reset.
    pub fn finish(&mut self) -> Vec<Piece> {
        self.flush_pending();
        self.abandon();
        mem::take(self).pieces
    }

    /// Notes that something else came between two chunks. Unless that was in the middle of a tag,
    /// the text that follows is a new message.
    pub fn interrupt(&mut self) -> Vec<Piece> {
        if self.open.is_some() || self.pending.contains('<') { Vec::new() } else { self.finish() }
    }

    /// No tag can begin in the middle of a line, so the rest of the line is consumed at once.
    /// Returns the text after it.
    fn take_prose<'a>(&mut self, text: &'a str) -> &'a str {
        if !self.mid_line || self.open.is_some() {
            return text;
        }
        let end = memchr3(b'\n', b'\r', b'\t', text.as_bytes());
        let (prose, rest) = text.split_at(end.unwrap_or(text.len()));
        self.outline.push_within_line(prose);
        match self.pieces.last_mut() {
            Some(Piece::Text(earlier)) => earlier.push_str(prose),
            _ if prose.is_empty() => {}
            _ => self.pieces.push(Piece::Text(prose.into())),
        }
        rest
    }

    fn take_at_line_start(&mut self, character: char) {
        let name = self.pending.trim_start_matches(' ');
        let indent = self.pending.len() - name.len();
        let may_be_tag = || self.open.is_some() || !self.outline.is_code(indent);

        let indents = name.is_empty() && character == ' ' && indent < MAX_INDENT;
        if indents || (OPENING[name.len()..].starts_with(character) && may_be_tag()) {
            return self.pending.push(character);
        }
        if name == OPENING && (character == '>' || character.is_ascii_whitespace()) {
            self.abandon();
            if !self.outline.is_code(indent) {
                self.open();
            }
        }
        self.flush_pending();
        self.take(character);
    }

    fn open(&mut self) {
        let opening = mem::take(&mut self.pending);
        (self.open, self.outline) = (Some(OpenTag::new()), Outline::default());
        self.outline.push_within_line(&opening);
        self.pieces.extend([Piece::Opened, Piece::TagText(opening)]);
    }

    fn abandon(&mut self) {
        if self.open.take().is_some() {
            self.pieces.push(Piece::Abandoned);
        }
    }

    fn flush_pending(&mut self) {
        for character in mem::take(&mut self.pending).chars() {
            self.take(character);
        }
    }

    fn take(&mut self, character: char) {
        self.mid_line = !matches!(character, '\n' | '\r');
        self.outline.push(character);
        match (self.pieces.last_mut(), &self.open) {
            (Some(Piece::Text(text)), None) | (Some(Piece::TagText(text)), Some(_)) => {
                text.push(character)
            }
            (_, None) => self.pieces.push(Piece::Text(character.into())),
            (_, Some(_)) => self.pieces.push(Piece::TagText(character.into())),
        }

        let Some(tag) = &mut self.open else { return };
        match tag.push(character) {
            Progress::Open => {}
            Progress::Broken => self.abandon(),
            Progress::Closed(tag) => {
                (self.open, self.outline) = (None, Outline::default());
                self.pieces.push(Piece::Closed(tag));
            }
        }
    }
}
