//! Changes to a rule that must not undo what was changed elsewhere in the meantime.

use std::collections::HashSet;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;

use super::rule::{Rule, RuleChange};
use super::store;
use crate::base::{Error, Result, UserId};

/// The notes that join a rule's evidence, and those that leave it
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoteMoves {
    #[serde(default)]
    add: Vec<i64>,
    #[serde(default)]
    remove: HashSet<i64>,
}

/// Refuses if the rule no longer reads as `change` expects. Its confidence, notes and switch are not
/// compared, so an agent's vibe match never gets in the way of an edit.
pub(crate) fn edit(db: &Connection, user: UserId, id: i64, change: RuleChange) -> Result<Rule> {
    if let Some(expected) = &change.expected {
        let Rule { text, category, project_id, .. } = &store::get(db, user, id)?;
        if (text, category, project_id)
            != (&expected.text, &expected.category, &expected.project_id)
        {
            return Err(Error::Conflict("The rule was changed elsewhere, so nothing was saved."));
        }
    }
    store::update(db, user, id, change)
}

/// The rule's other notes stay, whoever added them.
pub(crate) fn move_notes(db: &Connection, user: UserId, id: i64, moves: NoteMoves) -> Result<Rule> {
    let mut notes = store::get(db, user, id)?.source_note_ids;
    notes.extend(moves.add);
    notes.retain(|note| !moves.remove.contains(note));
    let change = RuleChange { source_note_ids: Some(notes), ..RuleChange::default() };
    store::update(db, user, id, change)
}
