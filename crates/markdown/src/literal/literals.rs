//! A text together with the masked copy that the parser reads.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use crate::outline::delimiter_columns;

/// Takes the place of a hidden byte. Like most of those it is punctuation, but it means nothing to
/// the parser.
const MASK: u8 = b'%';

/// A text with its literal parts found.
pub(crate) struct Literals<'a> {
    pub(super) source: &'a str,
    /// What the parser reads. It borrows the source until something is hidden.
    pub(super) masked: Cow<'a, [u8]>,
    /// In the order of the text.
    spans: Vec<Span>,
    /// The starts of the lines that can only be read together with earlier lines of their code block.
    pub(super) inner_code: Vec<usize>,
    /// The first line of each footnote, by its label.
    pub(crate) footnotes: HashMap<&'a str, &'a str>,
    pub(crate) definitions: Definitions,
    /// The white space that misplaced fences and bullets lack, each with its offset, in the order of the text.
    pub(crate) insertions: Vec<(usize, String)>,
}

/// A stretch that is hidden from the parser altogether, and written by Frond's own rules.
pub(crate) struct Span {
    pub(crate) range: Range<usize>,
    pub(crate) kind: Kind,
}

pub(crate) enum Kind {
    /// TeX with its delimiters, and without the marks of the quotes that it is in.
    Math(String),
    /// The lines of a formula that has no end, or none yet.
    Verbatim(String),
    Url,
    FootnoteLabel,
    FootnoteReference,
}

/// The destination and title of each label, as the links spell it.
pub(crate) type Definitions = HashMap<String, (String, String)>;

impl<'a> Literals<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            masked: source.as_bytes().into(),
            spans: Vec::new(),
            inner_code: Vec::new(),
            footnotes: HashMap::new(),
            definitions: Definitions::new(),
            insertions: Vec::new(),
        }
    }

    pub(crate) fn masked(&self) -> &str {
        match &self.masked {
            Cow::Borrowed(_) => self.source,
            // Only whole characters are hidden, so the copy is always valid.
            Cow::Owned(copy) => str::from_utf8(copy).unwrap_or(self.source),
        }
    }

    /// Puts the real bytes back into `text`, which the parser made from the end of `range`.
    pub(crate) fn restore<'t>(&self, text: &'t str, range: Range<usize>) -> Cow<'t, str> {
        let Cow::Owned(copy) = &self.masked else { return text.into() };
        let (masked, source) = (&copy[range.clone()], &self.source.as_bytes()[range]);
        if masked == source {
            return text.into();
        }
        let real = masked.iter().zip(source).filter(|(masked, _)| **masked == MASK);
        let mut bytes = text.as_bytes().to_vec();
        let masks = bytes.iter_mut().filter(|byte| **byte == MASK);
        masks.rev().zip(real.rev()).for_each(|(byte, (_, real))| *byte = *real);
        String::from_utf8(bytes).map_or(text.into(), Cow::Owned)
    }

    /// The spans that lie wholly within `range`.
    pub(crate) fn spans_in(&self, range: &Range<usize>) -> &[Span] {
        let spans = &self.spans[self.spans.partition_point(|it| it.range.start < range.start)..];
        &spans[..spans.partition_point(|it| it.range.end <= range.end)]
    }

    pub(crate) fn is_inner_code(&self, line_start: usize) -> bool {
        self.inner_code.binary_search(&line_start).is_ok()
    }

    /// The outline has found that this line opens nothing, so the parser must not find otherwise.
    /// Says whether the line starts with HTML.
    pub(super) fn keep_from_opening_a_block(&mut self, range: Range<usize>) -> bool {
        let text = &self.source[range.clone()];
        let is_html = starts_with_html(text);
        if is_html || text.starts_with('>') || delimiter_columns(text).is_some() {
            self.hide(range.start..range.start + 1);
        }
        is_html
    }

    pub(super) fn hide(&mut self, range: Range<usize>) {
        self.masked.to_mut()[range].fill(MASK);
    }

    pub(super) fn hide_any(&mut self, range: Range<usize>, is_hidden: impl Fn(u8) -> bool) {
        self.masked.to_mut()[range]
            .iter_mut()
            .filter(|it| is_hidden(**it))
            .for_each(|it| *it = MASK);
    }

    pub(super) fn span(&mut self, range: Range<usize>, kind: Kind) {
        self.hide(range.clone());
        self.spans.push(Span { range, kind });
    }
}

/// The parser's HTML blocks would swallow the fences in them, which the outline counts.
fn starts_with_html(text: &str) -> bool {
    let Some(name) = text.strip_prefix('<') else { return false };
    let after = name.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '-');
    name.starts_with(['!', '?', '/'])
        || (name.starts_with(|first: char| first.is_ascii_alphabetic())
            && (after.is_empty() || after.starts_with([' ', '\t', '\x0b', '\x0c', '>', '/'])))
}
