//! Turns the parser's events into runs of HTML.

mod cuts;
mod state;
mod tags;
mod text;

use std::{borrow::Cow, ops::Range};

use memchr::memchr;
use pulldown_cmark::{BrokenLink, Event, Parser, Tag};
use state::{RUN_BYTES, Writer, run_lines};

use crate::{
    code::Code,
    direction::is_right_to_left,
    element::Element,
    lines::{line_start, lines_with_ends},
    literal::Literals,
    open_end::OpenEnd,
    parser::OPTIONS,
    resume::Resume,
    run::Run,
};

pub(crate) struct Written {
    pub(crate) runs: Vec<Run>,
    /// A later place to resume at, if there is one that more text cannot change.
    pub(crate) resume: Option<Resume>,
    pub(crate) open_end: Option<OpenEnd>,
}

/// Renders `text` from `start` on.
pub(crate) fn write(text: &str, start: &Resume) -> Written {
    let source = with_line_feeds(match &text[start.offset..] {
        tail if start.context.is_empty() => tail.into(),
        tail => [&start.context, tail].concat().into(),
    });
    let literals = Literals::find(&source);
    if literals.insertions.is_empty() {
        write_source(&source, &literals, start)
    } else {
        write_repaired(&source, &literals.insertions, start)
    }
}

/// Renders a text whose fences or bullets are out of place, from a copy that has the missing white
/// space. Each of `insertions` is an offset in `source`, and what belongs there.
fn write_repaired(source: &str, insertions: &[(usize, String)], start: &Resume) -> Written {
    let (mut repaired, mut copied) = (String::new(), 0);
    for (offset, space) in insertions {
        repaired.extend([&source[copied..*offset], space]);
        copied = *offset;
    }
    let (last_change, added) = (repaired.len(), repaired.len() - copied);
    repaired.push_str(&source[copied..]);

    let Written { runs, resume, .. } = write_source(&repaired, &Literals::find(&repaired), start);
    // Only a top-level block after the last change starts the same in the text as in the copy.
    let resume = resume.filter(|it| {
        it.context.is_empty() && it.offset - start.offset + start.context.len() > last_change
    });
    let resume = resume.map(|it| Resume { offset: it.offset - added, ..it });
    Written { runs, resume, open_end: None }
}

fn write_source(source: &str, literals: &Literals<'_>, start: &Resume) -> Written {
    let mut writer = Writer {
        source,
        literals,
        has_right_to_left: !source.is_ascii() && source.contains(is_right_to_left),
        start,
        in_context: !start.context.is_empty(),
        runs: Vec::new(),
        run: Run::default(),
        run_start: start.context.len(),
        open: Vec::new(),
        lines: 0,
        line_bytes: 0,
        column: 0,
        resume: None,
        open_end: None,
    };
    // A definition that follows one that is shown is text to the parser.
    let define = |link: BrokenLink<'_>| {
        let (destination, title) = literals.definitions.get(&*link.reference)?;
        Some((destination.as_str().into(), title.as_str().into()))
    };
    let parser = Parser::new_with_broken_link_callback(literals.masked(), OPTIONS, Some(define));
    for (event, range) in parser.into_offset_iter() {
        let ends_source = matches!(event, Event::Text(_))
            && source.as_bytes()[range.end..].iter().all(|&it| it == b' ');
        writer.event(event, range.clone());
        if ends_source {
            writer.open_end = writer.open_end(range);
        }
    }
    writer.end_run();
    Written { runs: writer.runs, resume: writer.resume, open_end: writer.open_end }
}

/// The parser takes a lone carriage return for a line end in prose, but not in code.
fn with_line_feeds(source: Cow<'_, str>) -> Cow<'_, str> {
    if memchr(b'\r', source.as_bytes()).is_none() {
        return source;
    }
    let parts = source.split("\r\n").map(|part| part.replace('\r', "\n"));
    parts.collect::<Vec<_>>().join("\r\n").into()
}

impl Writer<'_> {
    fn event(&mut self, event: Event<'_>, range: Range<usize>) {
        if self.open.is_empty() {
            self.begin_block(range.start, matches!(event, Event::Start(Tag::Table(_))));
        }
        match event {
            Event::Start(tag) => {
                let element = self.element(tag, &range);
                self.open(element, range.start, false);
            }
            Event::End(_) => self.close(),
            Event::Text(text) if self.is_in_code() => {
                self.code(&self.literals.restore(&text, range.clone()), &range);
            }
            Event::Code(text) => {
                self.open(Element::named("code"), range.start, false);
                self.fill(&self.literals.restore(&text, range));
                self.close();
            }
            Event::InlineHtml(tag) if is_line_break(&tag) && self.is_in_table() => {
                self.run.html.push_str("<br>")
            }
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text)
            | Event::FootnoteReference(text) => self.text(&text, range),
            Event::SoftBreak | Event::HardBreak => self.line_break(range.end),
            Event::Rule => self.run.html.push_str("<hr>"),
            Event::TaskListMarker(false) => {
                self.run.html.push_str("<input type=\"checkbox\" disabled>")
            }
            Event::TaskListMarker(true) => {
                self.run.html.push_str("<input type=\"checkbox\" disabled checked>")
            }
        }
    }

    /// The open end after the text at `range`, which only spaces follow.
    fn open_end(&self, range: Range<usize>) -> Option<OpenEnd> {
        let frame = self.open.last().filter(|_| !self.in_context && !self.has_right_to_left)?;
        let block = &self.source[frame.offset..];
        match frame.element {
            Element::Plain { name: "p", .. } | Element::Item { .. } => {
                let last_span = self.literals.spans_in(&range).last();
                if last_span.is_some_and(|span| span.range.end == range.end) {
                    return None;
                }
                let bytes =
                    RUN_BYTES.saturating_sub(self.line_bytes + self.source.len() - range.end);
                OpenEnd::after_words(block, &self.source[range], self.run.html.len(), bytes)
            }
            Element::Code { .. } => {
                let line = &self.source[line_start(self.source, frame.offset)..];
                let is_fenced = line.starts_with(['`', '~']) && range.end == self.source.len();
                is_fenced.then(|| OpenEnd::Code {
                    lines: run_lines(&frame.element).saturating_sub(self.lines - frame.since.0),
                    bytes: RUN_BYTES.saturating_sub(range.end - frame.since.1),
                })
            }
            _ => None,
        }
    }

    fn code(&mut self, text: &str, range: &Range<usize>) {
        let mut offset = range.start;
        for line in lines_with_ends(text) {
            if self.run.codes.last().is_some_and(Code::is_at_line_start) {
                // Expanded tabs make the text longer than its source.
                self.begin_line(offset.min(range.end));
            }
            self.fill(line);
            offset += line.len();
        }
    }
}

fn is_line_break(tag: &str) -> bool {
    tag.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br")
}
