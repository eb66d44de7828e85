//! Turns the parser's events into runs of HTML.

mod tags;

use std::{mem, ops::Range};

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{
    code::Code,
    element::{Element, Seams},
    escape::escape,
    open_end::OpenEnd,
    resume::{self, Resume},
    run::Run,
};

const RUN_LINES: usize = 100;
/// A view redraws a growing run whole, and coloured code has a dozen spans to the line.
const CODE_RUN_LINES: usize = 25;
/// Long lines make for shorter runs.
const RUN_BYTES: usize = 16 * 1024;
const USUAL_HTML: usize = 512;
const MAX_DEPTH: usize = 32;

fn run_lines(element: &Element) -> usize {
    match element {
        // A view can hide a diagram's source only if it is one block.
        Element::Code { language } if language != "mermaid" => CODE_RUN_LINES,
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
    let source = [&start.context, &text[start.offset..]].concat();
    let mut writer = Writer {
        source: &source,
        start,
        in_context: !start.context.is_empty(),
        runs: Vec::new(),
        run: Run::default(),
        run_start: start.context.len(),
        open: Vec::new(),
        lines: 0,
        column: 0,
        resume: None,
        open_end: None,
    };
    // Without footnotes, `[^1]: Word` would be a link definition, and so be hidden.
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_OLD_FOOTNOTES
        | Options::ENABLE_GFM;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        let ends_source =
            matches!(event, Event::Text(_)) && source[range.end..].bytes().all(|it| it == b' ');
        writer.event(event, range.clone());
        if ends_source {
            writer.open_end = writer.open_end(range);
        }
    }
    writer.end_run();
    Written { runs: writer.runs, resume: writer.resume, open_end: writer.open_end }
}

