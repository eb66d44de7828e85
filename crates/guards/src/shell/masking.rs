//! Hides from the grammar of words what it reads wrongly or at great cost. Positions stay the same,
//! so each piece's text can be taken from the original.

/// The grammar knows no heredoc inside `$(…)`, and takes time that doubles with each level. So it
/// sees only the outermost substitutions, and what they hold is parsed afterwards as a script.
pub(super) fn masked(text: &str, is_heredoc: bool) -> String {
    let mut masked = text.to_owned();
    let mut scanner = Scanner { text: text.as_bytes(), at: 0 };
    let mut quote = None;
    while let Some(byte) = scanner.next() {
        let (at, rest) = (scanner.at, scanner.rest());
        match (quote, byte) {
            (Some(open), _) if byte == open => quote = None,
            (Some(b'\''), _) => {}
            (_, b'\\') => scanner.at += 1,
            (None, b'\'' | b'"') if !is_heredoc => quote = Some(byte),
            // Arithmetic and `${…}` are read as ordinary text, in which substitutions are still found.
            (_, b'$') if rest.starts_with(b"((") => masked.replace_range(at - 1..at, "_"),
            (_, b'$') if rest.starts_with(b"[") || is_complex_parameter(rest) => {
                masked.replace_range(at..=at, "?");
            }
            (_, b'$') if rest.starts_with(b"(") => {
                scanner.at += 1;
                let end = scanner.closing_parenthesis().unwrap_or(text.len());
                masked.replace_range(at + 1..end, &"_".repeat(end - at - 1));
            }
            _ => {}
        }
    }
    masked
}

fn is_complex_parameter(rest: &[u8]) -> bool {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    rest.strip_prefix(b"{").is_some_and(|name| name.iter().find(|it| !is_name(it)) != Some(&b'}'))
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    fn next(&mut self) -> Option<u8> {
        self.text.get(self.at).copied().inspect(|_| self.at += 1)
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn take_until(&mut self, ends: &[u8]) -> &'a [u8] {
        let taken = self.rest().split(|byte| ends.contains(byte)).next().unwrap_or_default();
        self.at += taken.len();
        taken
    }

    /// Goes past the end of the substitution that has just opened, and returns where that is.
    fn closing_parenthesis(&mut self) -> Option<usize> {
        let (mut closers, mut heredocs) = (vec![b')'], Vec::new());
        while let Some(&closer) = closers.last() {
            let follows_space = self.text.get(self.at - 1)?.is_ascii_whitespace();
            match (closer, self.next()?) {
                (_, byte) if byte == closer => {
                    closers.pop();
                    // In `$((1 << 2))` it was a shift.
                    heredocs.retain(|(depth, _)| *depth <= closers.len());
                }
                (b'\'', _) => {}
                (_, b'\\') => self.at += 1,
                (b'"', b'$') if self.rest().starts_with(b"(") => {
                    self.at += 1;
                    closers.push(b')');
                }
                (b'"' | b'`', _) => {}
                (_, quote @ (b'\'' | b'"' | b'`')) => closers.push(quote),
                (_, b'(') => closers.push(b')'),
                (_, b'#') if follows_space => _ = self.take_until(b"\n"),
                (_, b'<') if self.rest().starts_with(b"<<") => self.at += 2,
                (_, b'<') if self.rest().starts_with(b"<") && heredocs.len() < 16 => {
                    heredocs.push((closers.len(), self.heredoc_tag()));
                }
                (_, b'\n') => {
                    heredocs.drain(..).try_for_each(|(_, tag)| self.skip_heredoc(&tag))?
                }
                _ => {}
            }
        }
        Some(self.at - 1)
    }

    fn heredoc_tag(&mut self) -> Vec<u8> {
        self.at += self.rest().iter().take_while(|byte| b"<- \t".contains(byte)).count();
        let word = self.take_until(b" \t\n;&|<>()");
        word.iter().copied().filter(|byte| !b"'\"\\".contains(byte)).collect()
    }

    fn skip_heredoc(&mut self, tag: &[u8]) -> Option<()> {
        loop {
            let line = self.take_until(b"\n");
            match line.trim_ascii_start().strip_prefix(tag) {
                Some(after @ ([] | [b')', ..])) => {
                    self.at -= after.len();
                    return Some(());
                }
                _ => self.next()?,
            };
        }
    }
}
