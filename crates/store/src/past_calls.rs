//! The latest tool calls of all sessions, read at a cost that does not grow with the history.

use jiff::Timestamp;
use model::{Body, ItemId, Result, SessionId, ToolCall};
use rusqlite::params;

use crate::{Db, sql::Columns};

const MAX_CALLS: u32 = 2000;
/// A project's calls are looked for among this many of all projects.
const MAX_SCANNED: u32 = 50_000;
/// A call holds its output, which can be large.
const MAX_BYTES: i64 = 16 << 20;

pub struct PastCall {
    pub call: ToolCall,
    pub item: ItemId,
    pub position: u32,
    pub at: Timestamp,
    pub session: SessionId,
    pub agent: String,
    /// The session's folder, and the top of its working tree.
    pub dir: String,
    pub root: String,
}

impl Db<'_> {
    /// The calls in the project with this key, or in all projects, newest first.
    pub fn latest_calls(&self, project_key: Option<&str>) -> Result<Vec<PastCall>> {
        let numbers: Vec<i64> = self.rows(
            "SELECT number FROM (SELECT number, session_id FROM items INDEXED BY items_calls
                                 WHERE kind = 'tool' ORDER BY number DESC LIMIT ?2)
             WHERE ?1 IS NULL OR session_id IN (
                 SELECT sessions.id FROM sessions JOIN projects ON projects.id = project_id WHERE key = ?1)
             ORDER BY number DESC LIMIT ?3",
            params![project_key, MAX_SCANNED, MAX_CALLS],
            |row| row.get(0),
        )?;
        let (mut calls, mut bytes) = (Vec::new(), 0);
        for number in numbers {
            let Some((call, size)) = self.past_call(number)? else { continue };
            calls.push(call);
            bytes += size;
            if bytes > MAX_BYTES {
                break;
            }
        }
        Ok(calls)
    }

    /// With its size in bytes.
    fn past_call(&self, number: i64) -> Result<Option<(PastCall, i64)>> {
        let sql = "SELECT items.id, items.position, items.at, items.session_id, body,
                          octet_length(body) AS size, agent, dir,
                          coalesce(turns.root, projects.root) AS root
                   FROM items JOIN sessions ON sessions.id = items.session_id
                   JOIN projects ON projects.id = project_id LEFT JOIN turns ON turns.id = turn_id
                   WHERE number = ?1";
        let found = self.row(sql, [number], |row| {
            let Body::Tool(call) = row.json("body")? else { return Ok(None) };
            let call = PastCall {
                call,
                item: row.text("id")?,
                position: row.get("position")?,
                at: row.time("at")?,
                session: row.text("session_id")?,
                agent: row.get("agent")?,
                dir: row.get("dir")?,
                root: row.get("root")?,
            };
            Ok(Some((call, row.get("size")?)))
        })?;
        Ok(found.flatten())
    }
}
