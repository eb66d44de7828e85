//! Bare addresses, and the destinations of links as models write them.

use linkify::{LinkFinder, LinkKind};

use super::{line::Line, literals::Kind};
use crate::element::is_safe_to_open;

const MAX_URL_BYTES: usize = 4096;

impl<'a> Line<'_, 'a> {
    /// `at` is the colon after a scheme, or the dot after `www`.
    pub(super) fn bare_url(&mut self, at: usize) -> Option<usize> {
        let (text, head) = (self.text, &self.text.as_bytes()[..at]);
        let starts: &[&str] = if text[at..].starts_with("://") {
            &["https", "http"]
        } else if text[at..].starts_with('.') {
            &["www"]
        } else {
            return None;
        };
        let start = starts.iter().find_map(|start| {
            let offset = at.checked_sub(start.len())?;
            head[offset..].eq_ignore_ascii_case(start.as_bytes()).then_some(offset)
        })?;
        let before = self.before(start);
        if start < self.urls_from || before.is_ascii_alphanumeric() || "/@".contains(before) {
            return None;
        }

        let rest = &text[start..];
        let end = rest.char_indices().find(|&(offset, character)| {
            ends_url(self.before(start + offset), character)
                || ["**", "]("].iter().any(|it| rest[offset..].starts_with(it))
        });
        let word = end
            .map_or(rest, |(end, _)| &rest[..end])
            .trim_end_matches(|it| "*_~.,:;!?".contains(it));
        let mut finder = LinkFinder::new();
        finder.kinds(&[LinkKind::Url]).url_must_have_scheme(text[at..].starts_with(':'));
        let link = finder.links(word).next().filter(|it| it.start() == 0 && it.end() > at - start);
        // Searching a long word again for each address in it would take quadratic time.
        self.urls_from = start + word.len();
        let end = link.filter(|it| it.end() <= MAX_URL_BYTES)?.end();
        Some(self.span(start..start + end, Kind::Url))
    }

    /// Passes over `<https://…>`. The parser would take `<std::string>` for an address too.
    pub(super) fn autolink(&mut self, at: usize) -> usize {
        let rest = &self.text[at + 1..];
        match rest.find(['<', '>', ' ']) {
            Some(end) if rest[end..].starts_with('>') && rest[..end].contains([':', '@']) => {
                if is_address(&rest[..end]) {
                    return at + end + 2;
                }
                self.hide(at..at + 1);
                at + 1
            }
            _ => at + 1,
        }
    }

    pub(super) fn open_bracket(&mut self, at: usize) -> usize {
        self.brackets.push(at);
        at + 1
    }

    pub(super) fn close_bracket(&mut self, at: usize) -> usize {
        let (Some(opening), Some(destination)) = (self.brackets.pop(), self.destination(at + 1))
        else {
            return at + 1;
        };
        let range = at + 2..at + 2 + destination.len();
        let before = self.before(opening);
        let is_index = before.is_ascii_alphanumeric() || matches!(before, '_' | ']');
        if is_index && !is_path(destination) {
            // A call such as `handlers[name](event)` is no link.
            self.hide(at + 1..at + 2);
            return at + 2;
        }
        let is_standard = destination.starts_with('<') || destination.ends_with(['"', '\'']);
        let is_windows =
            destination.split('\\').skip(1).any(|it| it.starts_with(char::is_alphanumeric));
        if !is_standard && (is_windows || destination.trim().contains(' ')) {
            if !is_path(destination) {
                return at + 1;
            }
            self.hide(range.clone());
        }
        range.end
    }

    /// What stands between the parenthesis at `at` and its match.
    fn destination(&self, at: usize) -> Option<&'a str> {
        let rest = self.text[at..].strip_prefix('(')?;
        let mut depth = 0_usize;
        for (offset, byte) in rest.bytes().enumerate() {
            match byte {
                b'(' if rest[..offset].ends_with(']') => return None,
                b'`' => return None,
                b'(' => depth += 1,
                b')' if depth == 0 => return Some(&rest[..offset]),
                b')' => depth -= 1,
                _ => {}
            }
        }
        None
    }
}

fn is_address(text: &str) -> bool {
    let domain = text.split_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    let is_email = !text.contains([':', '/'])
        && domain.is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic));
    is_email || is_safe_to_open(text)
}

/// Whether a destination reads like a file or an address, rather than words or arguments.
fn is_path(destination: &str) -> bool {
    let file = destination.split([':', '#']).next().unwrap_or_default();
    let has_suffix = file.rsplit_once('.').is_some_and(|(_, suffix)| {
        suffix.len() <= 5
            && suffix.starts_with(|first: char| first.is_ascii_alphabetic())
            && suffix.bytes().all(|it| it.is_ascii_alphanumeric())
    });
    (has_suffix || destination.contains(['/', '\\']))
        && ![", ", " /", "/ ", " |"].iter().any(|words| destination.contains(words))
}

/// Chinese, Japanese and Korean put no space between an address and what follows it.
fn ends_url(before: char, character: char) -> bool {
    match character {
        // Punctuation, and the hiragana of Japanese particles.
        '\u{2010}'..='\u{206f}' | '\u{3000}'..='\u{309f}' | '\u{ff00}'..='\u{ffef}' => true,
        '\u{30a0}'..='\u{d7af}' => before.is_ascii_alphanumeric(),
        _ => character.is_whitespace() || "<>|`\"\\".contains(character),
    }
}
