//! Tells the stars, underscores and tildes of paths, globs and arithmetic from those of emphasis.

use super::line::{Line, OpenEmphasis};

/// Words after which a star marks a pointer.
const C_TYPES: &[&str] = &["char", "int", "void", "float", "double", "const", "FILE"];
/// Reserved words, which become names by taking an underscore.
const KEYWORDS: &[&str] =
    &["class", "type", "id", "from", "lambda", "in", "async", "self", "input"];

impl Line<'_, '_> {
    pub(super) fn stars(&mut self, at: usize) -> usize {
        let end = self.run_end(at);
        let (length, before, after) = (end - at, self.before(at), self.after(end));
        let (italic, bold) = (length % 2, length / 2);
        let open = self.open_emphasis;
        let matches_open = (italic > 0 && open.italic > 0) || (bold > 0 && open.bold > 0);

        // The space in `**Note: **one` is on the wrong side. Once hidden, it counts as punctuation.
        let ends_label = matches_open
            && length == 2
            && self.text[..at].strip_suffix(' ').is_some_and(|it| it.ends_with([':', '：']))
            && !self.is_closed_by_next_stars(at, end);
        if ends_label {
            self.hide(at - 1..at);
        }

        if ends_label || (matches_open && !before.is_whitespace() && !matches!(before, '(' | '[')) {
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
            self.open_emphasis = OpenEmphasis {
                italic: open.italic.saturating_sub(italic),
                bold: open.bold.saturating_sub(bold),
                ..open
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
            self.open_emphasis =
                OpenEmphasis { italic: open.italic + italic, bold: open.bold + bold, ..open };
            if before.is_alphanumeric() && !after.is_alphanumeric() {
                self.hide(at - before.len_utf8()..at);
            }
        }
        end
    }

    /// Whether stars that close no emphasis are meant literally.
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
                    || self.is_pointer(at, end)
                    || ")]}>,;=_".contains(after)
                    || (before == after && matches!(before, '"' | '\''))
                    || (matches!(before, '_' | '.' | '-') && earlier.is_ascii_alphanumeric())
            }
            // A power, such as `x**2` or `2**(n - 1)`.
            _ => follows_operand && (after.is_ascii_digit() || matches!(after, '(' | '-')),
        }
    }

    /// Whether a star marks a pointer, as in `*const T`, `char *name` or `*a and *b`.
    fn is_pointer(&self, at: usize, end: usize) -> bool {
        let rest = &self.text[end..];
        let after_name = rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
        let name = &rest[..rest.len() - after_name.len()];
        if name.is_empty() || after_name.starts_with('*') {
            return false;
        }
        let next_opens = rest.find('*').map(|offset| end + offset).is_some_and(|next| {
            self.before(next) == ' ' && self.after(next + 1).is_ascii_alphabetic()
        });
        let earlier = self.text[..at].strip_suffix(' ').and_then(|it| it.rsplit([' ', '(']).next());
        next_opens
            || matches!(name, "const" | "mut" | "args")
            || earlier.is_some_and(|word| C_TYPES.contains(&word))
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
        if is_slash(before)
            || is_slash(after)
            || is_member
            || self.is_suffix(end)
            || (end - at == 1 && self.is_edge_of_name(at))
        {
            self.hide(at..end);
        }
        end
    }

    /// Whether an underscore starts or ends a name, as in `_id and class_`, rather than a phrase.
    fn is_edge_of_name(&self, at: usize) -> bool {
        let (before, after) = (self.before(at), self.after(at + 1));
        if before.is_alphanumeric() {
            let head = &self.text[..at];
            let is_last = |word| head.strip_suffix(word).is_some_and(|it| it.ends_with(' '));
            return !after.is_alphanumeric() && KEYWORDS.iter().copied().any(is_last);
        }
        let rest = &self.text[at + 1..];
        let after_name = rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric());
        let is_code = rest[..rest.len() - after_name.len()].contains(char::is_uppercase)
            || after_name.starts_with('(')
            || self.is_suffix(self.text.len() - after_name.len());
        let is_listed =
            [", ", " and ", " or ", " vs", " to "].iter().any(|it| after_name.starts_with(it));
        // In `_a.rs_` both underscores belong to one word, which is in italics.
        let ends_in_word = || rest.find(['_', ' ']).is_some_and(|it| rest[it..].starts_with('_'));
        after.is_ascii_lowercase() && (is_code || is_listed) && !ends_in_word()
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
        let (before, after) = (self.before(at), self.after(end));
        match end - at {
            1 => self.hide(at..end),
            // As with stars, a hidden letter lets them stand between punctuation and a word.
            2 if self.open_emphasis.is_struck && !before.is_whitespace() => {
                self.open_emphasis.is_struck = false;
                if after.is_alphanumeric() && !before.is_alphanumeric() {
                    self.hide(end..end + after.len_utf8());
                }
            }
            2 if !after.is_whitespace() => {
                self.open_emphasis.is_struck = true;
                if before.is_alphanumeric() && !after.is_alphanumeric() {
                    self.hide(at - before.len_utf8()..at);
                }
            }
            _ => {}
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
