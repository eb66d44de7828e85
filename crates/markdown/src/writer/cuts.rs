//! Where one run ends and the next begins, and at which of those places a stream can resume.

use std::mem;

use super::state::{Frame, MAX_DEPTH, RUN_BYTES, Writer, run_lines};
use crate::{
    direction,
    element::{Cuts, Element},
    escape::escape,
    lines::line_start,
    resume::{self, Resume},
    run::Run,
};

const TYPICAL_HTML_BYTES: usize = 512;
/// A view lays out a screenful of runs before it knows their heights, so the parts of a huge line are small.
const PART_BYTES: usize = 4 * 1024;

impl Writer<'_> {
    pub(super) fn begin_block(&mut self, offset: usize, is_table: bool) {
        self.end_run();
        self.run.html.reserve(TYPICAL_HTML_BYTES);
        let start = line_start(self.source, offset);
        // A table is not certain until the line under its header is.
        let is_final = resume::starts_new_block(self.source, start)
            || resume::has_whole_lines(self.source, start, if is_table { 2 } else { 1 });
        self.begin_run(start, is_final);
    }

    /// Comes before each item, row and line of code: the places where a run may be cut.
    pub(super) fn begin_line(&mut self, offset: usize) {
        if self.is_cut_due(offset) {
            let start = line_start(self.source, offset);
            let is_final = resume::has_whole_lines(self.source, start, 1);
            self.cut(start, is_final && !self.literals.is_inner_code(start));
        }
        (self.lines, self.line_bytes) = (self.lines + 1, 0);
    }

    /// Ends a line of prose. `offset` is in the next one.
    pub(super) fn line_break(&mut self, offset: usize) {
        let is_top_level = self.open.len() == 1;
        if (is_top_level || !self.in_context) && self.is_cut_due(offset) && !self.is_in_link() {
            let start = line_start(self.source, offset);
            // The line is not certain until the next cannot make it a table's header.
            self.cut(start, is_top_level && resume::has_whole_lines(self.source, start, 2));
        } else {
            self.run.html.push_str("<br>");
        }
        (self.lines, self.line_bytes) = (self.lines + 1, 0);
        // The parser drops the indentation that gives a traceback or a tree its shape.
        if let Some(Frame { element: Element::Plain { name: "p", .. }, .. }) = self.open.first() {
            let line = &self.source[line_start(self.source, offset)..];
            let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            if !matches!(indent, "" | " ") {
                self.fill(indent);
            }
        }
    }

    /// Adds text to the open element. A view is slow to lay out a huge line, so that is cut too.
    pub(super) fn fill(&mut self, mut text: &str) {
        let is_data = text.len() > RUN_BYTES
            && text.is_ascii()
            && text.matches(' ').count() < text.len() / 100;
        let is_cut = self.line_bytes + text.len() > RUN_BYTES
            && !(self.in_context || self.is_in_table() || self.is_in_link())
            && self.open.len() <= MAX_DEPTH;
        while is_cut && self.line_bytes + text.len() > PART_BYTES {
            let room = text.floor_char_boundary(PART_BYTES.saturating_sub(self.line_bytes));
            let (head, rest) = text.split_at(text[..room].rfind(' ').map_or(room, |it| it + 1));
            self.put(head, is_data);
            self.cut(self.run_start, false);
            text = rest;
        }
        self.put(text, is_data);
    }

    fn put(&mut self, text: &str, is_data: bool) {
        self.line_bytes += text.len();
        let is_code = self.is_in_code();
        let Run { html, codes } = &mut self.run;
        match codes.last_mut() {
            Some(code) if is_code => code.extend(text),
            _ if is_data => {
                html.push_str("<span class=\"data\">");
                escape(html, text);
                html.push_str("</span>");
            }
            _ => escape(html, text),
        }
    }

    /// Whether the run is long enough to be cut before the line that `offset` is in.
    fn is_cut_due(&self, offset: usize) -> bool {
        let Some(&Frame { ref element, since: (first_line, first_offset), .. }) = self.open.last()
        else {
            return false;
        };
        let lines = self.lines - first_line;
        let due = if self.in_context {
            offset >= self.start.context.len()
        } else {
            lines >= run_lines(element)
                || (lines > 0 && offset.saturating_sub(first_offset) >= RUN_BYTES)
        };
        due && self.open.len() <= MAX_DEPTH
    }

    /// Closes all open elements, and opens them again in a new run.
    fn cut(&mut self, start: usize, is_final: bool) {
        for (outward, frame) in self.open.iter_mut().rev().enumerate() {
            let mut tag = String::new();
            frame.element.open(&mut tag, Cuts { continued: frame.continued, continues: true });
            self.run.replace_tag(frame.tag.clone(), &tag);
            if self.has_right_to_left && frame.element.has_direction() {
                direction::mark(&mut self.run, frame.tag.start);
            }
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
        self.begin_run(start, is_final);
        for frame in mem::take(&mut self.open) {
            self.open(frame.element, frame.offset, true);
        }
    }

    fn begin_run(&mut self, start: usize, is_final: bool) {
        let context = self.start.context.len();
        if self.in_context && start >= context {
            self.in_context = false;
            self.runs.clear();
        }
        if is_final && start > self.run_start {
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
        (self.run_start, self.line_bytes) = (start.max(context), 0);
    }

    pub(super) fn end_run(&mut self) {
        if !self.run.html.is_empty() {
            self.runs.push(mem::take(&mut self.run));
        }
    }
}
