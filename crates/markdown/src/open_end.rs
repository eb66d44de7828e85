//! The end of a rendering, where text that cannot change the structure is added without parsing.
//! Most pieces of a stream are such text.

use memchr::{memchr, memchr_iter, memchr2, memchr2_iter};

use crate::{
    direction::is_right_to_left,
    escape::escape,
    lines::{line_start, lines_with_ends},
    run::Run,
};

#[derive(Clone, Copy)]
pub(crate) enum OpenEnd {
    /// A paragraph or list item ends with plain words at this place in its run's HTML, and has
    /// room for this many more bytes.
    Words { position: usize, bytes: usize },
    /// An unindented fence is open, and its run has room for this much more.
    Code { lines: usize, bytes: usize },
}

impl OpenEnd {
    /// For the `words` that end `block`, the source of a paragraph or item.
    pub(crate) fn after_words(
        block: &str,
        words: &str,
        position: usize,
        bytes: usize,
    ) -> Option<Self> {
        // Without a letter the line may yet become a marker, a rule or the line under a table's
        // header. A `<` may yet start HTML, and `]:` a definition. The signs in the last word may
        // yet turn out to be those of a path, a price or an address.
        let last_word = block.trim_end_matches(' ').rsplit([' ', '\n']).next().unwrap_or_default();
        let is_final = last_word.chars().all(is_plain)
            && !may_hold_url(last_word.as_bytes())
            && words.ends_with(is_plain)
            && words.contains(char::is_alphabetic)
            && memchr(b'<', &block.as_bytes()[line_start(block, block.len())..]).is_none()
            && !block.contains("]:");
        is_final.then_some(Self::Words { position, bytes })
    }

    /// Adds `text[from..]` to the run if that is safe, and says whether it was.
    pub(crate) fn extend(&mut self, run: &mut Run, text: &str, from: usize) -> bool {
        let added = &text[from..];
        match self {
            Self::Words { position, bytes }
                if added.len() < *bytes
                    && added.chars().all(is_plain)
                    && !may_hold_url(&text.as_bytes()[from.saturating_sub("www".len())..]) =>
            {
                *bytes -= added.len();
                // Spaces show only once something follows them.
                let shown = text[..from].trim_end_matches(' ').len();
                let closing = run.html.split_off(*position);
                escape(&mut run.html, text[shown..].trim_end_matches(' '));
                *position = run.html.len();
                run.html.push_str(&closing);
                true
            }
            Self::Words { .. } => false,
            Self::Code { lines, bytes } => {
                let may_close = |line: &str| {
                    line.trim_start_matches(' ').starts_with(['`', '~'])
                        || line.trim_ascii_end().ends_with('`')
                };
                let ended = memchr_iter(b'\n', added.as_bytes()).count();
                let last_lines = &text[line_start(text, from)..];
                // The parser leaves out a last line of spaces, which may yet be the fence's indent.
                let ends_in_indent =
                    text.ends_with(' ') && text.trim_end_matches(' ').ends_with('\n');
                let fits = ended < *lines
                    && !ends_in_indent
                    && added.len() < *bytes
                    && memchr2(b'\r', b'\0', last_lines.as_bytes()).is_none()
                    && !lines_with_ends(last_lines).any(may_close);
                let Some(code) = run.codes.last_mut().filter(|_| fits) else { return false };
                code.extend(added);
                (*lines, *bytes) = (*lines - ended, *bytes - added.len());
                true
            }
        }
    }
}

/// Whether the text has the `://` or the `www.` of a bare address.
fn may_hold_url(text: &[u8]) -> bool {
    memchr2_iter(b':', b'.', text).any(|at| {
        text[at..].starts_with(b"://")
            || text[at.saturating_sub(3)..=at].eq_ignore_ascii_case(b"www.")
    })
}

/// Whether the character means nothing to Markdown in the middle of a line of words.
fn is_plain(character: char) -> bool {
    match character {
        'a'..='z' | ' ' | ',' | '.' | ':' | '?' | '!' | '-' | '/' | '+' | '=' | '%' => true,
        _ => character.is_alphanumeric() && !is_right_to_left(character),
    }
}
