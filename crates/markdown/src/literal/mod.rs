//! Finds what a model means literally, though CommonMark would read it as markup and drop it.
//!
//! The parser is given a copy of the text with a stand-in for each such byte. The copy has the same
//! offsets, so the writer can put the real bytes back.

mod definitions;
mod emphasis;
mod inline;
mod links;
mod math;
mod rows;

use std::{borrow::Cow, collections::HashMap, ops::Range};

pub(crate) use definitions::Definitions;
use emphasis::OpenStars;
use inline::Line;

use crate::{
    lines::lines_with_ends,
    outline::{
        Outline, Role, Slip, delimiter_columns,
        formula::{Formula, environment_end},
    },
};

/// Punctuation, like most of what it replaces, that means nothing to the parser.
const STAND_IN: u8 = b'%';

/// The starts and ends of the HTML whose content is not prose.
const RAW_HTML: [(&str, &str); 4] =
    [("<script", "</script"), ("<style", "</style"), ("<pre>", "</pre"), ("<!--", "-->")];

/// A text with its literal parts found.
pub(crate) struct Literals<'a> {
    source: &'a str,
    /// What the parser reads. It borrows the source until something is hidden.
    masked: Cow<'a, [u8]>,
    /// In the order of the text.
    spans: Vec<Span>,
    /// The starts of the lines that can only be read together with earlier lines of their code block.
    inner_code: Vec<usize>,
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
    Address,
    FootnoteLabel,
    FootnoteReference,
}

/// A line, without the marks of its containers.
struct Content {
    role: Role,
    range: Range<usize>,
    leaves_formula_open: bool,
}

