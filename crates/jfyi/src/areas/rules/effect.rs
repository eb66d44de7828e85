//! Whether a rule helped: where it came from, who got it, and whether it had to be said again.

use std::iter;

use jiff::Timestamp;
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::deliveries::{self, Delivery};
use super::fetches::{self, Fetches};
use super::store;
use crate::areas::notes::{self, Note};
use crate::areas::project::Aliases;
use crate::base::{Result, UserId, time};
use crate::similarity::{Similarity, Stance};

const MAX_SESSIONS: u32 = 50;
const MAX_REPEATS: usize = 20;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Effect {
    #[schemars(with = "String", extend("format" = "date-time"))]
    created_at: Timestamp,
    evidence: Vec<Note>,
    /// The newest 50 that were given the rule
    sessions: Vec<Delivery>,
    total_sessions: u32,
    /// How often agents outside the embedding program asked for it. Null if never
    fetches: Option<Fetches>,
    similar_before: usize,
    similar_after: usize,
    /// The newest 20 of the similar corrections after the rule was made
    repeats: Vec<Note>,
}

/// What is stored about a rule, read first so that no connection is held while comparing.
pub(crate) struct History {
    text: String,
    /// Its repeats have yet to be found.
    effect: Effect,
    /// The corrections in the rule's scope, newest first.
    corrections: Vec<Note>,
}

impl History {
    pub(crate) fn read(db: &Connection, user: UserId, id: i64) -> Result<Self> {
        let rule = store::get(db, user, id)?;
        let created_at = db
            .prepare_cached("SELECT created_at FROM rules WHERE id = ?")?
            .query_row([id], |row| time(row, 0))?;
        let mut corrections = notes::corrections(db, user)?;
        if let Some(key) = &rule.project_id {
            let known = corrections.iter().filter_map(|note| note.project_id.as_deref());
            let aliases = Aliases::read(db, user)?.matching(key, known);
            corrections.retain(|it| it.project_id.as_ref().is_some_and(|id| aliases.contains(id)));
        }
        let effect = Effect {
            created_at,
            evidence: notes::sources_of(db, user, id)?,
            sessions: deliveries::newest(db, id, MAX_SESSIONS)?,
            total_sessions: deliveries::count(db, id)?,
            fetches: fetches::of(db, id)?,
            ..Effect::default()
        };
        Ok(Self { text: rule.text, effect, corrections })
    }

    pub(crate) fn effect(self, similarity: &Similarity) -> Result<Effect> {
        let Self { text, effect, mut corrections } = self;
        // A correction that forbids what the rule asks for is not a repeat of the rule.
        let stance = Stance::of(&text);
        corrections.retain(|note| !Stance::of(&note.text).rejects(&stance));
        let examples: Vec<&str> =
            iter::once(&*text).chain(effect.evidence.iter().map(|note| &*note.text)).collect();
        let alike =
            similarity.repeats_any(&examples, corrections.iter().map(|note| &*note.text))?;
        let similar = corrections.into_iter().zip(alike).filter_map(|(it, yes)| yes.then_some(it));
        let (mut repeats, before): (Vec<_>, Vec<_>) =
            similar.partition(|note| note.created_at > effect.created_at);
        let (similar_before, similar_after) = (before.len(), repeats.len());
        repeats.truncate(MAX_REPEATS);
        Ok(Effect { similar_before, similar_after, repeats, ..effect })
    }
}
