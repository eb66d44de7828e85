//! The broken rules that were found after a turn.

use model::{Breach, Result, Topic, TurnId};
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    sql::{Json, Text},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredBreach {
    pub breach: Breach,
    /// The hunk of the file's diff that holds its line, from 0.
    pub hunk: Option<u32>,
}

impl Db<'_> {
    pub fn breaches(&self, turn: TurnId) -> Result<Vec<StoredBreach>> {
        let Json(breaches) =
            self.value("SELECT breaches FROM turns WHERE id = ?1", [Text(turn)])?;
        Ok(breaches)
    }

    pub fn set_breaches(&self, turn: TurnId, breaches: &[StoredBreach]) -> Result<()> {
        self.set_turn_column(turn, "breaches", Json(breaches))?;
        self.touch(Topic::Changes)
    }
}
