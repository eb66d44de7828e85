//! Follows the block structure of a reply a line at a time, to know where its code is.
//!
//! The Markdown parser cannot do this job: it wants the whole text, and the tag scanner has to decide
//! about each line as it begins. The renderer makes the parser follow the same outline, so the two agree.

mod containers;
mod fence;
pub(crate) mod formula;
mod repairs;
mod state;
mod table;

use std::mem;

use containers::{Container, is_rule, unindented};
use fence::{Fence, Margin};
use formula::Formula;
use memchr::memchr;
use state::Leaf;
pub use state::Outline;
pub(crate) use state::{Repair, Role};
pub(crate) use table::{MAX_COLUMNS, delimiter_columns};

/// Bounds the work per line. A tag is never indented enough to stay inside a deeper container.
const MAX_DEPTH: usize = 32;
const TAB_STOP: usize = 4;

impl Outline {
    pub fn push(&mut self, character: char) {
        match character {
            '\n' if self.after_carriage_return => {}
            '\n' | '\r' => _ = self.end_line(),
            '\t' => {
                self.line.extend(std::iter::repeat_n(' ', TAB_STOP - self.line.len() % TAB_STOP))
            }
            _ => self.line.push(character),
        }
        self.after_carriage_return = character == '\r';
    }

    /// A quicker [`Self::push`] for text in the middle of a line. It must hold no tab and no line
    /// end.
    pub fn push_within_line(&mut self, text: &str) {
        self.line.push_str(text);
    }

    /// Whether a new line with text after `indent` spaces would be inside a fence.
    pub fn is_code(&self, indent: usize) -> bool {
        let Leaf::Fence(fence) = self.leaf else { return false };
        let may_be_unindented = fence.is_labelled && fence.margin != Margin::Item;
        self.item_indent().is_some_and(|needed| needed <= indent || may_be_unindented)
    }

