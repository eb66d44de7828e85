//! `repeat_history DATABASE COPIES` lengthens a JFYI history by copies of itself, each a day older
//! and under its own session ids. Recording a million interactions one by one would take minutes.

use anyhow::{Context, Result};
use rusqlite::Connection;

/// `?1` numbers the copy, and `?2` is the last interaction of the original.
const COPY: [&str; 5] = [
    "INSERT INTO interactions (id, user_id, agent_id, session_id, project_id, was_corrected,
         correction_latency_s, num_edits, friction, long_response, summarized, created_at)
     SELECT id + ?1 * ?2, user_id, agent_id, ?1 || session_id, project_id, was_corrected,
         correction_latency_s, num_edits, friction, long_response, summarized,
         created_at - ?1 * 86400000
     FROM interactions WHERE id <= ?2",
    "INSERT INTO excerpts SELECT interaction_id + ?1 * ?2, user_id, prompt, response
     FROM excerpts WHERE interaction_id <= ?2",
    "INSERT INTO relevant_rules SELECT interaction_id + ?1 * ?2, rule_id, boosted_revision
     FROM relevant_rules WHERE interaction_id <= ?2",
    "INSERT INTO friction_events
     SELECT NULL, user_id, agent_id, interaction_id + ?1 * ?2, ?1 || session_id, event_type,
         description, created_at - ?1 * 86400000
     FROM friction_events WHERE interaction_id <= ?2",
    "INSERT INTO episodes
     SELECT NULL, user_id, ?1 || session_id, event_type, summary, interactions, corrections, model,
         fallback_reason, created_at - ?1 * 86400000
     FROM episodes WHERE (user_id, session_id) IN
         (SELECT user_id, session_id FROM interactions WHERE id <= ?2)",
];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let db = Connection::open(arguments.next().context("name a database")?)?;
    let copies: i64 = arguments.next().context("say how many copies")?.parse()?;
    let last: i64 = db.query_row("SELECT max(id) FROM interactions", [], |row| row.get(0))?;
    // Through the log, every page would be written twice. JFYI switches it on again.
    db.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; BEGIN")?;
    for copy in 1..=copies {
        for statement in COPY {
            db.execute(statement, [copy, last])?;
        }
    }
    Ok(db.execute_batch("COMMIT")?)
}
