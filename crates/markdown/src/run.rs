//! A run is the HTML of one [`Block`]: a top-level Markdown block, or a part of a long one. Its
//! code is kept apart, to be coloured later.

use std::ops::Range;

use model::Block;

use crate::code::Code;

#[derive(Default)]
pub(crate) struct Run {
    pub(crate) html: String,
    pub(crate) codes: Vec<Code>,
}

impl Run {
    pub(crate) fn block(&self) -> Block {
        let code: usize = self.codes.iter().map(|code| code.text.len()).sum();
        let mut html = String::with_capacity(self.html.len() + 2 * code);
        let mut copied = 0;
        for code in &self.codes {
            html.push_str(&self.html[copied..code.position]);
            code.write(&mut html);
            copied = code.position;
        }
        html.push_str(&self.html[copied..]);
        Block { html, needs_highlight: self.needs_highlight() }
    }

    pub(crate) fn needs_highlight(&self) -> bool {
        self.codes.iter().any(Code::needs_highlight)
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let mut pairs = self.codes.iter().zip(&other.codes);
        self.html == other.html
            && pairs.all(|(one, other)| one.text == other.text && one.shown == other.shown)
    }

    /// Swaps an opening tag for one that is at least as long.
    pub(crate) fn replace_tag(&mut self, old: Range<usize>, new: &str) {
        for code in self.codes.iter_mut().filter(|code| code.position >= old.end) {
            code.position = code.position + new.len() - old.len();
        }
        self.html.replace_range(old, new);
    }
}