impl<'a> Literals<'a> {
    pub(crate) fn find(source: &'a str) -> Self {
        let mut literals = Self {
            source,
            masked: source.as_bytes().into(),
            spans: Vec::new(),
            inner_code: Vec::new(),
            footnotes: HashMap::new(),
            definitions: Definitions::new(),
            insertions: Vec::new(),
        };
        let lines = literals.outline();
        let (mut paragraph, mut columns) = (Paragraph::default(), 1);
        for (index, line) in lines.iter().enumerate() {
            let following = &lines[index + 1..];
            match (line.role, following.first().map(|next| next.role)) {
                (Role::Row, _) => literals.row(line.range.clone(), columns),
                (_, Some(Role::Delimiter(typed))) => {
                    columns = literals.header(line.range.clone(), following[0].range.clone(), typed)
                }
                (Role::Opening, _) => {
                    paragraph = Paragraph::default();
                    literals.prose(line, following, &mut paragraph);
                }
                (Role::Continuation, _) => literals.prose(line, following, &mut paragraph),
                _ => {}
            }
        }
        let may_define = |line: &&Content| {
            let text = &source[line.range.clone()];
            matches!(line.role, Role::Opening | Role::Continuation)
                && text.starts_with('[')
                && !text.starts_with("[^")
                && text.contains("]:")
        };
        literals.show_unused_definitions(lines.iter().filter(may_define).map(|it| it.range.start));
        literals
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
        let real = masked.iter().zip(source).filter(|(masked, _)| **masked == STAND_IN);
        let mut bytes = text.as_bytes().to_vec();
        let stand_ins = bytes.iter_mut().filter(|byte| **byte == STAND_IN);
        stand_ins.rev().zip(real.rev()).for_each(|(byte, (_, real))| *byte = *real);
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

    fn outline(&mut self) -> Vec<Content> {
        let (source, mut outline, mut lines, mut start) =
            (self.source, Outline::default(), Vec::new(), 0);
        for whole in lines_with_ends(source) {
            let line = whole.trim_end_matches(['\n', '\r']);
            let (role, text) = outline.read_line(line);
            let end = start + line.trim_end_matches([' ', '\t']).len();
            let range = end - text.len()..end;
            if let Some(Slip { indent, shift, fence, needs_line_end }) = outline.slip.take()
                && (!needs_line_end || whole.ends_with('\n'))
            {
                let typed = line.len() - line.trim_start_matches([' ', '\t']).len();
                self.insertions.push((start, " ".repeat(indent)));
                self.insertions.push((start + typed, " ".repeat(shift)));
                self.insertions.extend(fence.map(|(length, gap)| (end - length, gap)));
            }
            match role {
                Role::InnerCode => {
                    self.inner_code.push(start);
                    self.hide_any(range.clone(), |byte| matches!(byte, b'`' | b'~' | b'>'));
                }
                // The parser would not take a fence that a tab follows for the end of its block.
                Role::Other if text.len() >= 3 && text.bytes().all(|it| b"`~".contains(&it)) => {
                    self.masked.to_mut()[end..start + line.len()].fill(b' ')
                }
                _ => {}
            }
            lines.push(Content { role, range, leaves_formula_open: outline.is_in_formula() });
            start += whole.len();
        }
        lines
    }

    fn prose(&mut self, line: &Content, following: &[Content], paragraph: &mut Paragraph) {
        let (mut range, text) = (line.range.clone(), &self.source[line.range.clone()]);
        let is_html = self.keep_from_opening_a_block(range.clone());
        let is_tags = is_html && (text.ends_with('>') || text.starts_with("<!"));
        paragraph.is_html = is_tags || paragraph.html_end.is_some();
        if paragraph.is_html {
            let opened = RAW_HTML.iter().find(|(start, _)| text.starts_with(start));
            paragraph.html_end =
                paragraph.html_end.or(opened.map(|it| it.1)).filter(|end| !text.contains(end));
        }

        if let Some((label, note)) = text.strip_prefix("[^").and_then(|it| it.split_once("]:"))
            && inline::is_footnote_label(label)
        {
            self.footnotes.entry(label).or_insert(note.trim());
            range.start = range.end - note.len();
            self.span(line.range.start..range.start, Kind::FootnoteLabel);
        }

        let rest = following.iter().take_while(|it| it.role == Role::Formula).count();
        let has_formula = line.leaves_formula_open && rest > 0;
        match has_formula.then(|| Formula::open(text)).flatten() {
            Some((start, formula)) => {
                let start = (line.range.start + start).max(range.start);
                self.words(range.start..start, paragraph);
                let after = self.formula(start..range.end, &following[..rest], formula);
                self.words(after, paragraph);
            }
            None => {
                if text.starts_with("\\begin{")
                    && let Some(end) = environment_end(text)
                {
                    self.span(range.start..range.start + end, Kind::Math(text[..end].into()));
                    range.start += end;
                }
                self.words(range, paragraph);
            }
        }
    }

    /// The outline has found that this line opens nothing, so the parser must not find otherwise.
    /// Says whether the line starts with HTML.
    fn keep_from_opening_a_block(&mut self, range: Range<usize>) -> bool {
        let text = &self.source[range.clone()];
        let is_html = starts_with_html(text);
        if is_html || text.starts_with('>') || delimiter_columns(text).is_some() {
            self.hide(range.start..range.start + 1);
        }
        is_html
    }

    fn words(&mut self, range: Range<usize>, paragraph: &mut Paragraph) {
        if paragraph.is_html {
            self.hide_any(range, |byte| byte.is_ascii_punctuation());
        } else {
            paragraph.open_stars = Line::new(self, range, paragraph.open_stars, false).read();
        }
    }

    /// Hides a formula with its line ends, and gives what follows it in its last line.
    fn formula(&mut self, first: Range<usize>, rest: &[Content], formula: Formula) -> Range<usize> {
        let mut lines = vec![first.clone()];
        lines.extend(rest.iter().map(|line| line.range.clone()));
        while lines.pop_if(|line| line.start == line.end).is_some() {}
        let is_closed = rest.last().is_some_and(|last| !last.leaves_formula_open);
        let Some(last) = lines.last_mut() else { return first };
        let line_end = last.end;
        if is_closed {
            last.end = last.start + formula.end_in(&self.source[last.clone()]);
        }
        let end = last.end;
        let text = lines.into_iter().map(|line| &self.source[line]).collect::<Vec<_>>().join("\n");
        self.span(
            first.start..end,
            if is_closed { Kind::Math(text) } else { Kind::Verbatim(text) },
        );
        end..line_end
    }

    fn hide(&mut self, range: Range<usize>) {
        self.masked.to_mut()[range].fill(STAND_IN);
    }

    fn hide_any(&mut self, range: Range<usize>, is_hidden: impl Fn(u8) -> bool) {
        self.masked.to_mut()[range]
            .iter_mut()
            .filter(|it| is_hidden(**it))
            .for_each(|it| *it = STAND_IN);
    }

    fn span(&mut self, range: Range<usize>, kind: Kind) {
        self.hide(range.clone());
        self.spans.push(Span { range, kind });
    }
}

/// What the earlier lines of a paragraph mean for the next.
#[derive(Default)]
struct Paragraph {
    open_stars: OpenStars,
    /// The current line is HTML, which is shown as it was typed.
    is_html: bool,
    /// What ends the script or the like that is open.
    html_end: Option<&'static str>,
}

/// The parser's HTML blocks would swallow the fences in them, which the outline counts.
fn starts_with_html(text: &str) -> bool {
    let Some(name) = text.strip_prefix('<') else { return false };
    let after = name.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '-');
    name.starts_with(['!', '?', '/'])
        || (name.starts_with(|first: char| first.is_ascii_alphabetic())
            && (after.is_empty() || after.starts_with([' ', '\t', '\x0b', '\x0c', '>', '/'])))
}
