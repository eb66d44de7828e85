//! Renames, joins and splits the local user's projects. Each change can safely be repeated.
//!
//! Two rules count as the same only if their guards are too, so that no guard is lost on the way.

use rusqlite::{Connection, params};

use super::aliases::current_key;
use crate::base::{Result, UserId, now, select};

const USER: UserId = UserId::LOCAL;

pub(crate) fn rename(db: &Connection, old: &str, new: &str) -> Result<()> {
    let keys = [current_key(db, USER, new)?, current_key(db, USER, old)?];
    delete_alias(db, new)?;
    keys.iter().try_for_each(|key| make_alias(db, key, new))
}

pub(crate) fn set_folder(db: &Connection, key: &str, folder: &str) -> Result<()> {
    delete_alias(db, folder)?;
    make_alias(db, folder, &current_key(db, USER, key)?)
}

pub(crate) fn copy(db: &Connection, from: &str, to: &str) -> Result<()> {
    copy_rules(db, &current_key(db, USER, from)?, &current_key(db, USER, to)?, None)
}

pub(crate) fn record_sides(db: &Connection, from: &str, to: &str, checkout: &str) -> Result<()> {
    db.execute("DELETE FROM rule_sides WHERE checkout = ?", [checkout])?;
    record_side(db, from, to, checkout, true)?;
    record_side(db, to, from, checkout, false)
}

pub(crate) fn split(
    db: &Connection,
    from: &str,
    to: &str,
    checkout: &str,
    joined_by_mistake: bool,
) -> Result<()> {
    let from = current_key(db, USER, from)?;
    delete_alias(db, to)?;
    record_side(db, to, &from, checkout, false)?;
    let mistaken = joined_by_mistake.then_some(checkout);
    db.execute(
        "UPDATE rules SET project_id = ?3 WHERE user_id = ?1 AND project_id = ?2
         AND id IN (SELECT rule_id FROM rule_sides WHERE checkout = ?4 AND brought)",
        params![USER, from, to, mistaken],
    )?;
    if joined_by_mistake {
        drop_copies(db, &from, to)?;
    }
    copy_rules(db, &from, to, mistaken)
}

pub(crate) fn keys_of_session(db: &Connection, session_id: &str) -> Result<Vec<String>> {
    let query = "SELECT project_id FROM interactions JOIN turns ON interaction_id = id
                 WHERE interactions.user_id = ?1 AND session_id = ?2
                 AND digest IS NOT NULL AND project_id IS NOT NULL
                 UNION SELECT project_id FROM notes
                 WHERE user_id = ?1 AND session_id = ?2 AND project_id IS NOT NULL";
    select(db, query, params![USER, session_id], |row| row.get(0))
}

/// A checkout that joined `from` by mistake gets no copy of the rules that it found there.
fn copy_rules(db: &Connection, from: &str, to: &str, mistaken: Option<&str>) -> Result<()> {
    let lacking = "SELECT id FROM rules WHERE user_id = ?1 AND project_id = ?2
                   AND (text, guards) NOT IN (
                       SELECT text, guards FROM rules WHERE user_id = ?1 AND project_id = ?3)
                   AND id NOT IN (SELECT rule_id FROM rule_sides WHERE checkout = ?4) ORDER BY id";
    for id in select::<i64>(db, lacking, params![USER, from, to, mistaken], |row| row.get(0))? {
        db.execute(
            "INSERT INTO rules (user_id, text, category, project_id, confidence, enabled, guards,
                                send_back, created_at, updated_at)
             SELECT user_id, text, category, ?2, confidence, enabled, guards, send_back, ?3, ?3
             FROM rules WHERE id = ?1",
            params![id, to, now()],
        )?;
        db.execute("INSERT INTO rule_copies VALUES (?, ?)", [db.last_insert_rowid(), id])?;
    }
    Ok(())
}

/// Records the rules that only the project `key` has. One that both have belongs to neither side.
fn record_side(
    db: &Connection,
    key: &str,
    other: &str,
    checkout: &str,
    brought: bool,
) -> Result<()> {
    db.execute(
        "INSERT OR REPLACE INTO rule_sides SELECT id, ?4, ?5 FROM rules
         WHERE user_id = ?1 AND project_id = ?2
         AND (text, guards) NOT IN (
             SELECT text, guards FROM rules WHERE user_id = ?1 AND project_id = ?3)",
        params![USER, key, other, checkout, brought],
    )?;
    Ok(())
}

/// Deletes the copies that `key` has of the rules of `source`, unless the user has worked on them.
fn drop_copies(db: &Connection, key: &str, source: &str) -> Result<()> {
    db.execute(
        "DELETE FROM rules WHERE id IN (
             SELECT copy.id FROM rule_copies JOIN rules copy ON copy.id = rule_id
             JOIN rules original ON original.id = original_id
             WHERE copy.user_id = ?1 AND copy.project_id = ?2 AND original.project_id = ?3
             AND (copy.text, copy.category, copy.enabled, copy.guards, copy.send_back)
                 = (original.text, original.category, original.enabled, original.guards,
                    original.send_back)
             AND copy.id NOT IN (SELECT rule_id FROM rule_sources))",
        params![USER, key, source],
    )?;
    Ok(())
}

fn delete_alias(db: &Connection, alias: &str) -> Result<()> {
    db.execute(
        "DELETE FROM project_aliases WHERE user_id = ? AND alias = ?",
        params![USER, alias],
    )?;
    Ok(())
}

/// Moves all that is stored under `alias` to `key`.
fn make_alias(db: &Connection, alias: &str, key: &str) -> Result<()> {
    if alias == key {
        return Ok(());
    }
    drop_copies(db, alias, key)?;
    drop_copies(db, key, alias)?;
    let statements = [
        // Agents need not get a rule twice, but both copies keep their history.
        "UPDATE rules SET enabled = 0 WHERE user_id = ?1 AND project_id = ?2
         AND (text, category, guards, send_back) IN (
             SELECT text, category, guards, send_back FROM rules
             WHERE user_id = ?1 AND project_id = ?3 AND enabled)",
        "UPDATE rules SET project_id = ?3 WHERE user_id = ?1 AND project_id = ?2",
        "UPDATE notes SET project_id = ?3 WHERE user_id = ?1 AND project_id = ?2",
        "UPDATE interactions SET project_id = ?3 WHERE user_id = ?1 AND project_id = ?2",
        "UPDATE project_aliases SET key = ?3 WHERE user_id = ?1 AND key = ?2",
        "INSERT OR REPLACE INTO project_aliases VALUES (?1, ?2, ?3)",
    ];
    for statement in statements {
        db.execute(statement, params![USER, alias, key])?;
    }
    Ok(())
}
