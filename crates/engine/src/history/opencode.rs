//! Reads OpenCode's database, also while OpenCode runs.

use std::{ops::ControlFlow, path::Path};

use jiff::Timestamp;
use model::{Context, Error, Result};
use rusqlite::{Connection, OpenFlags, params};
use url::Url;

const UNREADABLE: &str = "Cannot be read as OpenCode's database";
/// OpenCode's title for a session that the model has yet to name.
const UNTITLED: &str = "New session - ";

const SESSIONS: &str = "
    SELECT id, directory, title, max(time_updated, coalesce(
        (SELECT max(time_updated) FROM message WHERE session_id = session.id), 0), coalesce(
        (SELECT max(time_updated) FROM part WHERE message_id =
            (SELECT max(id) FROM message WHERE session_id = session.id)), 0))
    FROM session WHERE parent_id IS NULL";
/// Those that changed at or after ?2, in the form that `transcripts` reads. A part also counts as
/// changed when its message has, since that is what ends a reply which was cut short.
const ROWS: &str = "
    WITH messages AS MATERIALIZED (
        SELECT id, time_created, time_updated,
               iif(json_valid(data), json_remove(data, '$.summary.diffs', '$.system'), '{}') AS data
        FROM message WHERE session_id = ?1),
    changed AS (
        SELECT messages.time_created AS began, messages.id AS message_id, 0 AS is_last, part.id AS id,
               max(part.time_updated, messages.time_updated) AS updated, part.time_created AS at,
               messages.data AS message, part.rowid AS part
        FROM messages JOIN part ON part.message_id = messages.id
        UNION ALL SELECT time_created, id, 1, id, time_updated, time_updated, data, NULL FROM messages)
    SELECT updated, format('{\"id\":%s,\"at\":%d,\"message\":%s,\"part\":', json_quote(id), at, message), part
    FROM changed WHERE updated >= ?2 ORDER BY began, message_id, is_last, id";

/// One session.
pub(super) struct Row {
    pub id: String,
    pub dir: String,
    pub title: Option<String>,
    pub updated: Timestamp,
}

/// Leaves out those of subagents.
pub(super) fn sessions(path: &Path) -> Result<Vec<Row>> {
    let read = |row: &rusqlite::Row| {
        let (id, dir, title, updated): (_, _, String, _) = row.try_into()?;
        let title = Some(title).filter(|title| !title.starts_with(UNTITLED));
        Ok(Row {
            id,
            dir,
            title,
            updated: Timestamp::from_millisecond(updated).unwrap_or_default(),
        })
    };
    let rows = open(path)?.prepare(SESSIONS).and_then(|mut it| it.query_map([], read)?.collect());
    rows.context(UNREADABLE)
}

/// Visits a session's rows that changed at or after `since`. Returns the time of the latest change,
/// unless `visit` broke off.
pub(super) fn read(
    path: &Path,
    session: &str,
    since: u64,
    mut visit: impl FnMut(&str) -> Result<ControlFlow<()>>,
) -> Result<Option<u64>> {
    let database = open(path)?;
    let mut rows = database.prepare(ROWS).context(UNREADABLE)?;
    let mut parts =
        database.prepare("SELECT data FROM part WHERE rowid = ?1").context(UNREADABLE)?;
    let mut latest = since;
    // The parts are large, so they are fetched one by one and not sorted.
    let mut record = |row: &rusqlite::Row| {
        let (updated, head, part): (i64, String, Option<i64>) = row.try_into()?;
        latest = latest.max(updated.unsigned_abs());
        let part =
            part.map(|part| parts.query_one([part], |it| it.get::<_, String>(0))).transpose()?;
        Ok(format!("{head}{}}}", part.as_deref().unwrap_or("null")))
    };
    for record in rows.query_map(params![session, since as i64], &mut record).context(UNREADABLE)? {
        if visit(&record.context(UNREADABLE)?)?.is_break() {
            return Ok(None);
        }
    }
    Ok(Some(latest))
}

fn open(path: &Path) -> Result<Connection> {
    let mut url = Url::from_file_path(path).map_err(|()| Error::new(UNREADABLE))?;
    // Even a reader would create the log's files. Without a log, OpenCode is not running.
    let is_in_use = path.with_extension("db-wal").exists();
    url.set_query((!is_in_use).then_some("immutable=1"));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(url.as_str(), flags).context(UNREADABLE)
}
