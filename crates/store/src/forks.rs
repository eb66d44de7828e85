//! Sessions that begin with a copy of another's transcript, or that review another.

use std::collections::HashMap;

use model::{Body, ItemId, Result, SessionId, TurnId};
use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Db, Origin, Turn,
    sql::{Json, Text},
};

const ITEMS_AT_ONCE: u32 = 500;

impl Db<'_> {
    /// Copies the first `count` items into an empty session, with their turns and changes. `root` is
    /// the working tree that those now belong to, if it is another. The copies are not sent to JFYI.
    pub fn copy_transcript(
        &self,
        from: SessionId,
        to: SessionId,
        count: u32,
        root: Option<&str>,
        adjust: impl Fn(&mut Body),
    ) -> Result<()> {
        let mut copies = HashMap::new();
        for turn in self.turns(from, 0..count, 0)? {
            copies.insert(turn.id, self.copy_turn(&turn, to, turn.position, root)?);
        }
        for start in (0..count).step_by(ITEMS_AT_ONCE as usize) {
            let mut added = Vec::new();
            for mut item in self.items(from, start..count.min(start + ITEMS_AT_ONCE))? {
                adjust(&mut item.body);
                let turn = item.turn.and_then(|turn| copies.get(&turn).copied());
                let origin = Origin { session: to, turn, at: item.at };
                added.extend(self.add_item(
                    origin,
                    item.position,
                    ItemId::generate(),
                    &item.body,
                )?);
            }
            self.index(&added)?;
        }
        Ok(())
    }

    /// Copies a turn with its changes, but not its items.
    pub fn copy_turn(
        &self,
        turn: &Turn,
        to: SessionId,
        position: u32,
        root: Option<&str>,
    ) -> Result<TurnId> {
        let copy = TurnId::generate_at(turn.began_at);
        self.execute(
            "INSERT INTO turns (id, session_id, position, began_at, ended_at, root, head, gaps, imported, fork_point, revision)
             SELECT ?2, ?3, ?5, began_at, coalesce(ended_at, began_at), iif(root IS NULL, NULL, coalesce(?4, root)),
                    head, gaps, imported, iif(?4 IS NULL, fork_point, NULL), (SELECT revision FROM clock)
             FROM turns WHERE id = ?1",
            params![Text(turn.id), Text(copy), Text(to), root, position],
        )?;
        self.execute(
            "INSERT INTO changes SELECT ?2, path, file, versions, undone_revision FROM changes WHERE turn_id = ?1",
            [Text(turn.id), Text(copy)],
        )?;
        Ok(copy)
    }

    pub fn set_fork_point(&self, turn: TurnId, point: &impl Serialize) -> Result<()> {
        self.set_turn_column(turn, "fork_point", Json(point))
    }

    pub fn fork_point<T: DeserializeOwned>(&self, turn: TurnId) -> Result<Option<T>> {
        let point: Option<Json<T>> =
            self.value("SELECT fork_point FROM turns WHERE id = ?1", [Text(turn)])?;
        Ok(point.map(|Json(point)| point))
    }

    pub fn set_reviewed(&self, reviewer: SessionId, reviewed: SessionId) -> Result<()> {
        self.set_column(reviewer, "reviews", Text(reviewed))
    }

    /// The session whose changes this one reviews.
    pub fn reviewed(&self, reviewer: SessionId) -> Result<Option<SessionId>> {
        Ok(self.column::<Option<Text<_>>>(reviewer, "reviews")?.map(|Text(id)| id))
    }
}
