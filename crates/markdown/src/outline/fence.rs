//! Where a fenced code block ends.
//!
//! Models put labelled blocks inside a `markdown` block without lengthening its fence. By CommonMark
//! the first inner block's end would end the outer one, and turn the rest of the reply inside out.

use super::containers::unindented;

#[derive(Clone, Copy)]
pub(super) struct Fence {
    mark: char,
    length: usize,
    /// How many inner blocks are open.
    inner: usize,
    /// Whether the innermost open block holds Markdown.
    holds_markdown: bool,
    /// Whether it is labelled with a language in which a fence is not ordinary content, and has opened no long string.
    pub(super) holds_program: bool,
    pub(super) is_labelled: bool,
    /// Where its marks start in their line.
    pub(super) column: usize,
    pub(super) margin: Margin,
}

/// Where the code of a block in a list starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Margin {
    /// The block has no code yet.
    Unknown,
    Item,
    Page,
}

impl Fence {
    pub(super) fn open(text: &str) -> Option<Self> {
        let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = text.trim_start_matches(mark);
        let length = text.len() - info.len();
        let language = crate::element::language(info.trim_start());
        let holds_markdown = matches!(language.as_str(), "markdown" | "md" | "mdx");
        let holds_program = !holds_markdown
            && !matches!(language.as_str(), "" | "text" | "txt" | "plaintext" | "diff");
        let fence = Self {
            mark,
            length,
            inner: 0,
            holds_markdown,
            holds_program,
            is_labelled: !language.is_empty(),
            column: 0,
            margin: Margin::Unknown,
        };
        (length >= 3 && !(mark == '`' && info.contains('`'))).then_some(fence)
    }

    pub(super) fn is_in_inner_block(self) -> bool {
        self.inner > 0
    }

    pub(super) fn is_closed_by(self, text: &str) -> bool {
        text.len() >= self.length && text.chars().all(|other| other == self.mark)
    }

    /// The fence after one more line, unless that closes it.
    pub(super) fn after(self, line: &str) -> Option<Self> {
        let closes = |text: &str| self.is_closed_by(text);
        if self.inner == 0 && unindented(line).is_some_and(closes) {
            return None;
        }
        if self.inner > 0 && closes(line.trim_start_matches(' ')) {
            return Some(Self { inner: self.inner - 1, holds_markdown: true, ..self });
        }
        if !self.holds_markdown {
            return Some(self);
        }
        let text = line.trim_start_matches(|it: char| it.is_ascii_digit() || " -+*.)".contains(it));
        Some(match Self::open(text).filter(|it| it.mark == self.mark && it.length >= self.length) {
            Some(Self { holds_markdown, length, .. }) if text.len() > length => {
                Self { inner: self.inner + 1, holds_markdown, ..self }
            }
            _ => self,
        })
    }
}
