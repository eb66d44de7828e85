//! Which session a caller means.

use rusqlite::{Connection, OptionalExtension};

use crate::base::{Caller, Error, Result, arguments, non_blank};

/// Names the caller's own session, or the user's latest if the caller has none.
pub(crate) const CURRENT: &str = "current";

/// The session that a `session_id` argument means, if any.
///
/// With a session's token every id means that session. Refusing the others would break agents, which
/// make ids up.
pub(crate) fn resolve(
    db: &Connection,
    caller: &Caller,
    session_id: Option<&str>,
) -> Result<Option<String>> {
    match session_id {
        Some(CURRENT) if caller.binding.is_none() => Ok(db
            .prepare_cached(
                "SELECT session_id FROM interactions WHERE user_id = ?
                 ORDER BY created_at DESC, id DESC LIMIT 1",
            )?
            .query_row([caller.user], |row| row.get(0))
            .optional()?),
        Some(CURRENT) | None => Ok(caller.bound_session()),
        Some(id) => Ok(caller.bound_session().or(Some(arguments::line("session_id", id)?))),
    }
}

/// As [`resolve`], but it is an error if there is no session.
pub(crate) fn require(db: &Connection, caller: &Caller, id: &Option<String>) -> Result<String> {
    resolve(db, caller, non_blank(id))?.ok_or_else(|| match non_blank(id) {
        Some(_) => Error::invalid("session_id", "there is no current session yet"),
        None => Error::invalid("session_id", "is required"),
    })
}
