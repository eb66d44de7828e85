//! Which session to summarize next, and making sure that only one process does.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::draft::{Draft, Turn};
use crate::areas::memory::episodes::{self, Episode};
use crate::base::{Result, UserId, now, select, time};

/// The most interactions in one summary, which bounds a request to the model.
const BATCH: u32 = 20;
const COMPACTED: u32 = 5;

pub(crate) struct Due {
    user: UserId,
    session: String,
    needs_compaction: bool,
}

pub(crate) struct Claim {
    id: i64,
    due: Due,
    /// The ids of the episodes to compact, or else of the interactions to summarize.
    sources: Vec<i64>,
}

/// The latest session with 3 new interactions or over 10 episodes that nobody is working on.
pub(crate) fn next_due(db: &Connection) -> Result<Option<Due>> {
    Ok(db
        .prepare_cached(
            "SELECT user_id, session_id, episodes > 10 FROM sessions INDEXED BY sessions_due
             WHERE (unsummarized >= 3 OR episodes > 10) AND NOT EXISTS (
                 SELECT 1 FROM summary_claims
                 WHERE user_id = sessions.user_id AND session_id = sessions.session_id
                 AND expires_at > ?)
             ORDER BY last_at DESC LIMIT 1",
        )?
        .query_row([now()], |row| {
            Ok(Due { user: row.get(0)?, session: row.get(1)?, needs_compaction: row.get(2)? })
        })
        .optional()?)
}

pub(crate) fn claim(db: &Connection, lease: Duration) -> Result<Option<(Claim, Draft)>> {
    let Some(due) = next_due(db)? else { return Ok(None) };
    let id = db
        .prepare_cached(
            "REPLACE INTO summary_claims (user_id, session_id, expires_at) VALUES (?, ?, ?)",
        )?
        .insert(params![due.user, due.session, now() + lease.as_millis() as i64])?;
    let (sources, draft) = if due.needs_compaction {
        let oldest = episodes::oldest(db, due.user, &due.session, COMPACTED)?;
        let (ids, oldest): (_, Vec<_>) = oldest.into_iter().unzip();
        (ids, Draft::of_episodes(&oldest))
    } else {
        let (ids, turns): (_, Vec<_>) = unsummarized(db, &due)?.into_iter().unzip();
        (ids, Draft::of_turns(&turns))
    };
    Ok(draft.map(|draft| (Claim { id, due, sources }, draft)))
}

fn unsummarized(db: &Connection, due: &Due) -> Result<Vec<(i64, Turn)>> {
    let query = "SELECT id, prompt, response, iif(was_corrected, ifnull(
                     (SELECT description FROM friction_events WHERE interaction_id = i.id),
                     'no reason given'), NULL), created_at
                 FROM interactions AS i INDEXED BY interactions_to_summarize
                 LEFT JOIN excerpts ON interaction_id = id
                 WHERE i.user_id = ? AND session_id = ? AND NOT summarized
                 ORDER BY created_at, id LIMIT ?";
    select(db, query, params![due.user, due.session, BATCH], |row| {
        let (prompt, response, correction) = (row.get(1)?, row.get(2)?, row.get(3)?);
        Ok((row.get(0)?, Turn { prompt, response, correction, at: time(row, 4)? }))
    })
}

impl Claim {
    /// Stores the episode, unless another process took the claim over or the user deleted its text.
    pub(crate) fn complete(self, db: &Connection, episode: &Episode) -> Result<()> {
        if db.prepare_cached("DELETE FROM summary_claims WHERE id = ?")?.execute([self.id])? == 0 {
            return Ok(());
        }
        let (consume, place) = if self.due.needs_compaction {
            ("DELETE FROM episodes WHERE id = ?", self.sources.last().copied())
        } else {
            ("UPDATE interactions SET summarized = 1 WHERE id = ?", None)
        };
        for source in self.sources {
            db.prepare_cached(consume)?.execute([source])?;
        }
        episodes::add(db, self.due.user, &self.due.session, place, episode)
    }
}
