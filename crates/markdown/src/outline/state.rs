//! What the outline knows after each line.

use super::{containers::Container, fence::Fence, formula::Formula};

/// Knows whether the next line of a streamed text is inside a fenced code block.
#[derive(Default)]
pub struct Outline {
    /// The unfinished line, with its tabs expanded.
    pub(super) line: String,
    pub(super) after_carriage_return: bool,
    pub(super) containers: Vec<Container>,
    pub(super) leaf: Leaf,
    /// How far the bullets under the current numbered item are moved.
    pub(super) bullet_shift: usize,
    /// The repair that the latest line needs, until the renderer takes it.
    pub(crate) repair: Option<Repair>,
}

/// What is open in the innermost container.
#[derive(Clone, Copy, Default)]
pub(super) enum Leaf {
    #[default]
    None,
    /// A list marker with nothing after it: a blank line ends that item.
    BareMarker,
    /// Holds the number of cells that its last line would have as a table's header.
    Paragraph(usize),
    Table,
    Fence(Fence),
    Formula(Formula),
}

/// The part that a line plays in its block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// A blank line, a rule, an underline or a line of code.
    Other,
    /// The first line of a paragraph, or a heading.
    Opening,
    Continuation,
    /// The line under a table's header, with its number of columns.
    Delimiter(usize),
    Row,
    /// A line of a code block within a `markdown` block, after its opening fence.
    InnerCode,
    /// A line of a formula, after the one that opened it.
    Formula,
}

/// The white space that a line lacks.
#[derive(Default)]
pub(crate) struct Repair {
    /// Spaces for the start of the line.
    pub(crate) indent: usize,
    /// Spaces for the end of its indentation, where no tab can swallow them.
    pub(crate) shift: usize,
    /// The length of the fence that ends the line, and what belongs before it.
    pub(crate) fence: Option<(usize, String)>,
    /// More text in the line would make it prose again.
    pub(crate) needs_line_end: bool,
}

impl Outline {
    /// The indentation that keeps a line in all open containers, unless one is a quote.
    pub(super) fn item_indent(&self) -> Option<usize> {
        let indents = self.containers.iter().map(|container| match container {
            Container::Quote => None,
            Container::Item { indent, .. } => Some(indent),
        });
        indents.sum()
    }

    /// Whether the last line left a formula open.
    pub(crate) fn is_in_formula(&self) -> bool {
        matches!(self.leaf, Leaf::Formula(_))
    }
}
