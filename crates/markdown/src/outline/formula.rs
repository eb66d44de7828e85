//! Where a formula of several lines starts and ends. Its lines may look like lists, quotes or underlines.

use memchr::memchr2;

/// Bounds what an opening without an end can turn into plain text.
const MAX_LINES: usize = 100;
const BEGIN: &str = "\\begin{";
const END: &str = "\\end{";

#[derive(Clone, Copy)]
pub(crate) struct Formula {
    /// The two characters that end it. An environment such as `align` has none.
    closing: Option<&'static str>,
    environments: usize,
    lines: usize,
    /// Only an opening with a line to itself is certain enough to reach across a blank line.
    is_certain: bool,
    after_blank: bool,
}

impl Formula {
    /// The formula that a line leaves open, and where in the line it starts.
    pub(crate) fn open(text: &str) -> Option<(usize, Self)> {
        memchr2(b'$', b'\\', text.as_bytes())?;
        let formula = |closing, is_certain| Self {
            closing,
            environments: 0,
            lines: 0,
            is_certain,
            after_blank: false,
        };
        if text.starts_with(BEGIN) {
            return formula(None, false).after(text).map(|formula| (0, formula));
        }
        [("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)")].into_iter().find_map(|(opening, closing)| {
            let start = text.rfind(opening)?;
            let (before, after) = (&text[..start], &text[start + opening.len()..]);
            let is_open = match opening {
                "$$" => !text.contains("$$$") && text.matches("$$").count() % 2 == 1,
                _ => !after.contains(closing) && !before.ends_with('\\'),
            };
            let is_placed = after.is_empty()
                || after.trim_start().starts_with(BEGIN)
                || (before.is_empty() && after.contains(['\\', '=', '^', '_', '+', '{']));
            (is_open && is_placed && before.matches('`').count().is_multiple_of(2))
                .then(|| (start, formula(Some(closing), text == opening)))
        })
    }

    pub(super) fn is_after_blank(self) -> bool {
        self.after_blank
    }

    pub(super) fn takes(self, text: &str) -> bool {
        self.lines < MAX_LINES && (!text.is_empty() || (self.is_certain && !self.after_blank))
    }

    /// The formula after one more line, unless that ends it.
    pub(super) fn after(mut self, text: &str) -> Option<Self> {
        (self.lines, self.after_blank) = (self.lines + 1, text.is_empty());
        let is_open = match self.closing {
            Some(closing) => !text.contains(closing),
            None => {
                self.environments = (self.environments + text.matches(BEGIN).count())
                    .saturating_sub(text.matches(END).count());
                self.environments > 0
            }
        };
        is_open.then_some(self)
    }

    /// Where it ends in its last line.
    pub(crate) fn end_in(self, text: &str) -> usize {
        match self.closing {
            Some(closing) => text.find(closing).map_or(text.len(), |at| at + closing.len()),
            None => environment_end(text).unwrap_or(text.len()),
        }
    }
}

/// The end of the last `\end{…}` in a line.
pub(crate) fn environment_end(text: &str) -> Option<usize> {
    let start = text.rfind(END)?;
    Some(start + text[start..].find('}')? + 1)
}
