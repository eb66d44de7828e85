//! Deleting a session. Wiping its traces is a separate step, because that makes other writers wait.

use super::handle::Jfyi;
use crate::areas::sessions;
use crate::base::{Error, Result, UserId};

impl Jfyi {
    /// Deletes all that is kept of a session, if anything is. Traces stay until a scrub. Blocks.
    pub fn forget_session(&self, session_id: &str) -> Result<()> {
        match self.database().write_synced(|db| sessions::delete(db, UserId::LOCAL, session_id)) {
            Ok(_) | Err(Error::NotFound(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Wipes the traces of deleted rows from the database and its log. Other writers wait. Blocks.
    pub fn scrub(&self) -> Result<()> {
        self.database().scrub()
    }

    /// As [`scrub`](Self::scrub), but only for the log, which takes a moment. Blocks.
    pub fn scrub_without_rewriting(&self) -> Result<()> {
        self.database().truncate_log()
    }
}
