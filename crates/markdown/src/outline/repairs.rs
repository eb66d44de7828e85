//! Fences and bullets that a model has put slightly out of place. Such a fence would turn the rest
//! of a reply into code.
//!
//! The outline reads such a line as it was meant, and notes the white space that the parser needs to
//! agree. It cannot look ahead, so each rule takes only what is hardly ever meant otherwise.

use memchr::{memchr, memchr3_iter};

use super::{
    containers::Container,
    fence::{Fence, Margin},
    state::{Leaf, Outline, Repair, Role},
};

const FENCE: &str = "```";
/// A fence that is indented this much within its item closes nothing.
const CODE_INDENT: usize = 4;

impl Outline {
    /// Takes a line of an open block if it lacks its item's indentation, or ends with the closing fence.
    pub(super) fn repair_code(&mut self, line: &str, continues_all: bool) -> bool {
        let Leaf::Fence(fence) = &mut self.leaf else { return false };
        if line.is_empty() || !fence.is_labelled {
            return false;
        }
        if fence.margin == Margin::Unknown {
            fence.margin = if continues_all { Margin::Item } else { Margin::Page };
        }
        let code = line.strip_suffix(FENCE).unwrap_or(line);
        fence.holds_program = fence.holds_program && !may_open_long_string(code);
        let fence = *fence;
        let is_unindented = fence.margin == Margin::Page;
        if continues_all && !is_unindented && !line.ends_with(FENCE) {
            return false;
        }
        let Some(needed) = self.item_indent() else { return false };
        let text = line.trim_start_matches(' ');
        let typed = line.len() - text.len();
        let indent = if is_unindented { fence.column } else { 0 };

        let (after, repair) = if fence.is_closed_by(text) && typed < needed + CODE_INDENT {
            if continues_all {
                return false;
            }
            let gap = " ".repeat(needed - typed);
            (fence.after(text), Repair { fence: Some((text.len(), gap)), ..Repair::default() })
        } else if (continues_all || is_unindented) && ends_with_closing(text, fence) {
            let gap = format!("\n{:needed$}", "");
            (None, Repair { indent, fence: Some((FENCE.len(), gap)), ..Repair::default() })
        } else if is_unindented {
            (fence.after(line), Repair { indent, ..Repair::default() })
        } else {
            return false;
        };
        (self.leaf, self.repair) = (after.map_or(Leaf::None, Leaf::Fence), Some(repair));
        true
    }

    /// How many spaces a bullet lacks to be in the numbered item above it. The bullets below it move as far.
    pub(super) fn repair_bullet(&mut self, line: &str) -> usize {
        let Some(&Container::Item { indent, is_numbered: true }) = self.containers.first() else {
            self.bullet_shift = 0;
            return 0;
        };
        let text = line.trim_start_matches(' ');
        let typed = line.len() - text.len();
        if typed < 2 && !text.is_empty() {
            self.bullet_shift = 0;
        }
        if typed < 2
            || !matches!(text.as_bytes(), [b'-' | b'*', b' ', ..])
            || matches!(self.leaf, Leaf::Fence(_) | Leaf::Formula(_))
            || Fence::open(text[1..].trim_start()).is_some()
        {
            return 0;
        }
        if typed < indent && indent <= CODE_INDENT {
            self.bullet_shift = indent - typed;
        }
        self.bullet_shift
    }

    /// Opens a block if a line of prose ends with a labelled fence, right after a sentence.
    pub(super) fn repair_opening(&mut self, line: &str, role: Role) {
        let label = line
            .bytes()
            .rev()
            .take_while(|it| it.is_ascii_alphanumeric() || b"+#".contains(it))
            .count();
        if label > 0
            && let Some(prose) = line[..line.len() - label].strip_suffix(FENCE)
            && prose.trim_end_matches(' ').ends_with([':', '：', '.', '。'])
            && !prose.contains(FENCE)
            && prose.matches('`').count().is_multiple_of(2)
            && matches!(role, Role::Opening | Role::Continuation)
            && !self.is_in_formula()
            && let Some(needed) = self.item_indent()
            && let Some(mut fence) = Fence::open(&line[prose.len()..])
        {
            fence.column = needed;
            self.leaf = Leaf::Fence(fence);
            let fence = Some((FENCE.len() + label, format!("\n{:needed$}", "")));
            self.repair = Some(Repair { fence, needs_line_end: true, ..Repair::default() });
        }
    }
}

/// After such a line, a fence may well be part of a string or a here-document.
fn may_open_long_string(code: &str) -> bool {
    let bytes = code.as_bytes();
    memchr(b'`', bytes).is_some()
        || memchr3_iter(b'"', b'\'', b'<', bytes)
            .any(|at| ["\"\"\"", "'''", "<<"].iter().any(|start| code[at..].starts_with(start)))
        || bytes.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
}

/// Whether the closing fence follows the last of the code. One in a string or a comment closes nothing.
fn ends_with_closing(text: &str, fence: Fence) -> bool {
    let Some(code) = text.strip_suffix(FENCE) else { return false };
    fence.holds_program
        && fence.is_closed_by(FENCE)
        && code.ends_with(|last: char| last.is_alphanumeric() || ";)]}>\"'".contains(last))
        && ['"', '\''].into_iter().all(|quote| code.matches(quote).count().is_multiple_of(2))
        && !code.starts_with('*')
        && (!code.ends_with('>') || code.contains('<'))
        && !["#", "// ", "/*", "-- "].iter().any(|mark| code.contains(mark))
}
