//! Follows just enough of CommonMark's block structure to know where fenced code is.
//!
//! A Markdown parser cannot do this job: it wants the whole text, and the scanner has to decide
//! about each line as it begins. HTML blocks are read as prose, so a fence in one still counts.

use std::mem;

/// Bounds the work per line. A tag is never indented enough to stay inside a deeper container.
const MAX_DEPTH: usize = 32;
const CODE_INDENT: usize = 4;
const TAB_STOP: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Fences {
    /// The unfinished line, with its tabs expanded.
    line: String,
    after_carriage_return: bool,
    containers: Vec<Container>,
    leaf: Leaf,
}

#[derive(Clone, Copy)]
enum Container {
    Quote,
    Item { indent: usize },
}

/// What is open in the innermost container.
#[derive(Clone, Copy, Default, PartialEq)]
enum Leaf {
    #[default]
    None,
    /// A list marker with nothing after it: a blank line ends that item.
    BareMarker,
    Paragraph,
    Fence {
        mark: char,
        length: usize,
    },
}

impl Fences {
    pub(crate) fn push(&mut self, character: char) {
        match character {
            '\n' if self.after_carriage_return => {}
            '\n' | '\r' => {
                let mut line = mem::take(&mut self.line);
                self.read(line.trim_end_matches(' '));
                line.clear();
                self.line = line;
            }
            '\t' => {
                self.line.extend(std::iter::repeat_n(' ', TAB_STOP - self.line.len() % TAB_STOP))
            }
            _ => self.line.push(character),
        }
        self.after_carriage_return = character == '\r';
    }

    /// For text without tabs, after the start of a line and before its end.
    pub(crate) fn push_within_line(&mut self, text: &str) {
        self.line.push_str(text);
    }

    /// Whether a new line with text after `indent` spaces would be inside a fence.
    pub(crate) fn cover(&self, indent: usize) -> bool {
        let needed = self.containers.iter().map(|container| match container {
            Container::Quote => None,
            Container::Item { indent } => Some(indent),
        });
        matches!(self.leaf, Leaf::Fence { .. })
            && needed.sum::<Option<usize>>().is_some_and(|needed| needed <= indent)
    }

    fn read(&mut self, line: &str) {
        let (mut depth, mut rest) = self.continue_containers(line);
        let continues_all = depth == self.containers.len();
        match self.leaf {
            Leaf::Fence { mark, length } if continues_all => {
                let closes =
                    |text: &str| text.len() >= length && text.chars().all(|other| other == mark);
                if unindented(rest).is_some_and(closes) {
                    self.leaf = Leaf::None;
                }
                return;
            }
            Leaf::BareMarker if continues_all && rest.is_empty() => depth -= 1,
            _ => {}
        }

        let mut in_paragraph = self.leaf == Leaf::Paragraph;
        let mut blank = Leaf::None;
        while depth < MAX_DEPTH
            && let Some((container, inner)) = open_container(rest, in_paragraph && continues_all)
        {
            self.containers.truncate(depth);
            self.containers.push(container);
            blank =
                if matches!(container, Container::Quote) { Leaf::None } else { Leaf::BareMarker };
            (depth, rest, in_paragraph) = (depth + 1, inner, false);
        }

        self.leaf = match unindented(rest) {
            None if in_paragraph => Leaf::Paragraph,
            None => Leaf::None,
            Some("") => blank,
            Some(text) if in_paragraph && continues_all && is_underline(text) => Leaf::None,
            Some(text) if is_heading(text) || is_rule(text) => Leaf::None,
            Some(text) => open_fence(text).unwrap_or(Leaf::Paragraph),
        };
        // Only a paragraph may go on without the marks of its containers.
        if !(in_paragraph && self.leaf == Leaf::Paragraph) {
            self.containers.truncate(depth);
        }
    }

    /// How many of the open containers the line stays in, and what is left of it.
    fn continue_containers<'a>(&self, mut line: &'a str) -> (usize, &'a str) {
        for (depth, container) in self.containers.iter().enumerate() {
            let inner = match *container {
                Container::Quote => quoted(line),
                Container::Item { .. } if line.is_empty() => Some(line),
                Container::Item { indent } => (indent_of(line) >= indent).then(|| &line[indent..]),
            };
            let Some(inner) = inner else { return (depth, line) };
            line = inner;
        }
        (self.containers.len(), line)
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The line without its indentation, unless that is deep enough for indented code.
fn unindented(line: &str) -> Option<&str> {
    let indent = indent_of(line);
    (indent < CODE_INDENT).then(|| &line[indent..])
}

fn quoted(line: &str) -> Option<&str> {
    let inner = unindented(line)?.strip_prefix('>')?;
    Some(inner.strip_prefix(' ').unwrap_or(inner))
}

fn open_container(line: &str, interrupts_paragraph: bool) -> Option<(Container, &str)> {
    if let Some(inner) = quoted(line) {
        return Some((Container::Quote, inner));
    }
    let text = unindented(line)?;
    let (number, marker) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let after = match number.len() {
        0 => marker.strip_prefix(['-', '+', '*']).filter(|_| !is_rule(text))?,
        1..=9 => marker.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    if interrupts_paragraph && (after.is_empty() || !(number.is_empty() || number.parse() == Ok(1)))
    {
        return None;
    }
    let gap = match indent_of(after) {
        0 if !after.is_empty() => return None,
        gap @ 1..=CODE_INDENT => gap,
        _ => 1,
    };
    Some((
        Container::Item { indent: line.len() - after.len() + gap },
        after.get(gap..).unwrap_or_default(),
    ))
}

fn open_fence(text: &str) -> Option<Leaf> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    let length = text.len() - info.len();
    (length >= 3 && !(mark == '`' && info.contains('`'))).then_some(Leaf::Fence { mark, length })
}

fn is_heading(text: &str) -> bool {
    let title = text.trim_start_matches('#');
    (1..=6).contains(&(text.len() - title.len())) && (title.is_empty() || title.starts_with(' '))
}

fn is_underline(text: &str) -> bool {
    ['=', '-'].into_iter().any(|mark| text.chars().all(|other| other == mark))
}

fn is_rule(text: &str) -> bool {
    let drawn_with = |mark| {
        text.chars().all(|other| other == mark || other == ' ') && text.matches(mark).count() >= 3
    };
    ['-', '*', '_'].into_iter().any(drawn_with)
}
