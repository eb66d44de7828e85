//! Walks one line of prose, and hands each sign that may be markup to the rule for it.

use std::ops::Range;

use memchr::memchr;

use super::{
    line::{Line, OpenEmphasis},
    literals::Kind,
};
use crate::byte_set::ByteSet;

const MAX_LABEL_BYTES: usize = 40;
/// The signs that a writer has reason to escape. Before any other, a backslash is meant to be seen.
const MARKUP: &str = "\\`*_[]<>#+-.!|~$&=";
/// The bytes for which `Line::read` has a rule.
static SIGNS: ByteSet = ByteSet::of(b"`\\$*_~[]<:.");

impl Line<'_, '_> {
    /// Gives the emphasis that is still open at the end.
    pub(super) fn read(mut self) -> OpenEmphasis {
        let mut at = 0;
        while let Some(skipped) = SIGNS.find(self.text.as_bytes().get(at..).unwrap_or_default()) {
            at += skipped;
            at = match self.text.as_bytes()[at] {
                b'`' => self.code(at),
                b'\\' => self.bracketed_math(at).unwrap_or_else(|| self.backslash(at)),
                b'$' => self.dollar_math(at),
                b'*' => self.stars(at),
                b'_' => self.underscores(at),
                b'~' => self.tildes(at),
                b'[' => self.footnote_reference(at).unwrap_or_else(|| self.open_bracket(at)),
                b']' => self.close_bracket(at),
                b'<' => self.autolink(at),
                b':' | b'.' => self.bare_url(at).unwrap_or(at + 1),
                _ => at + 1,
            };
        }
        self.open_emphasis
    }

    /// Passes over a code span. In a table, its pipes do not end the cell.
    fn code(&mut self, at: usize) -> usize {
        let opened = self.run_end(at);
        let length = opened - at;
        if self.last_backticks.as_ref().is_some_and(|last| last.get(&length) <= Some(&at)) {
            return opened;
        }
        let Some(closing) = self.backticks(opened).find(|run| run.len() == length) else {
            self.last_backticks =
                Some(self.backticks(opened).map(|run| (run.len(), run.start)).collect());
            return opened;
        };
        let code = &self.text[opened..closing.start];
        if self.is_row {
            // A lone backtick that ends its cell opens nothing.
            if code.starts_with(" | ") && code.len() > " | ".len() {
                return opened;
            }
            for (pipe, _) in code.match_indices('|').filter(|it| !code[..it.0].ends_with('\\')) {
                self.hide(opened + pipe..opened + pipe + 1);
            }
        }
        closing.end
    }

    fn backticks(&self, mut from: usize) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let start = from + memchr(b'`', &self.text.as_bytes()[from..])?;
            from = self.run_end(start);
            Some(start..from)
        })
    }

    fn backslash(&mut self, at: usize) -> usize {
        if at >= self.backslashes.0 {
            let start = self.text[..at].trim_end_matches(|it: char| !it.is_whitespace()).len();
            let end =
                self.text[at..].find(char::is_whitespace).map_or(self.text.len(), |it| at + it);
            // A path may have spaces, as in `C:\My App\_internal`.
            let (earlier_end, was_literal) = self.backslashes;
            let continues_path = was_literal
                && self.text[earlier_end..start].split_whitespace().count() < 3
                && (self.before(at).is_alphanumeric() || self.before(at) == ')');
            self.backslashes =
                (end, continues_path || has_literal_backslashes(&self.text[start..end]));
        }
        let next = self.after(at + 1);
        let is_escape = match next {
            '|' if self.is_row => true,
            _ if self.backslashes.1 => false,
            // A shell command goes on after a space and a backslash. Without the space it breaks the line.
            _ if at + 1 == self.text.len() => return self.line_end_backslash(at),
            ')' => matches!(self.text.as_bytes()[..at], [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9']),
            _ => MARKUP.contains(next),
        };
        if is_escape {
            return at + 2;
        }
        self.hide(at..at + 1);
        at + 1
    }

    fn line_end_backslash(&mut self, at: usize) -> usize {
        if self.before(at) == ' ' {
            self.hide(at..at + 1);
        }
        at + 1
    }

    fn footnote_reference(&mut self, at: usize) -> Option<usize> {
        let rest = self.text[at..].strip_prefix("[^")?;
        let (label, _) = rest[..rest.floor_char_boundary(MAX_LABEL_BYTES + 1)].split_once(']')?;
        let end = at + label.len() + "[^]".len();
        (is_footnote_label(label) && self.after(end) != '(')
            .then(|| self.span(at..end, Kind::FootnoteReference))
    }
}

pub(super) fn is_footnote_label(label: &str) -> bool {
    (1..=MAX_LABEL_BYTES).contains(&label.len())
        && label.chars().all(|it| it.is_alphanumeric() || "-_.:".contains(it))
}

/// Whether a word is a Windows path or a pattern, rather than text with escaped punctuation.
fn has_literal_backslashes(word: &str) -> bool {
    let escapes_brackets = word.contains("\\]") || !word.contains(']');
    word.match_indices('\\').any(|(at, _)| {
        let (before, after) = (&word[..at], &word[at + 1..]);
        let is_drive = before.strip_suffix(':').is_some_and(|name| {
            let mut letters = name.chars().rev().take_while(char::is_ascii_alphanumeric);
            letters.next().is_some_and(|it| it.is_ascii_alphabetic()) && letters.next().is_none()
        });
        let starts_name = |start: &&str| {
            after.strip_prefix(start).is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        // In `dir\*.txt` it ends a folder's name, and in `src/\*.txt` it escapes the star.
        let follows_name = before.ends_with(|it: char| it.is_alphanumeric() || "%.".contains(it));
        is_drive
            || matches!(before, "." | "..")
            || after.starts_with('(')
            || (follows_name && after.starts_with('[') && !escapes_brackets)
            || after.starts_with(char::is_alphanumeric)
            || [".", "__"].iter().any(starts_name)
            || (follows_name && (starts_name(&"*.") || after.starts_with("**\\")))
    })
}
