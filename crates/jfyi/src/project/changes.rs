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
            db.execute(
                "INSERT INTO rules (user_id, text, category, project_id, confidence, enabled,
                                    created_at, updated_at)
                 SELECT user_id, text, category, ?3, confidence, enabled, ?4, ?4 FROM rules
                 WHERE user_id = ?1 AND project_id = ?2 AND text NOT IN (
                     SELECT text FROM rules WHERE user_id = ?1 AND project_id = ?3)
                 ORDER BY id",
                params![USER, current_key(db, USER, from)?, current_key(db, USER, to)?, now()],
            )?;
            Ok(())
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
