//! Finding messages. Text that Frond wrote is never found.

use model::{Hit, OwnPrompt, Result, SessionId};
use rusqlite::params;

use crate::{
    Db,
    sql::{Columns, Json, Text},
};

/// The index holds every run of three characters, so it finds any longer text, in any script.
const SHORTEST_INDEXED: usize = 3;

impl Db<'_> {
    /// The messages that hold all of `terms`, newest first. Each hit has the whole message as its match.
    pub fn search(
        &self,
        terms: &[&str],
        session: Option<SessionId>,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        let (indexed, short): (Vec<&str>, Vec<&str>) =
            terms.iter().partition(|term| term.chars().count() >= SHORTEST_INDEXED);
        let phrases: Vec<_> =
            indexed.iter().map(|term| format!("\"{}\"", term.replace('"', "\"\""))).collect();
        // SQLite folds the case of ASCII letters only.
        let spellings = |term: &&str| [term.to_string(), term.to_lowercase(), term.to_uppercase()];
        let (source, order) = match (phrases.is_empty(), session) {
            (false, _) => (
                "message_index(?1) CROSS JOIN messages ON number = message_index.rowid WHERE",
                "message_index.rowid",
            ),
            (true, Some(_)) => ("messages WHERE session_id = ?2 AND", "position"),
            (true, None) => ("messages WHERE", "number"),
        };
        let sql = format!(
            "SELECT id, session_id, position, kind, messages.text FROM {source} (?2 IS NULL OR session_id = ?2)
             AND NOT EXISTS (
                SELECT 1 FROM json_each(?3) AS term WHERE NOT EXISTS (
                    SELECT 1 FROM json_each(term.value) WHERE instr(lower(messages.text), lower(value))))
             ORDER BY {order} DESC LIMIT ?4"
        );
        let short: Vec<_> = short.iter().map(spellings).collect();
        self.rows(&sql, params![phrases.join(" "), session.map(Text), Json(short), limit], |row| {
            Ok(Hit {
                session: row.text("session_id")?,
                item: row.text("id")?,
                position: row.get("position")?,
                by_user: row.get::<_, String>("kind")? == "user",
                before: String::new(),
                matched: row.get("text")?,
                after: String::new(),
            })
        })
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
