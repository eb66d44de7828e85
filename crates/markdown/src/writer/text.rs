//! Writes prose, with the formulas, addresses and footnote marks in it.

use std::ops::Range;

use super::state::Writer;
use crate::{
    element::Element,
    escape::{attribute, escape},
    literal::{Kind, Span},
};

/// Typesetting a longer formula would stall the window, so it stays text.
const MAX_FORMULA_BYTES: usize = 8 * 1024;
const MAX_TOOLTIP_BYTES: usize = 300;

impl Writer<'_> {
    /// `text` is what the parser made of `range`.
    pub(super) fn text(&mut self, text: &str, range: Range<usize>) {
        let spans = self.literals.spans_in(&range);
        if spans.is_empty() || text.len() != range.len() {
            return self.fill(&self.literals.restore(text, range));
        }
        let mut written = range.start;
        for span in spans {
            self.fill(&self.source[written..span.range.start]);
            self.span(span);
            written = span.range.end;
        }
        self.fill(&self.source[written..range.end]);
    }

    fn span(&mut self, Span { range, kind }: &Span) {
        let source = &self.source[range.clone()];
        let label =
            source.trim_start_matches(['[', '^']).trim_end_matches(':').trim_end_matches(']');
        match kind {
            Kind::Math(source) if source.len() <= MAX_FORMULA_BYTES => self.formula(source),
            Kind::Math(lines) | Kind::Verbatim(lines) => {
                for (index, line) in lines.split('\n').enumerate() {
                    self.run.html.push_str(if index > 0 { "<br>" } else { "" });
                    self.fill(line);
                }
            }
            Kind::Url if !self.is_in_link() => {
                let scheme = if source.starts_with(['w', 'W']) { "https://" } else { "" };
                let destination = [scheme, source].concat();
                self.open(Element::Link { destination, title: String::new() }, range.start, false);
                self.fill(source);
                self.close();
            }
            Kind::Url => self.fill(source),
            Kind::FootnoteLabel => self.footnote_mark(label, ""),
            // Without a note, `[^a-z]` is more likely a pattern.
            Kind::FootnoteReference => match self.literals.footnotes.get(label) {
                Some(note) => {
                    self.footnote_mark(label, &note[..note.floor_char_boundary(MAX_TOOLTIP_BYTES)])
                }
                None => self.fill(source),
            },
        }
    }

    fn formula(&mut self, source: &str) {
        let (class, delimiter) = match source.as_bytes() {
            [b'$', b'$', ..] | [b'\\', b'[', ..] => ("math display", 2),
            [b'$', ..] => ("math", 1),
            [b'\\', b'(', ..] => ("math", 2),
            _ => ("math display", 0),
        };
        let html = &mut self.run.html;
        html.push_str("<span");
        attribute(html, "class", class);
        attribute(html, "data-tex", source[delimiter..source.len() - delimiter].trim_ascii_start());
        html.push('>');
        escape(html, source);
        html.push_str("</span>");
        self.line_bytes += source.len();
    }

    fn footnote_mark(&mut self, label: &str, note: &str) {
        let html = &mut self.run.html;
        html.push_str("<sup");
        attribute(html, "title", note);
        html.push('>');
        escape(html, label);
        html.push_str("</sup>");
    }
}
