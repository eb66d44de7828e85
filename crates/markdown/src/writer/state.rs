//! The writer's state, and its stack of open elements.

use std::ops::Range;

use crate::{
    code::Code,
    direction,
    element::{Cuts, Element},
    escape::escape,
    literal::Literals,
    open_end::OpenEnd,
    resume::Resume,
    run::Run,
};

const RUN_LINES: usize = 100;
/// A view redraws a growing run whole, and coloured code has a dozen spans to the line.
const CODE_RUN_LINES: usize = 25;
/// Long lines make for shorter runs.
pub(super) const RUN_BYTES: usize = 16 * 1024;
pub(super) const MAX_DEPTH: usize = 32;
/// How much is shown in place of a link's missing text. A longer destination is an embedded image.
const MAX_DESTINATION_BYTES: usize = 500;
pub(super) fn run_lines(element: &Element) -> usize {
    match element {
        // A view can hide a diagram's source only if it is one block.
        Element::Code { language, .. } if language != "mermaid" => CODE_RUN_LINES,
        _ => RUN_LINES,
    }
}

pub(super) struct Writer<'a> {
    pub(super) source: &'a str,
    pub(super) literals: &'a Literals<'a>,
    /// Lets most texts skip the search for each block's direction.
    pub(super) has_right_to_left: bool,
    pub(super) start: &'a Resume,
    /// Whether the parser is still in the made-up context lines of `start`.
    pub(super) in_context: bool,
    pub(super) runs: Vec<Run>,
    pub(super) run: Run,
    /// Where the first line of `run` starts in the source.
    pub(super) run_start: usize,
    pub(super) open: Vec<Frame>,
    /// Counts code lines, rows, items and line breaks.
    pub(super) lines: usize,
    /// How much text the current line has in this run.
    pub(super) line_bytes: usize,
    pub(super) column: usize,
    pub(super) resume: Option<Resume>,
    pub(super) open_end: Option<OpenEnd>,
}

/// An open element.
pub(super) struct Frame {
    pub(super) element: Element,
    pub(super) continued: bool,
    /// Where its opening tag is in the run's HTML.
    pub(super) tag: Range<usize>,
    /// Where it, or for a list its latest item, begins in the source.
    pub(super) offset: usize,
    /// The line count and the source offset at which its part of this run began.
    pub(super) since: (usize, usize),
}

impl Writer<'_> {
    pub(super) fn open(&mut self, element: Element, offset: usize, continued: bool) {
        let Run { html, codes } = &mut self.run;
        let tag_start = html.len();
        element.open(html, Cuts { continued, continues: false });
        if let Element::Code { language, .. } = &element {
            codes.push(Code::new(html.len(), language.clone(), continued));
        }
        let since = (self.lines, if continued { self.run_start } else { offset });
        self.open.push(Frame { element, continued, tag: tag_start..html.len(), offset, since });
    }

    pub(super) fn close(&mut self) {
        let Some(frame) = self.open.pop() else { return };
        // An image without a description would leave nothing to see or click.
        if let Element::Link { destination, .. } = &frame.element
            && self.run.html.len() == frame.tag.end
        {
            let shown = destination.floor_char_boundary(MAX_DESTINATION_BYTES);
            escape(&mut self.run.html, &destination[..shown]);
            self.run.html.push_str(if shown < destination.len() { "…" } else { "" });
        }
        if self.has_right_to_left && frame.element.has_direction() {
            direction::mark(&mut self.run, frame.tag.start);
        }
        frame.element.close(&mut self.run.html);
    }

    pub(super) fn is_in_code(&self) -> bool {
        matches!(self.open.last(), Some(Frame { element: Element::Code { .. }, .. }))
    }

    pub(super) fn is_in_table(&self) -> bool {
        self.open.iter().take(MAX_DEPTH + 1).any(|it| matches!(it.element, Element::Table { .. }))
    }

    pub(super) fn is_in_link(&self) -> bool {
        self.open.iter().take(MAX_DEPTH).any(|it| matches!(it.element, Element::Link { .. }))
    }
}
