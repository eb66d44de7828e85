//! What must be removed with a session besides its own rows.

use std::collections::HashSet;

use model::{AttachmentId, Result, SessionId};

use crate::{Db, sql::Text};

const PAGES_PER_STEP: i32 = 100;

impl Db<'_> {
    /// The attachments of all messages, queues and drafts.
    pub fn attachments_in_use(&self) -> Result<HashSet<AttachmentId>> {
        let ids: Vec<String> = self.rows(
            "WITH lists (list) AS (
                SELECT body -> 'attachments' FROM items WHERE kind = 'user'
                UNION ALL SELECT prompt -> 'attachments' FROM queue
                UNION ALL SELECT value FROM preferences WHERE key GLOB 'attachments:*')
             SELECT file.atom FROM lists, json_tree(list) AS file WHERE file.key = 'id' AND file.type = 'text'",
            [],
            |row| row.get(0),
        )?;
        Ok(ids.iter().filter_map(|id| id.parse().ok()).collect())
    }

    /// The window keeps unsent text under keys with the id of the session, or of a part of it,
    /// between colons: `draft:ID`, `form:rule:ID`.
    pub(crate) fn delete_preferences_of(&self, session: SessionId) -> Result<()> {
        let keys: Vec<String> = self.rows("SELECT key FROM preferences", [], |row| row.get(0))?;
        for key in keys {
            for part in key.split(':') {
                self.execute(
                    "DELETE FROM preferences WHERE key = ?1 AND ?3 IN (SELECT ?2
                        UNION ALL SELECT session_id FROM items WHERE id = ?2
                        UNION ALL SELECT session_id FROM turns WHERE id = ?2
                        UNION ALL SELECT session_id FROM corrections WHERE id = ?2)",
                    (&key, part, Text(session)),
                )?;
            }
        }
        Ok(())
    }

    /// Does one step of merging the search index into one segment. Returns false if nothing was
    /// left to do.
    pub(crate) fn merge_search_index(&self, begin: bool) -> Result<bool> {
        // To FTS5, a negative amount of work means that all segments are to be merged.
        let pages = if begin { -PAGES_PER_STEP } else { PAGES_PER_STEP };
        let changes = || self.value::<i64>("SELECT total_changes()", []);
        let before = changes()?;
        self.execute(
            "INSERT INTO message_index (message_index, rank) VALUES ('merge', ?1)",
            [pages],
        )?;
        Ok(changes()? - before > 1)
    }
}
