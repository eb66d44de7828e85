//! Expands words: removes quotes, fills in what the line has set, and follows substitutions.

use brush_parser::word::{WordPiece as Piece, WordPieceWithSource};

use super::syntax;
use super::walk::Walk;
use crate::braces;
use crate::programs::Word;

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
        if source.contains(['\'', '"', '\\', '$', '`', '~', '*', '?', '[']) {
            self.expand(source, false)
        } else {
            Word::known(source)
        }
    }

    pub(super) fn heredoc(&mut self, body: &str) -> Word {
        if body.contains(['$', '`']) { self.expand(body, true) } else { Word::known(body) }
    }

    fn expand(&mut self, source: &str, is_heredoc: bool) -> Word {
        let Some(pieces) = syntax::pieces(source, is_heredoc) else {
            self.plain_words(source);
            return Word::unknown(source);
        };
        let mut word = Word::known("");
        self.append(&mut word, source, &pieces, is_heredoc);
        word
    }

    fn append(
        &mut self,
        word: &mut Word,
        whole: &str,
        pieces: &[WordPieceWithSource],
        quoted: bool,
    ) {
        for piece in pieces {
            let source = whole.get(piece.start_index..piece.end_index).unwrap_or_default();
            let inside = |start: usize| source.get(start..source.len() - 1).unwrap_or_default();
            let value = match &piece.piece {
                Piece::DoubleQuotedSequence(inner) | Piece::GettextDoubleQuotedSequence(inner) => {
                    self.append(word, whole, inner, true);
                    continue;
                }
                Piece::Text(_) if !source.contains("$((") => {
                    self.is_plain &= quoted || !source.contains(['*', '?', '[']);
                    word.text.push_str(source);
                    continue;
                }
                Piece::SingleQuotedText(_) => {
                    word.text.push_str(inside(1));
                    continue;
                }
                Piece::EscapeSequence(_) => {
                    word.text.push_str(source.get(1..).unwrap_or_default());
                    continue;
                }
                Piece::AnsiCQuotedText(_) => Some(Word::known(unescape(inside(2)))),
                Piece::TildeExpansion(_) if source == "~" => self.variable("HOME"),
                Piece::ParameterExpansion(_) => self.variable(source.trim_matches(['$', '{', '}'])),
                Piece::CommandSubstitution(_) => self.substitute(inside(2)),
                Piece::BackquotedCommandSubstitution(_) => {
                    self.substitute(&inside(1).replace("\\`", "`"))
                }
                _ => None,
            };
            self.is_plain = false;
            word.known &= value.as_ref().is_some_and(|value| value.known);
            word.text.push_str(value.as_ref().map_or(source, |value| &value.text));
        }
    }

    fn substitute(&mut self, script: &str) -> Option<Word> {
        let output = self.subshell(|walk| walk.script(script))?;
        Some(output.with(output.text.trim_end_matches('\n')))
    }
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
