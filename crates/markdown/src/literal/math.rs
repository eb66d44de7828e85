//! TeX within a line, told from prices, shell variables and escaped brackets.

use super::{line::Line, literals::Kind};

impl Line<'_, '_> {
    /// `\(…\)` and `\[…\]`.
    pub(super) fn bracketed_math(&mut self, at: usize) -> Option<usize> {
        let (opening, closing) = match self.after(at + 1) {
            '(' => (b'(', b')'),
            '[' => (b'[', b']'),
            _ => return None,
        };
        let rest = &self.text.as_bytes()[at + 2..];
        let mut length = 0;
        loop {
            match rest[length..] {
                [b'\\', next, ..] if next == closing => break,
                [b'\\', next, ..] if next == opening => return None,
                [] | [b'`', ..] => return None,
                [b'\\', _, ..] => length += 2,
                _ => length += 1,
            }
        }
        let (tex, end) = (&self.text[at + 2..at + 2 + length], at + length + 4);
        // Within a sentence, `\[1\]` is a pair of escaped brackets.
        let is_math =
            opening == b'(' || has_sign(tex) || tex.starts_with(' ') || end - at == self.text.len();
        let (before, after) = (&self.text[..at], &self.text[end..]);
        // In `s/\(a\)/\1/` it is a group.
        let is_group = ["s/", "^", "\\"].iter().any(|it| before.ends_with(it))
            || matches!(
                after.trim_start_matches('/').as_bytes(),
                [b'\\', b'1'..=b'9' | b'+' | b'?' | b'{' | b'|', ..]
            );
        (is_math && !is_group && !tex.trim().is_empty() && !reads_as_code(tex))
            .then(|| self.math(at, end))
    }

    /// `$…$` and `$$…$$`.
    pub(super) fn dollar_math(&mut self, at: usize) -> usize {
        let opened = self.run_end(at);
        let rest = &self.text[opened..];
        let stop = rest.match_indices(['$', '`']).find(|(it, _)| !rest[..*it].ends_with('\\'));
        let Some((length, "$")) = stop else { return opened };
        let (tex, end) = (&rest[..length], self.run_end(opened + length));
        let is_math = match (opened - at, end - opened - length) {
            (1, 1) => {
                // The `$n$th` term is a formula, and `$a$b` are two variables.
                let is_ordinal = self.text[end..].starts_with("th ");
                let after = self.after(if is_ordinal { end + "th".len() } else { end });
                let is_in_name = self.before(at).is_ascii_alphanumeric()
                    || after.is_ascii_alphanumeric()
                    || matches!(after, '{' | '_');
                let folder = self.text[end..].strip_prefix('\\');
                let is_in_path = folder.is_some_and(|it| it.starts_with(char::is_alphabetic));
                !(is_in_name || is_in_path || tex.starts_with("env:")) && reads_as_math(tex)
            }
            (2, 2) => has_sign(tex) || reads_as_math(tex) || end - at == self.text.len(),
            _ => false,
        };
        if is_math { self.math(at, end) } else { opened }
    }

    fn math(&mut self, start: usize, end: usize) -> usize {
        self.span(start..end, Kind::Math(self.text[start..end].into()))
    }
}

fn has_sign(tex: &str) -> bool {
    tex.contains(['\\', '^', '_', '=', '+', '{', '<', '>'])
}

fn has_command(tex: &str) -> bool {
    tex.split('\\').skip(1).any(|name| name.starts_with(|first: char| first.is_ascii_lowercase()))
}

/// Whether the text between escaped brackets is a pattern, a command's options or plain words.
fn reads_as_code(tex: &str) -> bool {
    let tex = tex.trim();
    let is_name = |word: &str| word.len() > 2 && word.bytes().all(|it| it.is_ascii_lowercase());
    let has_option = tex.split(' ').any(|word| word.strip_prefix('-').is_some_and(is_name));
    let is_words = tex.split([' ', ',']).chain(tex.split("\\|")).any(is_name)
        && tex.split([' ', ',', '\\', '|']).all(|word| word.is_empty() || is_name(word));
    let is_pattern =
        [".*", ".+", ".\\+", "[^", "[[:", "0-9]", "a-z]", "A-Z]", "\\w*", "\\w\\+", "\\d+"]
            .iter()
            .any(|it| tex.contains(it));
    is_pattern
        || ((has_option || is_words) && !has_command(tex) && !tex.contains(['^', '=']))
        || matches!(tex, "or" | "," | "/" | "..." | "…")
}

/// Whether the text between two dollar signs is a formula, and not what lies between two prices or variables.
fn reads_as_math(tex: &str) -> bool {
    if tex.starts_with(char::is_whitespace) || tex.ends_with(char::is_whitespace) {
        // With spaces inside the signs, it takes a command or algebra: `$ \alpha $` or `$ x^2 $`.
        let longest_name = tex.split(|it: char| !it.is_alphabetic()).map(str::len).max();
        let is_algebra = matches!(longest_name, Some(1..=2)) && tex.contains(['^', '_', '=']);
        return tex.starts_with(' ') && tex.ends_with(' ') && (has_command(tex) || is_algebra);
    }
    if has_command(tex) {
        return true;
    }
    let is_word = |word: &str| {
        let word = word.trim_end_matches([',', '.']);
        word.len() > 1 && word.chars().all(char::is_alphabetic)
    };
    let is_prose =
        tex.contains(' ') && tex.split(' ').any(is_word) && !tex.contains(['=', '^', '(']);
    let is_price = tex.starts_with(|first: char| first.is_ascii_digit())
        && tex.contains('|')
        && !has_sign(tex);
    let ends_in_notation = tex.ends_with("^*")
        || tex.ends_with("^-")
        || (tex.ends_with('|') && tex.matches('|').count().is_multiple_of(2));
    let is_cut_off = tex.ends_with(['/', ':', ';', ',', '(', '[', '{', '=', '"', '|', '*', '-'])
        && !ends_in_notation;
    let has_other_script = tex.chars().any(|it| ('\u{3000}'..='\u{ffef}').contains(&it));
    !(is_prose || is_price || is_cut_off || has_other_script || tex.starts_with([',', ')', '/']))
}
