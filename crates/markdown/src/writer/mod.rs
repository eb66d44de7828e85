//! Turns the parser's events into runs of HTML.

mod cuts;
mod mended;
mod tags;
mod text;

use std::{borrow::Cow, ops::Range};

use memchr::memchr;
use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag};

use crate::{
    code::Code,
    direction::{self, is_right_to_left},
    element::{Element, Seams},
    escape::escape,
    lines::{line_start, lines_with_ends},
    literal::Literals,
    open_end::OpenEnd,
    resume::Resume,
    run::Run,
};

const RUN_LINES: usize = 100;
/// A view redraws a growing run whole, and coloured code has a dozen spans to the line.
const CODE_RUN_LINES: usize = 25;
/// Long lines make for shorter runs.
const RUN_BYTES: usize = 16 * 1024;
const MAX_DEPTH: usize = 32;
/// How much is shown in place of a link's missing text. A longer destination is an embedded image.
const LONGEST_DESTINATION: usize = 500;
/// Formulas and footnotes are found by `literal`.
pub(crate) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

fn run_lines(element: &Element) -> usize {
    match element {
        // A view can hide a diagram's source only if it is one block.
        Element::Code { language, .. } if language != "mermaid" => CODE_RUN_LINES,
        _ => RUN_LINES,
    }
}

pub(crate) struct Written {
    pub(crate) runs: Vec<Run>,
    /// A later place to resume at, if one has settled.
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
        mended::write(&source, &literals.insertions, start)
    }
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

struct Writer<'a> {
    source: &'a str,
    literals: &'a Literals<'a>,
    /// Spares most texts the search for each block's direction.
    has_right_to_left: bool,
    start: &'a Resume,
    /// Still reading the made-up lines of `start`.
    in_context: bool,
    runs: Vec<Run>,
    run: Run,
    /// Where the first line of `run` starts in the source.
    run_start: usize,
    open: Vec<Frame>,
    /// Counts code lines, rows, items and line breaks.
    lines: usize,
    /// How much text the current line has in this run.
    line_bytes: usize,
    column: usize,
    resume: Option<Resume>,
    open_end: Option<OpenEnd>,
}

/// An open element.
struct Frame {
    element: Element,
    continued: bool,
    /// Where its opening tag is in the run's HTML.
    tag: Range<usize>,
    /// Where it, or for a list its latest item, begins in the source.
    offset: usize,
    /// The line count and the source offset at which its part of this run began.
    since: (usize, usize),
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

    /// After the text at `range`, which only spaces follow.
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

    fn open(&mut self, element: Element, offset: usize, continued: bool) {
        let Run { html, codes } = &mut self.run;
        let tag_start = html.len();
        element.open(html, Seams { continued, continues: false });
        if let Element::Code { language, .. } = &element {
            codes.push(Code::new(html.len(), language.clone(), continued));
        }
        let since = (self.lines, if continued { self.run_start } else { offset });
        self.open.push(Frame { element, continued, tag: tag_start..html.len(), offset, since });
    }

    fn close(&mut self) {
        let Some(frame) = self.open.pop() else { return };
        // An image without a description would leave nothing to see or click.
        if let Element::Link { destination, .. } = &frame.element
            && self.run.html.len() == frame.tag.end
        {
            let shown = destination.floor_char_boundary(LONGEST_DESTINATION);
            escape(&mut self.run.html, &destination[..shown]);
            self.run.html.push_str(if shown < destination.len() { "…" } else { "" });
        }
        if self.has_right_to_left && frame.element.has_direction() {
            direction::mark(&mut self.run, frame.tag.start);
        }
        frame.element.close(&mut self.run.html);
    }

    fn is_in_code(&self) -> bool {
        matches!(self.open.last(), Some(Frame { element: Element::Code { .. }, .. }))
    }

    fn is_in_table(&self) -> bool {
        self.open.iter().take(MAX_DEPTH + 1).any(|it| matches!(it.element, Element::Table { .. }))
    }

    fn is_in_link(&self) -> bool {
        self.open.iter().take(MAX_DEPTH).any(|it| matches!(it.element, Element::Link { .. }))
    }
}

fn is_line_break(tag: &str) -> bool {
    tag.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br")
}
