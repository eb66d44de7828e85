//! Finds what a model means literally, though CommonMark would read it as markup and drop it.
//!
//! The parser is given a copy of the text in which each such byte is masked. The copy has the same
//! offsets, so the writer can put the real bytes back.

mod definitions;
mod emphasis;
mod inline;
mod line;
mod links;
mod literals;
mod math;
mod rows;

use std::ops::Range;

use line::{Line, OpenEmphasis};
pub(crate) use literals::{Kind, Literals, Span};

use crate::{
    lines::lines_with_ends,
    outline::{
        Outline, Repair, Role,
        formula::{Formula, environment_end},
    },
};

/// The starts and ends of the HTML whose content is not prose.
const RAW_HTML: [(&str, &str); 4] =
    [("<script", "</script"), ("<style", "</style"), ("<pre>", "</pre"), ("<!--", "-->")];

/// A line, without the marks of its containers.
struct Content {
    role: Role,
    range: Range<usize>,
    leaves_formula_open: bool,
}

impl<'a> Literals<'a> {
    pub(crate) fn find(source: &'a str) -> Self {
        let mut literals = Self::new(source);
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

    fn outline(&mut self) -> Vec<Content> {
        let (source, mut outline, mut lines, mut start) =
            (self.source, Outline::default(), Vec::new(), 0);
        for whole in lines_with_ends(source) {
            let line = whole.trim_end_matches(['\n', '\r']);
            let (role, text) = outline.read_line(line);
            let end = start + line.trim_end_matches([' ', '\t']).len();
            let range = end - text.len()..end;
            if let Some(Repair { indent, shift, fence, needs_line_end }) = outline.repair.take()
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

    fn words(&mut self, range: Range<usize>, paragraph: &mut Paragraph) {
        if paragraph.is_html {
            self.hide_any(range, |byte| byte.is_ascii_punctuation());
        } else {
            paragraph.open_emphasis = Line::new(self, range, paragraph.open_emphasis, false).read();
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
}

/// What the earlier lines of a paragraph mean for the next.
#[derive(Default)]
struct Paragraph {
    open_emphasis: OpenEmphasis,
    /// The current line is HTML, which is shown as it was typed.
    is_html: bool,
    /// What ends the script or the like that is open.
    html_end: Option<&'static str>,
}
