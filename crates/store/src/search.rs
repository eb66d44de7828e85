//! Finding messages, commands and paths. Text that Frond wrote is never found.
//!
//! The index knows which items hold each trigram, or run of three characters, in any script. It
//! narrows a search down to candidates, whose text then decides.

use std::{cmp::Reverse, collections::BTreeSet};

use model::{Context, Hit, OwnPrompt, Result, SearchFilter, SessionId};
use regex::{Regex, RegexBuilder};
use rusqlite::{Row, params};

use crate::{
    Db,
    items::{NUMBERS_IN_HOUR, first_number_in_hour},
    sql::{Columns, Json, Text},
};

/// A short term with this many entries in the index is found sooner by reading the newest messages.
const MAX_SHORT_TERM_ENTRIES: usize = 5000;

/// The SQL that selects the items which may match. Its parameters are `key` and a range of numbers.
struct Candidates {
    from: &'static str,
    order: &'static str,
    key: Option<String>,
}

impl Db<'_> {
    /// The items that hold all of `terms`, newest first. Each hit has the whole text as its match.
    pub fn search(
        &self,
        terms: &[&str],
        session: Option<SessionId>,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        self.search_filtered(terms, session, &SearchFilter::default(), limit)
    }

    pub fn search_filtered(
        &self,
        terms: &[&str],
        session: Option<SessionId>,
        SearchFilter { project, agent, calls, since, before }: &SearchFilter,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        let pattern =
            |term: &&str| RegexBuilder::new(&regex::escape(term)).case_insensitive(true).build();
        let patterns: Vec<Regex> = terms
            .iter()
            .map(pattern)
            .collect::<Result<_, _>>()
            .context("Cannot search for that")?;
        let Candidates { from, order, key } = self.candidates(terms, session)?;
        let sql = format!(
            "SELECT searchable.text, id, session_id, position, kind, at FROM {from}
             AND at >= ?4 AND at < ?5 AND coalesce((kind = 'tool') = ?8, true) AND (coalesce(?6, ?7) IS NULL OR +session_id IN (
                 SELECT sessions.id FROM sessions JOIN projects ON projects.id = project_id
                 WHERE coalesce(key = ?6, true) AND coalesce(agent = ?7, true)))
             ORDER BY {order} DESC"
        );
        let params = params![
            key,
            since.map_or(0, first_number_in_hour),
            before.map_or(i64::MAX, |time| first_number_in_hour(time) + NUMBERS_IN_HOUR),
            since.map_or(i64::MIN, |time| time.as_millisecond()),
            before.map_or(i64::MAX, |time| time.as_millisecond()),
            project,
            agent,
            calls,
        ];
        let mut hits = self.first_rows(&sql, params, limit as usize, |row| {
            let text = row.get_ref(0)?.as_str()?;
            patterns.iter().all(|pattern| pattern.is_match(text)).then(|| read_hit(row)).transpose()
        })?;
        // Within an hour, numbers follow the order of storing, and an import stores session by session.
        hits.sort_by_key(|hit| Reverse(hit.at));
        Ok(hits)
    }

    fn candidates(&self, terms: &[&str], session: Option<SessionId>) -> Result<Candidates> {
        let candidates = |from, order, key| Ok(Candidates { from, order, key });
        // The index would lead through the matches of all other sessions.
        if let Some(session) = session {
            let from = "searchable WHERE session_id = ?1 AND +number >= ?2 AND +number < ?3";
            return candidates(from, "position", Some(session.to_string()));
        }
        let trigrams: Vec<_> = terms.iter().flat_map(|term| quoted_trigrams(term)).collect();
        if !trigrams.is_empty() {
            let from = "message_index(?1) CROSS JOIN searchable ON number = message_index.rowid
                WHERE message_index.rowid >= ?2 AND message_index.rowid < ?3";
            return candidates(from, "message_index.rowid", Some(trigrams.join(" ")));
        }
        for term in terms {
            if let Some(numbers) = self.messages_with_short_term(term)? {
                let from = "searchable WHERE number IN (SELECT value FROM json_each(?1))
                    AND +number >= ?2 AND +number < ?3";
                return candidates(from, "number", Some(serde_json::json!(numbers).to_string()));
            }
        }
        candidates("searchable WHERE ?1 IS NULL AND number >= ?2 AND number < ?3", "number", None)
    }

    /// The messages with a trigram that begins with a term of one or two characters, unless they are many.
    fn messages_with_short_term(&self, term: &str) -> Result<Option<Vec<i64>>> {
        let spellings =
            term.chars().map(case_foldings).fold(vec![String::new()], |starts, letters| {
                starts
                    .iter()
                    .flat_map(|start| letters.iter().map(move |it| start.clone() + it))
                    .collect()
            });
        let numbers = self.first_rows(
            "SELECT doc FROM json_each(?1) CROSS JOIN message_trigrams
             WHERE term >= value AND term <= value || char(0x10FFFF, 0x10FFFF)",
            [Json(spellings)],
            MAX_SHORT_TERM_ENTRIES,
            |row| row.get(0),
        )?;
        Ok((numbers.len() < MAX_SHORT_TERM_ENTRIES).then_some(numbers))
    }

    /// Newest first.
    pub fn own_prompts(&self, session: Option<SessionId>, limit: u32) -> Result<Vec<OwnPrompt>> {
        let scope = if session.is_some() { "session_id = ?1" } else { "?1 IS NULL" };
        let sql = format!(
            "SELECT * FROM messages WHERE kind = 'user' AND {scope} ORDER BY number DESC LIMIT ?2"
        );
        self.rows(&sql, params![session.map(Text), limit], |row| {
            Ok(OwnPrompt {
                session: row.text("session_id")?,
                item: row.text("id")?,
                position: row.get("position")?,
                text: row.get("text")?,
            })
        })
    }
}

/// What the index may hold for a letter. SQLite folds case by older tables than Rust's, turns a
/// final sigma into a plain one, and replaces two non-characters.
fn case_foldings(letter: char) -> BTreeSet<String> {
    let kept = if matches!(letter, '\u{fffe}' | '\u{ffff}') { '\u{fffd}' } else { letter };
    let folded = letter.to_uppercase().flat_map(char::to_lowercase).collect();
    BTreeSet::from([kept.into(), letter.to_lowercase().collect(), folded])
}

/// Just enough trigrams to cover the term. Each further one costs more than the candidates that it
/// rules out.
fn quoted_trigrams(term: &str) -> Vec<String> {
    let letters: Vec<char> = term.chars().collect();
    let quoted =
        |trigram: &[char]| format!("\"{}\"", String::from_iter(trigram).replace('"', "\"\""));
    letters.chunks_exact(3).chain(letters.windows(3).last()).map(quoted).collect()
}

fn read_hit(row: &Row) -> rusqlite::Result<Hit> {
    let kind: String = row.get("kind")?;
    Ok(Hit {
        session: row.text("session_id")?,
        item: row.text("id")?,
        position: row.get("position")?,
        by_user: kind == "user",
        is_call: kind == "tool",
        at: row.time("at")?,
        before: String::new(),
        matched: row.get("text")?,
        after: String::new(),
    })
}
