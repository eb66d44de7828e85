//! Adding an archive to a user's data: checked and redacted as any other input is, and without what
//! is already there.
//!
//! A row is recognised mainly by the millisecond of its creation, which survives export, import and
//! later edits. A row that is already there is left as it is.

mod observed;
mod tally;

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, Params, ToSql, params, types::ToSqlOutput};

use self::tally::Count;
pub(crate) use self::tally::Tally;
use super::archive::{
    Archive, ArchivedEpisode, ArchivedEvent, ArchivedInteraction, ArchivedNote, ArchivedRule, Time,
};
use crate::{
    arguments::{self, fraction, given, line, optional_line},
    caller::UserId,
    database::select,
    error::{Error, Result},
    friction::Outcome,
    memory::episodes::{self, Episode},
    preferences,
    project::current_key,
    redaction::redact,
    rules::{self, category},
};

pub(super) fn merge(
    db: &Connection,
    user: UserId,
    archive: &Archive,
    may_excerpt: bool,
) -> Result<Tally> {
    let latest = "SELECT session_id, max(created_at) FROM episodes WHERE user_id = ? GROUP BY 1";
    let mut merge = Merge {
        db,
        user,
        keeps_excerpts: may_excerpt && preferences::store_excerpts(db, user)?,
        summarized_until: select(db, latest, [user], |row| row.try_into())?.into_iter().collect(),
        taken: HashSet::new(),
        notes: HashMap::new(),
        interactions: HashMap::new(),
    };
    merge.each("agents", &archive.agents, |merge, agent| {
        merge.agent(&agent.name, &agent.model).map(|_| true)
    })?;
    let notes = merge.each("notes", &archive.notes, Merge::note)?;
    let tally = Tally {
        rules: merge.each("rules", &archive.rules, Merge::rule)?,
        notes,
        interactions: merge.each("interactions", &archive.interactions, Merge::interaction)?,
        friction_events: merge.each("friction_events", &archive.friction_events, Merge::event)?,
        summaries: merge.each("episodes", &archive.episodes, Merge::episode)?,
    };
    merge.each("remarks", &archive.remarks, Merge::remark)?;
    Ok(tally)
}

struct Merge<'a> {
    db: &'a Connection,
    user: UserId,
    keeps_excerpts: bool,
    /// The time of each session's latest summary, before the import.
    summarized_until: HashMap<String, i64>,
    /// The rows of the present table that stand for one in the archive. None may stand for two.
    taken: HashSet<i64>,
    /// By their ids in the archive.
    notes: HashMap<i64, Stored>,
    interactions: HashMap<i64, Stored>,
}

#[derive(Clone, Copy)]
struct Stored {
    id: i64,
    is_new: bool,
}

