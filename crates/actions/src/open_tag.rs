//! Reads one tag, from just after its name to the end of its closing tag.

use crate::validate::{Attribute, Tag, validate};

pub(crate) const OPENING: &str = "<fyllo-action";
const CLOSING: &str = "</fyllo-action>";
/// The limit for the attributes, and also for the body.
const MAX_BYTES: usize = 64 * 1024;

pub(crate) enum Progress {
    Open,
    Closed(Tag),
    /// It can no longer become a tag.
    Broken,
}

pub(crate) struct OpenTag {
    source: String,
    attributes: Vec<Attribute>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Head(Head),
    Body {
        start: usize,
        json: Json,
        /// How many bytes of the closing tag the source ends with.
        closing: usize,
    },
}

#[derive(Clone, Copy)]
enum Head {
    BeforeName,
    Name,
    AfterName,
    BeforeValue,
    BareValue,
    QuotedValue(char),
}

#[derive(Clone, Copy, PartialEq)]
enum Json {
    OutsideString,
    InString,
    AfterBackslash,
}

impl OpenTag {
    pub(crate) fn new() -> Self {
        Self {
            source: OPENING.into(),
            attributes: Vec::new(),
            state: State::Head(Head::BeforeName),
        }
    }

    pub(crate) fn push(&mut self, character: char) -> Progress {
        self.source.push(character);
        match self.state {
            State::Head(head) => self.push_to_head(head, character),
            State::Body { start, json, closing } => {
                let closing = match character {
                    _ if json != Json::OutsideString => 0,
                    '<' => 1,
                    _ if CLOSING[closing..].starts_with(character) => closing + 1,
                    _ => 0,
                };
                self.state = State::Body { start, json: json.after(character), closing };
                let body = &self.source[start..self.source.len() - closing];
                if body.len() > MAX_BYTES {
                    Progress::Broken
                } else if closing == CLOSING.len() {
                    Progress::Closed(validate(&self.attributes, body, &self.source))
                } else {
                    Progress::Open
                }
            }
        }
    }

    fn push_to_head(&mut self, head: Head, character: char) -> Progress {
        if self.source.len() > MAX_BYTES {
            return Progress::Broken;
        }
        let space = character.is_ascii_whitespace();
        let next = match (head, character) {
            (Head::QuotedValue(quote), _) if character == quote => Head::BeforeName,
            (Head::QuotedValue(_), _) => head,
            (_, '<') => return Progress::Broken,
            (_, '>') if self.source.ends_with("/>") => return Progress::Broken,
            (_, '>') => {
                self.state =
                    State::Body { start: self.source.len(), json: Json::OutsideString, closing: 0 };
                return Progress::Open;
            }
            (Head::Name, _) if space => Head::AfterName,
            (Head::BareValue, _) if space => Head::BeforeName,
            _ if space => head,
            (Head::Name | Head::AfterName, '=') => Head::BeforeValue,
            (Head::BeforeValue, '"' | '\'') => Head::QuotedValue(character),
            (Head::BeforeValue | Head::BareValue, _) => Head::BareValue,
            (Head::BeforeName | Head::AfterName, _) => {
                self.attributes.push(Attribute { name: String::new(), value: String::new() });
                Head::Name
            }
            (Head::Name, _) => Head::Name,
        };
        match (self.attributes.last_mut(), head, next) {
            (Some(attribute), _, Head::Name) => attribute.name.push(character),
            (Some(attribute), _, Head::BareValue)
            | (Some(attribute), Head::QuotedValue(_), Head::QuotedValue(_)) => {
                attribute.value.push(character);
            }
            _ => {}
        }
        self.state = State::Head(next);
        Progress::Open
    }
}

impl Json {
    fn after(self, character: char) -> Self {
        match (self, character) {
            // A stray quote must not hide the closing tag on a later line.
            (_, '\n' | '\r') | (Self::InString, '"') => Self::OutsideString,
            (Self::OutsideString, '"') | (Self::AfterBackslash, _) => Self::InString,
            (Self::InString, '\\') => Self::AfterBackslash,
            _ => self,
        }
    }
}