    /// Takes a whole line without its end. Gives its role, and its text without the marks of its
    /// containers and the space around it.
    pub(crate) fn read_line<'a>(&mut self, line: &'a str) -> (Role, &'a str) {
        let (role, mut marks) = if memchr(b'\t', line.as_bytes()).is_some() {
            line.chars().for_each(|character| self.push(character));
            self.end_line()
        } else {
            self.read(line)
        };
        let text = line.trim_start_matches(|character| match character {
            ' ' | '\t' => true,
            _ => marks.checked_sub(1).map(|left| marks = left).is_some(),
        });
        (role, text.trim_end_matches([' ', '\t']))
    }

    fn end_line(&mut self) -> (Role, usize) {
        let mut line = mem::take(&mut self.line);
        let read = self.read(&line);
        line.clear();
        self.line = line;
        read
    }

    /// Gives the line's role, and how many of its characters other than spaces mark its containers.
    fn read(&mut self, line: &str) -> (Role, usize) {
        let line = line.trim_end_matches(' ');
        let shift = self.repair_bullet(line);
        if shift == 0 {
            return self.read_in_place(line);
        }
        let read = self.read_in_place(&format!("{:shift$}{line}", ""));
        self.repair.get_or_insert_default().shift = shift;
        read
    }

    fn read_in_place(&mut self, line: &str) -> (Role, usize) {
        let (depth, rest) = containers::follow(&self.containers, line);
        let continues_all = depth == self.containers.len();
        if self.repair_code(line, continues_all) {
            return (Role::Other, 0);
        }
        let (role, rest) = match self.continue_leaf(rest, continues_all) {
            Some(role) => (role, rest),
            None => {
                let (role, rest) = self.open_blocks(depth, rest);
                match &mut self.leaf {
                    Leaf::Fence(fence) => {
                        fence.column = line.len() - rest.trim_start_matches(' ').len()
                    }
                    _ => self.repair_opening(line, role),
                }
                (role, rest)
            }
        };
        (role, line[..line.len() - rest.len()].bytes().filter(|&byte| byte != b' ').count())
    }

    /// Takes the line if it belongs to an open fence or formula, in which nothing else can start.
    fn continue_leaf(&mut self, rest: &str, continues_all: bool) -> Option<Role> {
        match self.leaf {
            Leaf::Fence(fence) if continues_all => {
                self.leaf = fence.after(rest).map_or(Leaf::None, Leaf::Fence);
                Some(if fence.is_in_inner_block() { Role::InnerCode } else { Role::Other })
            }
            Leaf::Formula(formula) => {
                let text = rest.trim_start_matches(' ');
                let is_lazy = !formula.is_after_blank()
                    && !text.is_empty()
                    && !is_rule(text)
                    && containers::open(rest, false).is_none();
                if !(continues_all || is_lazy)
                    || !formula.takes(text)
                    || is_heading(text)
                    || Fence::open(text).is_some()
                {
                    self.leaf =
                        if formula.is_after_blank() { Leaf::None } else { Leaf::Paragraph(0) };
                    return None;
                }
                self.leaf = formula.after(text).map_or(Leaf::Paragraph(0), Leaf::Formula);
                Some(Role::Formula)
            }
            _ => None,
        }
    }

    fn open_blocks<'a>(&mut self, mut depth: usize, mut rest: &'a str) -> (Role, &'a str) {
        let continues_all = depth == self.containers.len();
        let mut before = self.leaf;
        match before {
            Leaf::BareMarker if continues_all && rest.is_empty() => depth -= 1,
            Leaf::Table if !continues_all => before = Leaf::None,
            _ => {}
        }

        let mut blank = Leaf::None;
        while depth < MAX_DEPTH
            && let Some((container, inner)) =
                containers::open(rest, continues_all && matches!(before, Leaf::Paragraph(_)))
        {
            self.containers.truncate(depth);
            self.containers.push(container);
            blank =
                if matches!(container, Container::Quote) { Leaf::None } else { Leaf::BareMarker };
            (depth, rest, before) = (depth + 1, inner, Leaf::None);
        }

        let (leaf, role) = match (unindented(rest), before) {
            (Some(""), _) => (blank, Role::Other),
            (Some(text), Leaf::Paragraph(_)) if continues_all && is_underline(text) => {
                (Leaf::None, Role::Other)
            }
            (Some(text), _) if is_heading(text) => (Leaf::None, Role::Opening),
            (Some(text), _) if is_rule(text) => (Leaf::None, Role::Other),
            (text, _) => match text.and_then(Fence::open) {
                Some(fence) => (Leaf::Fence(fence), Role::Other),
                None => words(rest, before, continues_all),
            },
        };
        self.leaf = leaf;
        // Only a paragraph may go on without the marks of its containers.
        if role != Role::Continuation {
            self.containers.truncate(depth);
        }
        (role, rest)
    }
}

/// What becomes of a line that opens no block of its own kind.
fn words(line: &str, before: Leaf, continues_all: bool) -> (Leaf, Role) {
    let (text, is_indented) = (line.trim_start_matches(' '), unindented(line).is_none());
    let role = match before {
        Leaf::Table => return (before, Role::Row),
        Leaf::Paragraph(cells) => {
            if let Some(columns) = table::columns_under(cells, text)
                && continues_all
                && !is_indented
            {
                return (Leaf::Table, Role::Delimiter(columns));
            }
            Role::Continuation
        }
        _ if is_indented => return (Leaf::None, Role::Other),
        _ => Role::Opening,
    };
    if let Some((_, formula)) = Formula::open(text) {
        return (Leaf::Formula(formula), role);
    }
    // The parser lets a header interrupt a paragraph only if it starts with a pipe.
    let may_be_header =
        role == Role::Opening || (continues_all && !is_indented && text.starts_with('|'));
    (Leaf::Paragraph(if may_be_header { table::header_cells(text) } else { 0 }), role)
}

fn is_heading(text: &str) -> bool {
    let title = text.trim_start_matches('#');
    (1..=6).contains(&(text.len() - title.len())) && (title.is_empty() || title.starts_with(' '))
}

fn is_underline(text: &str) -> bool {
    ['=', '-'].into_iter().any(|mark| text.chars().all(|other| other == mark))
}
