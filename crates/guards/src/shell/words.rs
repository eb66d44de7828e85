//! Expands words: removes quotes, fills in what the line has set, and follows substitutions.

use super::tokens::piece_length;
use super::walk::Walk;
use crate::braces;
use crate::programs::Word;

/// What a piece of a word stands in.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Double,
    Heredoc,
}

impl Walk<'_> {
    /// The words that one word of a command becomes.
    pub(super) fn fields(&mut self, source: &str) -> Vec<Word> {
        let is_quoted = source.contains(['\'', '"']);
        if source.contains('{') && !is_quoted && !source.contains(['(', '`']) {
            let sources = braces::expand(source);
            self.is_plain &= sources.len() == 1 && !source.contains("..");
            if self.spend(sources.len() * source.len()) {
                return sources.iter().flat_map(|source| self.split(source)).collect();
            }
        }
        self.split(source)
    }

    fn split(&mut self, source: &str) -> Vec<Word> {
        let word = self.word(source);
        if word.known && source.starts_with(['$', '`']) && !source.contains(['\'', '"']) {
            word.text.split_whitespace().map(Word::known).collect()
        } else {
            vec![word]
        }
    }

    pub(super) fn word(&mut self, source: &str) -> Word {
        if source.contains(['\'', '"', '\\', '$', '`', '~', '*', '?', '[', '(']) {
            self.expand(source, Quoting::Bare)
        } else {
            Word::known(source)
        }
    }

    pub(super) fn heredoc(&mut self, body: &str) -> Word {
        if body.contains(['$', '`']) {
            self.expand(body, Quoting::Heredoc)
        } else {
            Word::known(body)
        }
    }

    fn expand(&mut self, source: &str, mut quoting: Quoting) -> Word {
        let (mut word, mut rest) = (Word::known(""), source);
        while !rest.is_empty() {
            if quoting != Quoting::Heredoc
                && let Some(after) = rest.strip_prefix('"')
            {
                quoting = if quoting == Quoting::Bare { Quoting::Double } else { Quoting::Bare };
                rest = after;
                continue;
            }
            let length = match rest.strip_prefix('$').map(parameter_length) {
                Some(name @ 1..) => Some(1 + name),
                _ => piece_length(rest, quoting != Quoting::Bare),
            };
            let Some((piece, after)) = length.and_then(|length| rest.split_at_checked(length))
            else {
                self.plain_words(source);
                return Word::unknown(source);
            };
            let is_first = quoting == Quoting::Bare && rest.len() == source.len();
            rest = after;
            if is_first && piece == "~" {
                let is_own = rest.is_empty() || rest.starts_with('/');
                let home = if is_own { self.variable("HOME") } else { None };
                self.append(&mut word, piece, home);
            } else if piece == "$" && quoting == Quoting::Bare && rest.starts_with('"') {
                // `$"…"` is only to be translated.
            } else if let Some(text) = literal(piece, quoting) {
                let is_wildcard =
                    quoting == Quoting::Bare && matches!(piece, "*" | "?" | "[" | "(");
                // The shell joins continued lines first, so this `$` may yet start an expansion.
                let is_continued = piece == "$" && rest.starts_with("\\\n");
                self.is_plain &= !is_wildcard && !is_continued;
                word.text.push_str(text);
            } else {
                let value = self.value(piece, quoting);
                self.append(&mut word, piece, value);
            }
        }
        word
    }

    fn append(&mut self, word: &mut Word, piece: &str, value: Option<Word>) {
        self.is_plain = false;
        word.known &= value.as_ref().is_some_and(|value| value.known);
        word.text.push_str(value.as_ref().map_or(piece, |value| &value.text));
    }

    /// What a piece that starts with `$` or a backquote stands for, if the line tells.
    fn value(&mut self, piece: &str, quoting: Quoting) -> Option<Word> {
        let inside = |start: usize| piece.get(start..piece.len() - 1).unwrap_or_default();
        match piece.as_bytes() {
            [b'`', ..] => {
                let parts = inside(1).split("\\\\").map(|part| {
                    let part = part.replace("\\`", "`").replace("\\$", "$");
                    if quoting == Quoting::Double { part.replace("\\\"", "\"") } else { part }
                });
                self.substitute(&parts.collect::<Vec<_>>().join("\\"))
            }
            [_, b'\'', ..] => Some(Word::known(unescape(inside(2)))),
            // Without its `$`, arithmetic is a command, and the grammar tells it from two subshells.
            [_, b'(', b'(', ..] => self.substitute(&piece[1..]),
            [_, b'(', ..] => self.substitute(inside(2)),
            [_, b'{', ..] if name_length(inside(2)) == inside(2).len() => self.variable(inside(2)),
            [_, b'{' | b'[', ..] => {
                self.word(inside(2));
                None
            }
            _ => self.variable(&piece[1..]),
        }
    }

    fn substitute(&mut self, script: &str) -> Option<Word> {
        let output = self.subshell(|walk| walk.script(script))?;
        Some(output.with(output.text.trim_end_matches('\n')))
    }
}

/// The text of a piece that stands for itself.
fn literal(piece: &str, quoting: Quoting) -> Option<&str> {
    match (piece.as_bytes(), quoting) {
        (b"\\\n", _) => Some(""),
        ([b'\\', _, ..], Quoting::Bare)
        | ([b'\\', b'$' | b'`' | b'\\'], _)
        | (b"\\\"", Quoting::Double) => piece.get(1..),
        ([b'\'', ..], Quoting::Bare) => piece.get(1..piece.len() - 1),
        ([b'$' | b'`', _, ..], _) => None,
        _ => Some(piece),
    }
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// The length of the name after a `$`, where no braces hold it.
fn parameter_length(text: &str) -> usize {
    let is_special = text.starts_with(|c: char| c.is_ascii_digit() || "@*#?-$!".contains(c));
    if is_special { 1 } else { name_length(text) }
}

/// The text of `$'…'`.
fn unescape(mut source: &str) -> String {
    let mut text = String::new();
    while let Some((before, escape)) = source.split_once('\\') {
        text.push_str(before);
        let (radix, digits, most) = match escape.strip_prefix('x') {
            Some(digits) => (16, digits, 2),
            None => (8, escape, 3),
        };
        let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        if let Ok(code) = u8::from_str_radix(&digits[..count], radix) {
            text.push(code.into());
            source = &digits[count..];
            continue;
        }
        let mut rest = escape.chars();
        match rest.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(letter @ ('\\' | '\'' | '"')) => text.push(letter),
            other => text.extend(['\\'].into_iter().chain(other)),
        }
        source = rest.as_str();
    }
    text + source
}
