//! The end of a rendering, where text that cannot change the structure is added without parsing.
//! Most pieces of a stream are such text.

use crate::{direction::is_right_to_left, escape::escape, resume::line_start, run::Run};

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
        let is_settled = last_word.chars().all(is_inert)
            && words.ends_with(is_inert)
            && words.contains(char::is_alphabetic)
            && !block[line_start(block, block.len())..].contains('<')
            && !block.contains("]:");
        is_settled.then_some(Self::Words { position, bytes })
    }

    /// Adds `text[from..]` to the run if that is safe, and says whether it was.
    pub(crate) fn extend(&mut self, run: &mut Run, text: &str, from: usize) -> bool {
        let added = &text[from..];
        match self {
            Self::Words { position, bytes }
                if added.len() < *bytes
                    && added.chars().all(is_inert)
                    && !may_hold_address(text, from) =>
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
                let may_close = |line: &str| line.trim_start_matches(' ').starts_with(['`', '~']);
                let ended = added.matches('\n').count();
                // The parser leaves out a last line of spaces, which may yet be the fence's indent.
                let ends_in_indent =
                    text.ends_with(' ') && text.trim_end_matches(' ').ends_with('\n');
                let fits = ended < *lines
                    && !ends_in_indent
                    && added.len() < *bytes
                    && !text[line_start(text, from)..].contains(['\r', '\0'])
                    && !text[line_start(text, from)..].split('\n').any(may_close);
                let Some(code) = run.codes.last_mut().filter(|_| fits) else { return false };
                code.extend(added);
                (*lines, *bytes) = (*lines - ended, *bytes - added.len());
                true
            }
        }
    }
}

/// Whether the text from the word that goes on at `from` may hold a bare address.
fn may_hold_address(text: &str, from: usize) -> bool {
    let words = &text[text[..from].rfind([' ', '\n']).unwrap_or(0)..];
    words.contains("://") || words.as_bytes().windows(4).any(|it| it.eq_ignore_ascii_case(b"www."))
}

/// Whether the character means nothing to Markdown in the middle of a line of words.
fn is_inert(character: char) -> bool {
    (character.is_alphanumeric() && !is_right_to_left(character))
        || matches!(character, ' ' | ',' | '.' | ':' | '?' | '!' | '-' | '/' | '+' | '=' | '%')
}
