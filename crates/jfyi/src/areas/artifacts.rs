//! Large texts that agents keep out of their context. Each is a row and an owner-only file.

use std::{
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OptionalExtension, params};
use uuid::Uuid;

use crate::base::{Caller, Error, Result, UserId, folder, now, select};

pub(crate) const SIZE_LIMIT: usize = 4 << 20;
/// Even the smallest file takes this much of a disk, and so counts as this much of the quota.
const BLOCK: i64 = 4096;
pub(crate) const HANDLE_PREFIX: &str = "artifact:";
/// Names the newest artifact of the caller's session, or of the user if the caller has no session.
const LATEST: &str = "latest";

pub(crate) struct Artifact<'a> {
    pub content: &'a str,
    pub kind: &'a str,
    pub session_id: Option<&'a str>,
    pub compiled_view: Option<&'a str>,
}

/// Fails unless the user's quota has room for `content`.
pub(crate) fn check_room(
    db: &Connection,
    user: UserId,
    content: &str,
    quota_mib: u32,
) -> Result<()> {
    let query = "SELECT coalesce(sum(max(size_bytes, ?)), 0) FROM artifacts WHERE user_id = ?";
    let used: i64 = db.query_row(query, params![BLOCK, user], |row| row.get(0))?;
    if used + BLOCK.max(content.len() as i64) > i64::from(quota_mib) << 20 {
        let problem = format!(
            "does not fit in the {quota_mib} MiB for artifacts. \
             Ask the user to delete old sessions, or to raise JFYI_ARTIFACT_QUOTA_MIB"
        );
        return Err(Error::invalid("content", problem));
    }
    Ok(())
}

/// Returns the new artifact's id.
pub(crate) fn store(db: &Connection, user: UserId, artifact: Artifact) -> Result<String> {
    let id = Uuid::new_v4().to_string();
    let Artifact { content, kind, session_id, compiled_view } = artifact;
    db.execute(
        "INSERT INTO artifacts (id, user_id, session_id, type, size_bytes, compiled_view, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![id, user, session_id, kind, content.len() as i64, compiled_view, now()],
    )?;
    let folder = folder_of(db, user)?;
    let write = || {
        folder::create_private(&folder)?;
        // A temporary file is owner-only from the start, and is removed if the disk fills up.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(content.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(folder.join(&id))?)
    };
    write().map_err(|cause| Error::file("write an artifact in", &folder, cause))?;
    Ok(id)
}

/// The file of one of the caller's artifacts, named by its id, its handle or [`LATEST`].
/// A session's token finds only those of its session.
pub(crate) fn find(db: &Connection, caller: &Caller, name: &str) -> Result<PathBuf> {
    let name = name.split('|').next().unwrap_or_default().trim();
    let name = name.trim_start_matches("handle:").trim_start().trim_start_matches(HANDLE_PREFIX);
    let id = match name {
        LATEST => db.query_row(
            "SELECT id FROM artifacts WHERE user_id = ?1 AND (?2 IS NULL OR session_id = ?2)
             ORDER BY rowid DESC LIMIT 1",
            params![caller.user, caller.bound_session()],
            |row| row.get::<_, String>(0),
        ),
        id => db.query_row(
            "SELECT id FROM artifacts
             WHERE user_id = ?1 AND (?2 IS NULL OR session_id = ?2) AND id = ?3",
            params![caller.user, caller.bound_session(), id],
            |row| row.get(0),
        ),
    };
    let folder = folder_of(db, caller.user)?;
    id.optional()?.map(|id| folder.join(id)).filter(|file| file.exists()).ok_or_else(|| {
        Error::NotFound("`artifact_id`: there is no such artifact. Call `store_artifact`.".into())
    })
}

/// Deletes a session's artifacts and returns their number. The files cannot be rolled back, so this
/// belongs at the end of its transaction.
pub(crate) fn delete(db: &Connection, user: UserId, session: &str) -> Result<usize> {
    let statement = "DELETE FROM artifacts WHERE user_id = ? AND session_id = ? RETURNING id";
    let ids: Vec<String> = select(db, statement, params![user, session], |row| row.get(0))?;
    for id in &ids {
        let file = folder_of(db, user)?.join(id);
        if let Err(cause) = fs::remove_file(&file)
            && cause.kind() != ErrorKind::NotFound
        {
            return Err(Error::file("delete", &file, cause));
        }
    }
    Ok(ids.len())
}

fn folder_of(db: &Connection, user: UserId) -> Result<PathBuf> {
    let data = db.path().and_then(|database| Path::new(database).parent());
    let data =
        data.ok_or_else(|| Error::system("keep artifacts", "the data folder's path is not UTF-8"))?;
    Ok(data.join("artifacts").join(user.0.to_string()))
}
