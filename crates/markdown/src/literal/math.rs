//! TeX within a line, told from prices, shell variables and escaped brackets.

use super::{Kind, inline::Line};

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
        (is_math && !tex.trim().is_empty()).then(|| self.math(at, end))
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
                !self.before(at).is_ascii_alphanumeric()
                    && !(after.is_ascii_alphanumeric() || matches!(after, '{' | '_'))
                    && reads_as_math(tex)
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

/// Whether the text between two dollar signs is a formula, and not what lies between two prices or variables.
fn reads_as_math(tex: &str) -> bool {
    if tex.starts_with(char::is_whitespace) || tex.ends_with(char::is_whitespace) {
        // Spaces inside the signs are usual only around a command, as in `$ \alpha $`.
        return tex.starts_with(' ') && tex.ends_with(' ') && has_command(tex);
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
    let is_cut_off = tex.ends_with(['/', ':', ';', ',', '(', '[', '{', '=', '"', '|', '*', '-'])
        && !tex.ends_with("^*")
        && !tex.ends_with("^-")
        && !(tex.ends_with('|') && tex.matches('|').count() % 2 == 0);
    let has_other_script = tex.chars().any(|it| ('\u{3000}'..='\u{ffef}').contains(&it));
    !(is_prose || is_price || is_cut_off || has_other_script || tex.starts_with([',', ')', '/']))
}
