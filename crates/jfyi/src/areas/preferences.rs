//! The settings that each user stores in the database.

use rusqlite::{Connection, params};

use crate::base::{Result, UserId};

pub(crate) fn store_excerpts(db: &Connection, user: UserId) -> Result<bool> {
    let mut statement = db.prepare_cached("SELECT store_excerpts FROM users WHERE id = ?")?;
    Ok(statement.query_row([user], |row| row.get(0))?)
}

pub(crate) fn set_store_excerpts(db: &Connection, user: UserId, store: bool) -> Result<()> {
    db.execute("UPDATE users SET store_excerpts = ? WHERE id = ?", params![store, user])?;
    Ok(())
}
