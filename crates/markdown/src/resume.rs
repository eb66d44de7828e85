//! Where parsing can start again, so that a stream redoes only its tail.
//!
//! The parser cannot be paused. To start in the middle of a paragraph, list, table or code block, it
//! is first given a few made-up lines that put it in the same state, and what those render is thrown away.

use memchr::memchr_iter;

use crate::{element::Element, lines::line_start};

#[derive(Default)]
pub(crate) struct Resume {
    /// The index of the run that starts here.
    pub(crate) run: usize,
    /// The start of that run's first line in the text.
    pub(crate) offset: usize,
    /// The lines to parse first. Empty between top-level blocks.
    pub(crate) context: String,
    /// The elements that are open here, for their numbers and column widths.
    pub(crate) elements: Vec<Element>,
}

/// Whether the `count` lines from `start` on have all ended, so that more text cannot change what they are.
pub(crate) fn has_whole_lines(source: &str, start: usize, count: usize) -> bool {
    memchr_iter(b'\n', &source.as_bytes()[start..]).nth(count - 1).is_some()
}

/// Whether the top-level line at `start` can never join the block before it, however it ends.
pub(crate) fn starts_new_block(source: &str, start: usize) -> bool {
    let may_join_list = |first: char| first.is_ascii_digit() || " \t-+*".contains(first);
    source[..start].ends_with("\n\n") && source[start..].starts_with(|first| !may_join_list(first))
}

/// The lines that open `elements` again, each given with its place in the source: for a list, that
/// of its latest item. Quotes need no line, as their marks are on the lines within them.
pub(crate) fn context<'a>(
    source: &str,
    elements: impl Iterator<Item = (&'a Element, usize)>,
) -> String {
    let mut context = String::new();
    let mut previous = None;
    for (element, offset) in elements {
        let start = line_start(source, offset);
        let lines = |count| source[start..].split_inclusive('\n').take(count).collect::<String>();
        let opening = match element {
            // A heading is the shortest content after which any block can start.
            Element::List { .. } => {
                format!("{}#\n", up_to_content(&source[start..], offset - start))
            }
            Element::Code { .. } => lines(1),
            Element::Table { .. } => lines(2),
            Element::Plain { name: "p", .. } => "Words\n".into(),
            _ => continue,
        };
        // A line that opens several elements is needed once, as far as the innermost.
        if let Some((_, length)) = previous.filter(|&(line, _)| line == start) {
            context.truncate(length);
        }
        previous = Some((start, context.len()));
        context.push_str(&opening);
    }
    context
}

/// The start of a line, up to the content of the list item at `item`.
fn up_to_content(line: &str, item: usize) -> String {
    let marker = line[item..].trim_start_matches([' ', '\t', '>']);
    let gap = marker.trim_start_matches(|other: char| !other.is_ascii_whitespace());
    let content = gap.trim_start_matches([' ', '\t']);
    if content.starts_with(['\n', '\r']) {
        format!("{} ", &line[..line.len() - gap.len()])
    } else {
        line[..line.len() - content.len()].into()
    }
}
