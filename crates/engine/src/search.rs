//! Search and find. What the user types is always taken literally.

use model::{Context, Hit, Result, SearchFilter, SessionId};
use regex::RegexBuilder;
use store::Db;

const MAX_TERMS: usize = 12;
const MAX_TERM_LENGTH: usize = 500;
const MAX_FINDS: u32 = 1000;
/// How many bytes of a message are shown before a match, and three times as many after it.
const CONTEXT_BYTES: usize = 40;

pub(crate) fn search(db: &Db, text: &str, filter: &SearchFilter, limit: u32) -> Result<Vec<Hit>> {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    hits(db, words.filter(|word| !word.is_empty()).take(MAX_TERMS), None, filter, limit)
}

pub(crate) fn find(
    db: &Db,
    session: SessionId,
    text: &str,
    filter: &SearchFilter,
) -> Result<Vec<Hit>> {
    let mut hits = hits(db, text.split('\0'), Some(session), filter, MAX_FINDS)?;
    hits.sort_by_key(|hit| hit.position);
    Ok(hits)
}

fn hits<'a>(
    db: &Db,
    terms: impl Iterator<Item = &'a str>,
    session: Option<SessionId>,
    filter: &SearchFilter,
    limit: u32,
) -> Result<Vec<Hit>> {
    let terms: Vec<_> = terms
        .filter(|term| !term.trim().is_empty())
        .map(|term| &term[..term.floor_char_boundary(MAX_TERM_LENGTH)])
        .collect();
    let Some(longest) = terms.iter().max_by_key(|term| term.len()) else { return Ok(Vec::new()) };
    let pattern = RegexBuilder::new(&regex::escape(longest))
        .case_insensitive(true)
        .build()
        .context("Cannot search for that")?;
    let cut = |hit: Hit| {
        let text = &hit.matched;
        let found = pattern.find(text).map_or(0..0, |found| found.range());
        let start = text.ceil_char_boundary(found.start.saturating_sub(CONTEXT_BYTES));
        let end = text.floor_char_boundary(found.end + 3 * CONTEXT_BYTES);
        let flat = |part: &str| part.replace(char::is_whitespace, " ");
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        Hit {
            before: format!("{}{}", dots(start > 0), flat(&text[start..found.start])),
            after: format!("{}{}", flat(&text[found.end..end]), dots(end < text.len())),
            matched: flat(&text[found]),
            ..hit
        }
    };
    Ok(db.search_filtered(&terms, session, filter, limit)?.into_iter().map(cut).collect())
}
