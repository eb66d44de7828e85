//! What the embedding program tells JFYI as projects change. It is all for the local user, and each
//! call can safely be repeated.

use rusqlite::{Connection, params};

use super::aliases::current_key;
use crate::{
    Jfyi,
    caller::UserId,
    database::{now, select},
    error::Result,
};

const USER: UserId = UserId::LOCAL;

impl Jfyi {
    /// The key that the project with this key or alias is stored under. Blocks.
    pub fn current_project_key(&self, name: &str) -> Result<String> {
        self.database().read(|db| current_key(db, USER, name))
    }

    /// Makes `new` the key of the project that `old` names, which stays an alias. If `new` names
    /// another project, the two become one. Blocks.
    pub fn rename_project(&self, old: &str, new: &str) -> Result<()> {
        self.database().write_synced(|db| {
            let keys = [current_key(db, USER, new)?, current_key(db, USER, old)?];
            forget_alias(db, new)?;
            keys.iter().try_for_each(|key| make_alias(db, key, new))
        })
    }

    /// Notes that a folder holds the project `key`, whichever it held before. What is stored under
    /// the folder's path goes to the project. Blocks.
    pub fn set_project_folder(&self, key: &str, folder: &str) -> Result<()> {
        if self.current_project_key(folder)? == key {
            return Ok(());
        }
        self.database().write_synced(|db| {
            forget_alias(db, folder)?;
            make_alias(db, folder, &current_key(db, USER, key)?)
        })
    }

    /// Gives the project `to` those rules of `from` that it lacks. The two stay apart. Blocks.
    pub fn copy_project_rules(&self, from: &str, to: &str) -> Result<()> {
        self.database().write_synced(|db| {
            copy_rules(db, &current_key(db, USER, from)?, &current_key(db, USER, to)?, None)
        })
    }

    /// Notes which rules `checkout` brings from the project `from`, and which it finds in `to`,
    /// before the two become one. Blocks.
    pub fn note_rule_sides(&self, from: &str, to: &str, checkout: &str) -> Result<()> {
        self.database().write_synced(|db| {
            db.execute("DELETE FROM rule_sides WHERE checkout = ?", [checkout])?;
            note_side(db, from, to, checkout, true)?;
            note_side(db, to, from, checkout, false)
        })
    }

    /// Lets `checkout` go from the project `from` to `to` with a copy of the rules. A stranger had
    /// joined by mistake: it takes back the rules that it brought, and leaves those that it found.
    /// Blocks.
    pub fn split_project(
        &self,
        from: &str,
        to: &str,
        checkout: &str,
        is_stranger: bool,
    ) -> Result<()> {
        self.database().write_synced(|db| {
            let from = current_key(db, USER, from)?;
            forget_alias(db, to)?;
            note_side(db, to, &from, checkout, false)?;
            let stranger = is_stranger.then_some(checkout);
            db.execute(
                "UPDATE rules SET project_id = ?3 WHERE user_id = ?1 AND project_id = ?2
                 AND id IN (SELECT rule_id FROM rule_sides WHERE checkout = ?4 AND brought)",
                params![USER, from, to, stranger],
            )?;
            if is_stranger {
                drop_copies(db, &from, to)?;
            }
            copy_rules(db, &from, to, stranger)
        })
    }

    /// The keys that a session's observed turns and remarks are stored under. Blocks.
    pub fn project_keys_of(&self, session_id: &str) -> Result<Vec<String>> {
        let query = "SELECT project_id FROM interactions JOIN turns ON interaction_id = id
                     WHERE interactions.user_id = ?1 AND session_id = ?2
                     AND digest IS NOT NULL AND project_id IS NOT NULL
                     UNION SELECT project_id FROM notes
                     WHERE user_id = ?1 AND session_id = ?2 AND project_id IS NOT NULL";
        self.database().read(|db| select(db, query, params![USER, session_id], |row| row.get(0)))
    }
}

/// Leaves out the rules that a `stranger` only found there.
fn copy_rules(db: &Connection, from: &str, to: &str, stranger: Option<&str>) -> Result<()> {
    let lacking = "SELECT id FROM rules WHERE user_id = ?1 AND project_id = ?2
                   AND text NOT IN (SELECT text FROM rules WHERE user_id = ?1 AND project_id = ?3)
                   AND id NOT IN (SELECT rule_id FROM rule_sides WHERE checkout = ?4) ORDER BY id";
    for id in select::<i64>(db, lacking, params![USER, from, to, stranger], |row| row.get(0))? {
        db.execute(
            "INSERT INTO rules (user_id, text, category, project_id, confidence, enabled,
                                created_at, updated_at)
             SELECT user_id, text, category, ?2, confidence, enabled, ?3, ?3 FROM rules WHERE id = ?1",
            params![id, to, now()],
        )?;
        db.execute("INSERT INTO rule_copies VALUES (?, ?)", [db.last_insert_rowid(), id])?;
    }
    Ok(())
}

/// A rule that both projects have belongs to neither side.
fn note_side(db: &Connection, key: &str, other: &str, checkout: &str, brought: bool) -> Result<()> {
    db.execute(
        "INSERT OR REPLACE INTO rule_sides SELECT id, ?4, ?5 FROM rules
         WHERE user_id = ?1 AND project_id = ?2
         AND text NOT IN (SELECT text FROM rules WHERE user_id = ?1 AND project_id = ?3)",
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
             AND (copy.text, copy.category, copy.enabled)
                 = (original.text, original.category, original.enabled)
             AND copy.id NOT IN (SELECT rule_id FROM rule_sources))",
        params![USER, key, source],
    )?;
    Ok(())
}

fn forget_alias(db: &Connection, alias: &str) -> Result<()> {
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
        "UPDATE rules SET enabled = 0 WHERE user_id = ?1 AND project_id = ?2 AND (text, category) IN (
             SELECT text, category FROM rules WHERE user_id = ?1 AND project_id = ?3 AND enabled)",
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
