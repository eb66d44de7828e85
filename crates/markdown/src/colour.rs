//! Colours code a line at a time, as HTML or as the tokens of a diff.

use model::Token;

use crate::{
    escape::escape,
    grammar::{NO_CLASS, Reader},
};

/// So many lines above a part of a file are always parsed with it.
const NEAR_LINES: usize = 8;

#[derive(Clone)]
pub(crate) struct Highlighter {
    /// Absent when the language is unknown.
    reader: Option<Reader>,
    /// The class of the span that is open, and stays so while tokens of its class follow.
    class: &'static str,
}

impl Highlighter {
    pub(crate) fn new(language: &str) -> Self {
        Self { reader: Reader::for_language(language), class: NO_CLASS }
    }

    pub(crate) fn for_next_run(&self) -> Self {
        Self { class: NO_CLASS, ..self.clone() }
    }

    pub(crate) fn line(&mut self, line: &str, html: &mut String) {
        let tokens = self.reader.as_mut().map(|it| it.line(line)).unwrap_or_default();
        let mut start = 0;
        for (end, class) in tokens {
            self.token(&line[start..end], class, html);
            start = end;
        }
        // The line's end needs no colour, so a comment of many lines can stay one span.
        let class = if line[start..].trim().is_empty() { self.class } else { NO_CLASS };
        self.token(&line[start..], class, html);
    }

    pub(crate) fn close_span(&self, html: &mut String) {
        if self.class != NO_CLASS {
            html.push_str("</span>");
        }
    }

    fn token(&mut self, text: &str, class: &'static str, html: &mut String) {
        if !text.is_empty() && class != self.class {
            self.close_span(html);
            if class != NO_CLASS {
                html.extend(["<span class=\"", class, "\">"]);
            }
            self.class = class;
        }
        escape(html, text);
    }
}

/// The tokens of some lines of a file. `before` holds the lines above them, which may open a comment or a string.
pub fn tokens_of(path: &str, before: &[String], lines: &[String]) -> Vec<Vec<Token>> {
    let Some(mut reader) = Reader::for_file(path) else { return vec![Vec::new(); lines.len()] };
    // An unindented line after a blank one nearly always begins something, so parsing can start there.
    let begins = |pair: &[String]| {
        pair[0].is_empty()
            && pair[1].starts_with(|it: char| !it.is_whitespace())
            && pair[1].ends_with(['{', ':', '(', ';'])
    };
    let start = before.windows(2).rposition(begins).unwrap_or(0);
    // What lies further up matters only if it may open a comment or a string of several lines.
    let opens = |line: &String| {
        ["/*", "\"\"\"", "'''", "`", "<!--", "<s", "#\""].iter().any(|it| line.contains(it))
    };
    let near = before.len().saturating_sub(NEAR_LINES).max(start);
    let start = before[start..near].iter().position(opens).map_or(near, |at| start + at);
    let mut of_line = |line: &String| {
        let (mut tokens, mut start, mut units) = (Vec::<Token>::new(), 0, 0);
        for (end, class) in reader.line(line) {
            units += line[std::mem::replace(&mut start, end)..end].encode_utf16().count() as u32;
            tokens.pop_if(|last| last.1 == class);
            tokens.push(Token(units, class.into()));
        }
        tokens
    };
    before[start..].iter().for_each(|line| _ = of_line(line));
    lines.iter().map(of_line).collect()
}