struct Writer<'a> {
    source: &'a str,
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
        let html = &mut self.run.html;
        match event {
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.open(Element::Plain { name: "div", class: "footnote" }, range.start, false);
                escape(&mut self.run.html, &format!("[^{label}]:"));
            }
            Event::FootnoteReference(_) => escape(html, &self.source[range]),
            Event::Start(tag) => {
                let element = self.element(tag, &range);
                self.open(element, range.start, false);
            }
            Event::End(_) => self.close(),
            Event::Text(text)
                if matches!(
                    self.open.last(),
                    Some(Frame { element: Element::Code { .. }, .. })
                ) =>
            {
                self.code(&text, &range);
            }
            Event::Code(text) => {
                html.push_str("<code>");
                escape(html, &text);
                html.push_str("</code>");
            }
            Event::Html(line) => {
                escape(html, line.trim_end_matches(['\n', '\r']));
                html.push_str(if line.ends_with('\n') { "<br>" } else { "" });
            }
            Event::Text(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => escape(html, &text),
            Event::SoftBreak | Event::HardBreak => {
                html.push_str(if event == Event::HardBreak { "<br>" } else { "\n" });
                self.lines += 1;
            }
            Event::Rule => html.push_str("<hr>"),
            Event::TaskListMarker(false) => html.push_str("<input type=\"checkbox\" disabled>"),
            Event::TaskListMarker(true) => {
                html.push_str("<input type=\"checkbox\" disabled checked>")
            }
        }
    }

    /// After the text at `range`, which only spaces follow.
    fn open_end(&self, range: Range<usize>) -> Option<OpenEnd> {
        let frame = self.open.last().filter(|_| !self.in_context)?;
        let block = &self.source[frame.offset..];
        match frame.element {
            Element::Plain { name: "p", .. } | Element::Item => {
                OpenEnd::after_words(block, &self.source[range], self.run.html.len())
            }
            Element::Code { .. } => {
                let line = &self.source[resume::line_start(self.source, frame.offset)..];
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
        for line in text.split_inclusive('\n') {
            if self.run.codes.last().is_some_and(Code::is_at_line_start) {
                // Expanded tabs make the text longer than its source.
                self.begin_line(offset.min(range.end));
            }
            if let Some(code) = self.run.codes.last_mut() {
                code.extend(line);
            }
            offset += line.len();
        }
    }

    fn open(&mut self, element: Element, offset: usize, continued: bool) {
        let Run { html, codes } = &mut self.run;
        let tag_start = html.len();
        element.open(html, Seams { continued, continues: false });
        if let Element::Code { language } = &element {
            codes.push(Code::new(html.len(), language.clone(), continued));
        }
        let since = (self.lines, if continued { self.run_start } else { offset });
        self.open.push(Frame { element, continued, tag: tag_start..html.len(), offset, since });
    }

    fn close(&mut self) {
        let Some(frame) = self.open.pop() else { return };
        let html = &mut self.run.html;
        match &frame.element {
            Element::RawHtml => html.truncate(html.trim_end_matches("<br>").len()),
            // An image without a description would leave nothing to see or click.
            Element::Link { destination, .. } if html.len() == frame.tag.end => {
                escape(html, destination);
            }
            _ => {}
        }
        frame.element.close(html);
    }

    fn begin_block(&mut self, offset: usize, is_table: bool) {
        self.end_run();
        self.run.html.reserve(USUAL_HTML);
        let start = resume::line_start(self.source, offset);
        // A table is not certain until the line under its header is.
        let settled = resume::stands_apart(self.source, start)
            || resume::has_whole_lines(self.source, start, if is_table { 2 } else { 1 });
        self.begin_run(start, settled);
    }

    /// Comes before each item, row and line of code: the places where a run may be cut.
    fn begin_line(&mut self, offset: usize) {
        let Some(&Frame { ref element, since: (first_line, first_offset), .. }) = self.open.last()
        else {
            return;
        };
        let lines = self.lines - first_line;
        let due = if self.in_context {
            offset >= self.start.context.len()
        } else {
            lines >= run_lines(element)
                || (lines > 0 && offset.saturating_sub(first_offset) >= RUN_BYTES)
        };
        if due && self.open.len() <= MAX_DEPTH {
            self.cut(resume::line_start(self.source, offset));
        }
        self.lines += 1;
    }

    /// Closes all open elements, and opens them again in a new run.
    fn cut(&mut self, start: usize) {
        for (outward, frame) in self.open.iter_mut().rev().enumerate() {
            let mut tag = String::new();
            frame.element.open(&mut tag, Seams { continued: frame.continued, continues: true });
            self.run.replace_tag(frame.tag.clone(), &tag);
            frame.element.close(&mut self.run.html);
            if let Element::List { start, items } = &mut frame.element {
                // An outer list is cut within an item, which keeps its number.
                let unfinished = u64::from(outward > 0);
                *start = start.map(|start| start + *items - unfinished);
                *items = unfinished;
            }
        }
        self.end_run();

        if self.in_context && self.open.len() == self.start.elements.len() {
            for (frame, element) in self.open.iter_mut().zip(&self.start.elements) {
                if mem::discriminant(&frame.element) == mem::discriminant(element) {
                    frame.element = element.clone();
                }
            }
        }
        self.begin_run(start, resume::has_whole_lines(self.source, start, 1));
        for frame in mem::take(&mut self.open) {
            self.open(frame.element, frame.offset, true);
        }
    }

    fn begin_run(&mut self, start: usize, settled: bool) {
        let context = self.start.context.len();
        if self.in_context && start >= context {
            self.in_context = false;
            self.runs.clear();
        }
        if settled && start > self.run_start {
            self.resume = Some(Resume {
                run: self.start.run + self.runs.len(),
                offset: self.start.offset + start - context,
                context: resume::context(
                    self.source,
                    self.open.iter().map(|frame| (&frame.element, frame.offset)),
                ),
                elements: self.open.iter().map(|frame| frame.element.clone()).collect(),
            });
        }
        self.run_start = start.max(context);
    }

    fn end_run(&mut self) {
        if !self.run.html.is_empty() {
            self.runs.push(mem::take(&mut self.run));
        }
    }
}