impl Merge<'_> {
    /// `add` says whether the row was new. An error names the row.
    fn each<T>(
        &mut self,
        list: &str,
        rows: &[T],
        add: impl Fn(&mut Self, &T) -> Result<bool>,
    ) -> Result<Count> {
        self.taken.clear();
        let mut added = 0;
        for (index, row) in rows.iter().enumerate() {
            added += usize::from(add(self, row).map_err(|error| match error {
                Error::Invalid(problem) => Error::Invalid(format!("In {list}[{index}], {problem}")),
                other => other,
            })?);
        }
        Ok(Count { added, known: rows.len() - added })
    }

    /// The first row that `find` gives and that is not taken, or else the one that `insert` adds.
    fn find_or_insert(
        &mut self,
        find: (&str, impl Params),
        insert: (&str, impl Params),
    ) -> Result<Stored> {
        let found: Vec<i64> = select(self.db, find.0, find.1, |row| row.get(0))?;
        let stored = match found.into_iter().find(|id| !self.taken.contains(id)) {
            Some(id) => Stored { id, is_new: false },
            None => {
                Stored { id: self.db.prepare_cached(insert.0)?.insert(insert.1)?, is_new: true }
            }
        };
        self.taken.insert(stored.id);
        Ok(stored)
    }

    fn agent(&self, name: &str, model: &Option<String>) -> Result<i64> {
        let mut statement = self.db.prepare_cached(
            "INSERT INTO agents (user_id, name, model) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET model = ifnull(model, excluded.model) RETURNING id",
        )?;
        let values = params![self.user, line("agent_name", name)?, optional_line("model", model)?];
        Ok(statement.query_row(values, |row| row.get(0))?)
    }

    fn note(&mut self, note: &ArchivedNote) -> Result<bool> {
        let is_users = matches!(&*note.source, "manual" | "correction");
        let checked = if is_users { arguments::user_text } else { arguments::text };
        let (user, text) = (self.user, checked("text", &note.text)?);
        let find = "SELECT id FROM notes
                    WHERE user_id = ?1 AND created_at = ?3 AND (text = ?2 OR updated_at != ?4)
                    ORDER BY text != ?2, id";
        let insert = "INSERT INTO notes (user_id, text, created_at, updated_at, category,
                                         confidence, agent_name, source, session_id, place,
                                         project_id)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            user,
            text,
            note.created_at,
            note.updated_at,
            category(&note.category)?,
            fraction("confidence", note.confidence)?,
            optional_line("agent_name", &note.agent_name)?,
            line("source", &note.source)?,
            optional_line("session_id", &note.session_id)?,
            optional_line("place", &note.place)?,
            project(self.db, user, &note.project_id)?,
        ];
        let stored = self.find_or_insert((find, &values[..4]), (insert, values))?;
        remember(&mut self.notes, note.id, stored)
    }

    fn rule(&mut self, rule: &ArchivedRule) -> Result<bool> {
        let (user, text) = (self.user, arguments::user_text("text", &rule.text)?);
        // A rule that the user has typed in again is a duplicate too, whenever that was.
        let find = "SELECT id FROM rules WHERE user_id = ?1
                    AND (text = ?2 AND category = ?5 AND project_id IS ?6
                         OR created_at = ?3 AND updated_at != ?4)
                    ORDER BY text != ?2, id";
        let insert = "INSERT INTO rules (user_id, text, created_at, updated_at, category,
                                         project_id, confidence, enabled)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            user,
            text,
            rule.created_at,
            rule.updated_at,
            category(&rule.category)?,
            project(self.db, user, &rule.project_id)?,
            fraction("confidence", rule.confidence)?,
            rule.enabled,
        ];
        let stored = self.find_or_insert((find, &values[..6]), (insert, values))?;
        let link =
            "INSERT OR IGNORE INTO rule_sources (rule_id, note_id, user_id) VALUES (?, ?, ?)";
        for &id in &rule.source_note_ids {
            let note = recall(&self.notes, "source_note_ids", id)?;
            if stored.is_new || note.is_new {
                self.db.prepare_cached(link)?.execute(params![stored.id, note.id, user])?;
            }
        }
        for delivery in &rule.deliveries {
            self.delivery(stored.id, delivery)?;
        }
        Ok(stored.is_new)
    }

    fn interaction(&mut self, row: &ArchivedInteraction) -> Result<bool> {
        if let Some(turn) = &row.turn
            && let Some(stored) = self.known_turn(turn)?
        {
            self.taken.insert(stored.id);
            return remember(&mut self.interactions, row.id, stored);
        }
        let user = self.user;
        let outcome = Outcome::new(row.was_corrected, row.correction_latency_s, row.num_edits)?;
        let find = "SELECT id FROM interactions INDEXED BY interactions_by_session
                    WHERE user_id = ? AND agent_id = ? AND session_id = ? AND created_at = ?
                    ORDER BY id";
        let insert =
            "INSERT INTO interactions (user_id, agent_id, session_id, created_at, project_id,
                          was_corrected, correction_latency_s, num_edits, friction, long_response,
                          summarized)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            user,
            self.agent(&row.agent_name, &None)?,
            line("session_id", &row.session_id)?,
            row.created_at,
            project(self.db, user, &row.project_id)?,
            outcome.was_corrected,
            outcome.latency_s,
            outcome.edits,
            fraction("friction_score", row.friction_score)?,
            row.long_response,
            row.summarized,
        ];
        let stored = self.find_or_insert((find, &values[..4]), (insert, values))?;
        if let Some(turn) = row.turn.as_ref().filter(|_| stored.is_new) {
            self.turn(stored.id, turn)?;
        }
        let excerpts = [&row.prompt_excerpt, &row.response_excerpt];
        if stored.is_new && self.keeps_excerpts && excerpts.iter().any(|text| text.is_some()) {
            let [prompt, response] =
                excerpts.map(|text| redact(text.as_deref().unwrap_or_default()));
            let insert = "INSERT INTO excerpts (interaction_id, user_id, prompt, response)
                          VALUES (?, ?, ?, ?)";
            self.db.prepare_cached(insert)?.execute(params![stored.id, user, prompt, response])?;
        }
        remember(&mut self.interactions, row.id, stored)
    }

    fn event(&mut self, event: &ArchivedEvent) -> Result<bool> {
        let interaction =
            event.interaction_id.map(|id| recall(&self.interactions, "interaction_id", id));
        let interaction = interaction.transpose()?;
        // It may have been amended since, and then its events are as the user wants them.
        if interaction.is_some_and(|interaction| !interaction.is_new) {
            return Ok(false);
        }
        let find = "SELECT id FROM friction_events INDEXED BY friction_events_by_time
                    WHERE user_id = ? AND agent_id = ? AND created_at = ? AND interaction_id IS ?
                    AND description = ? ORDER BY id";
        let insert = "INSERT INTO friction_events (user_id, agent_id, created_at, interaction_id,
                                                   description, session_id, event_type)
                      VALUES (?, ?, ?, ?, ?, ?, ?)";
        let user = self.user;
        let values = params![
            user,
            self.agent(&event.agent_name, &None)?,
            event.created_at,
            interaction.map(|interaction| interaction.id),
            redact(&event.description),
            optional_line("session_id", &event.session_id)?,
            line("event_type", &event.event_type)?,
        ];
        Ok(self.find_or_insert((find, &values[..5]), (insert, values))?.is_new)
    }

    fn episode(&mut self, row: &ArchivedEpisode) -> Result<bool> {
        let session = line("session_id", &row.session_id)?;
        let episode = Episode {
            event_type: line("event_type", &row.event_type)?,
            summary: redact(&row.summary),
            interactions: row.interactions,
            corrections: row.corrections,
            model: optional_line("model", &row.model)?,
            fallback_reason: row.fallback_reason.as_deref().map(redact),
            created_at: row.created_at.0,
        };
        // Compaction replaces summaries, so one that is covered may have no row of its own.
        let until = self.summarized_until.get(&session);
        let is_new = until.is_none_or(|until| *until < episode.created_at.as_millisecond());
        if is_new {
            episodes::add(self.db, self.user, &session, None, &episode)?;
        }
        Ok(is_new)
    }
}

fn remember(rows: &mut HashMap<i64, Stored>, id: i64, stored: Stored) -> Result<bool> {
    match rows.insert(id, stored) {
        Some(_) => Err(Error::invalid("id", format_args!("{id} is used twice"))),
        None => Ok(stored.is_new),
    }
}

fn recall(rows: &HashMap<i64, Stored>, field: &str, id: i64) -> Result<Stored> {
    rows.get(&id)
        .copied()
        .ok_or_else(|| Error::invalid(field, format_args!("{id} is not in the file")))
}

fn project(db: &Connection, user: UserId, id: &Option<String>) -> Result<Option<String>> {
    given(id).map(|id| current_key(db, user, &rules::project_id("project_id", id)?)).transpose()
}

impl ToSql for Time {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.as_millisecond().into())
    }
}
