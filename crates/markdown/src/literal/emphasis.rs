//! Tells the stars, underscores and tildes of paths, globs and arithmetic from those of emphasis.

use super::inline::Line;

/// The emphasis with stars that is open.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenStars {
    italic: usize,
    bold: usize,
}

impl Line<'_, '_> {
    pub(super) fn stars(&mut self, at: usize) -> usize {
        let end = self.run_end(at);
        let (length, before, after) = (end - at, self.before(at), self.after(end));
        let (italic, bold) = (length % 2, length / 2);
        let open = self.open_stars;
        let matches_open = (italic > 0 && open.italic > 0) || (bold > 0 && open.bold > 0);

        if matches_open && !before.is_whitespace() && !matches!(before, '(' | '[') {
            let is_glob = is_slash(before)
                && (after == '/'
                    || after.is_ascii_alphanumeric()
                    || self.is_suffix(end)
                    || self.is_closed_by_next_stars(at, end));
            let is_power = length == 2 && before.is_ascii_alphanumeric() && after.is_ascii_digit();
            if is_power || is_glob {
                self.hide(at..end);
                return end;
            }
            self.open_stars = OpenStars {
                italic: open.italic.saturating_sub(italic),
                bold: open.bold.saturating_sub(bold),
            };
            // Stars between punctuation and a letter, as in `**提醒：**水`, close nothing by
            // CommonMark. Hidden, the letter counts as punctuation.
            let is_word = after.is_alphanumeric() && (length > 1 || !after.is_ascii());
            if is_word && !before.is_alphanumeric() {
                self.hide(end..end + after.len_utf8());
            }
        } else if self.are_literal_stars(at, end) {
            // The underscore of `*_test.go` opens nothing either.
            self.hide(at..end + usize::from(after == '_'));
        } else if !after.is_whitespace() {
            self.open_stars = OpenStars { italic: open.italic + italic, bold: open.bold + bold };
            if before.is_alphanumeric() && !after.is_alphanumeric() {
                self.hide(at - before.len_utf8()..at);
            }
        }
        end
    }

    /// For stars that close nothing.
    fn are_literal_stars(&self, at: usize, end: usize) -> bool {
        let (length, before, after) = (end - at, self.before(at), self.after(end));
        let earlier = self.before(at.saturating_sub(before.len_utf8()));
        if is_slash(before) {
            // `**yes**/**no**` is bold twice, and `src/**/test` is a glob.
            let may_open = after.is_alphanumeric() && (length > 1 || earlier == '*');
            return !(may_open && self.is_closed_by_next_stars(at, end));
        }
        if is_slash(after) {
            // `**/help**` is bold, and `**/node_modules/**` is a glob.
            return !self.is_closed_by_next_stars(at, end);
        }
        let follows_operand = before.is_ascii_alphanumeric() || matches!(before, ')' | ']');
        match length {
            1 => {
                (follows_operand && after.is_ascii())
                    || self.is_suffix(end)
                    || ")]}>,;=_".contains(after)
                    || (before == after && matches!(before, '"' | '\''))
                    || (matches!(before, '_' | '.' | '-') && earlier.is_ascii_alphanumeric())
            }
            // A power, such as `x**2` or `2**(n - 1)`.
            _ => follows_operand && (after.is_ascii_digit() || matches!(after, '(' | '-')),
        }
    }

    fn is_closed_by_next_stars(&self, at: usize, end: usize) -> bool {
        self.text[end..].find('*').map(|offset| end + offset).is_some_and(|next| {
            let before = self.before(next);
            self.run_end(next) - next == end - at && !before.is_whitespace() && !is_slash(before)
        })
    }

    pub(super) fn underscores(&mut self, at: usize) -> usize {
        let end = self.run_end(at);
        if let Some(name_end) = self.dunder_end(at, end) {
            self.hide(at..name_end);
            return name_end;
        }
        let (before, after) = (self.before(at), self.after(end));
        let is_member = before == '.' && after.is_alphanumeric();
        if is_slash(before) || is_slash(after) || is_member || self.is_suffix(end) {
            self.hide(at..end);
        }
        end
    }

    /// The end of a name such as `__init__` or `__FILE__`. Models write bold with stars.
    fn dunder_end(&self, at: usize, end: usize) -> Option<usize> {
        if end - at != 2 || self.before(at).is_alphanumeric() {
            return None;
        }
        let rest = &self.text[end..];
        let length =
            rest.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count();
        let name = rest[..length].strip_suffix("__")?;
        let is_capitalised = matches!(name.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]);
        (!is_capitalised).then_some(end + length)
    }

    /// One tilde means "about" or the home folder. Only two strike text out.
    pub(super) fn tildes(&mut self, at: usize) -> usize {
        let end = self.run_end(at);
        if end - at == 1 {
            self.hide(at..end);
        }
        end
    }

    /// Whether a file's suffix, such as `.py`, starts here.
    fn is_suffix(&self, at: usize) -> bool {
        let suffix = self.text[at..].strip_prefix('.');
        suffix.is_some_and(|it| it.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '{'))
    }
}

fn is_slash(character: char) -> bool {
    matches!(character, '/' | '\\')
}
