//! The state of reading one line of prose, which the rules for its signs share.

use std::{collections::HashMap, ops::Range};

use super::literals::{Kind, Literals};

/// The emphasis with stars or tildes that is open.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenEmphasis {
    pub(super) italic: usize,
    pub(super) bold: usize,
    pub(super) is_struck: bool,
}

/// Positions are relative to `text`. Each rule takes the position of its sign, and returns the
/// position at which reading continues.
pub(super) struct Line<'l, 'a> {
    literals: &'l mut Literals<'a>,
    start: usize,
    pub(super) text: &'a str,
    pub(super) is_row: bool,
    pub(super) open_emphasis: OpenEmphasis,
    /// The brackets that have not been closed.
    pub(super) brackets: Vec<usize>,
    /// Where the last run of backticks of each length starts, once one was found to have no match.
    pub(super) last_backticks: Option<HashMap<usize, usize>>,
    /// The end of the last word that had a backslash, and whether its backslashes are literal.
    pub(super) backslashes: (usize, bool),
    /// No address starts before this.
    pub(super) urls_from: usize,
}

impl<'l, 'a> Line<'l, 'a> {
    pub(super) fn new(
        literals: &'l mut Literals<'a>,
        range: Range<usize>,
        open_emphasis: OpenEmphasis,
        is_row: bool,
    ) -> Self {
        Self {
            start: range.start,
            text: &literals.source[range],
            literals,
            is_row,
            open_emphasis,
            brackets: Vec::new(),
            last_backticks: None,
            backslashes: (0, false),
            urls_from: 0,
        }
    }

    pub(super) fn hide(&mut self, range: Range<usize>) {
        self.literals.hide(self.start + range.start..self.start + range.end);
    }

    pub(super) fn span(&mut self, range: Range<usize>, kind: Kind) -> usize {
        self.literals.span(self.start + range.start..self.start + range.end, kind);
        range.end
    }

    /// The end of the run of equal signs that starts at `at`.
    pub(super) fn run_end(&self, at: usize) -> usize {
        let bytes = &self.text.as_bytes()[at..];
        at + bytes.iter().take_while(|&&byte| byte == bytes[0]).count()
    }

    /// The character before a position. The start of the line counts as a space.
    pub(super) fn before(&self, at: usize) -> char {
        self.text[..at].chars().next_back().unwrap_or(' ')
    }

    pub(super) fn after(&self, at: usize) -> char {
        self.text[at..].chars().next().unwrap_or(' ')
    }
}
