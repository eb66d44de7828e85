//! Adding an archive to a user's data: checked and redacted as any other input is, and without what
//! is already there.
//!
//! A row is recognised mainly by the millisecond of its creation, which survives export, import and
//! later edits. A row that is already there is left as it is, but a rule may gain guards.

use std::collections::{HashMap, HashSet};
use std::fmt;

use guards::Guard;
use rusqlite::{Connection, OptionalExtension, Params, ToSql, params, types::ToSqlOutput};
use schemars::JsonSchema;
use serde::Serialize;

use super::archive::{
    Archive, ArchivedDelivery, ArchivedEpisode, ArchivedEvent, ArchivedInteraction, ArchivedNote,
    ArchivedRemark, ArchivedRule, ArchivedTurn, Time,
};
use crate::areas::memory::episodes::{self, Episode};
use crate::areas::project::{current_key, project_id};
use crate::areas::rules::guard_list::{self, GuardColumn};
use crate::areas::{category::category, friction::Outcome, preferences};
use crate::base::arguments::{self, fraction, line, optional_line};
use crate::base::{Error, Result, UserId, non_blank, redact, select};

/// What an import did with each kind of row
#[derive(Serialize, JsonSchema)]
pub(crate) struct Tally {
    rules: Count,
    notes: Count,
    interactions: Count,
    friction_events: Count,
    summaries: Count,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    added: usize,
    /// Those that were already there
    known: usize,
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kinds = [
            ("rules", &self.rules),
            ("notes", &self.notes),
            ("interactions", &self.interactions),
            ("friction events", &self.friction_events),
            ("summaries", &self.summaries),
        ];
        let added = kinds.map(|(kind, count)| format!("{kind} {}", count.added));
        let known: usize = kinds.iter().map(|(_, count)| count.known).sum();
        write!(formatter, "added {}; {known} already there", added.join(", "))
    }
}

pub(crate) fn merge(
    db: &Connection,
    user: UserId,
    archive: &Archive,
    store_excerpts: bool,
) -> Result<Tally> {
    let latest = "SELECT session_id, max(created_at) FROM episodes WHERE user_id = ? GROUP BY 1";
    let mut merge = Merge {
        db,
        user,
        keeps_excerpts: store_excerpts && preferences::store_excerpts(db, user)?,
        summarized_until: select(db, latest, [user], |row| row.try_into())?.into_iter().collect(),
        matched: HashSet::new(),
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
    /// The rows of the current table that have been matched to one in the archive. None may match
    /// two.
    matched: HashSet<i64>,
    /// The merged rows, by their ids in the archive.
    notes: HashMap<i64, MergedRow>,
    interactions: HashMap<i64, MergedRow>,
}

#[derive(Clone, Copy)]
struct MergedRow {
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
        self.matched.clear();
        let mut added = 0;
        for (index, row) in rows.iter().enumerate() {
            added += usize::from(add(self, row).map_err(|error| match error {
                Error::Invalid(problem) => Error::Invalid(format!("In {list}[{index}], {problem}")),
                other => other,
            })?);
        }
        Ok(Count { added, known: rows.len() - added })
    }

    /// The first row that `find` returns and that is not yet matched, or else the one that `insert`
    /// adds.
    fn find_or_insert(
        &mut self,
        find: (&str, impl Params),
        insert: (&str, impl Params),
    ) -> Result<MergedRow> {
        let found: Vec<i64> = select(self.db, find.0, find.1, |row| row.get(0))?;
        let stored = match found.into_iter().find(|id| !self.matched.contains(id)) {
            Some(id) => MergedRow { id, is_new: false },
            None => {
                MergedRow { id: self.db.prepare_cached(insert.0)?.insert(insert.1)?, is_new: true }
            }
        };
        self.matched.insert(stored.id);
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
        map_id(&mut self.notes, note.id, stored)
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
            let note = look_up_id(&self.notes, "source_note_ids", id)?;
            if stored.is_new || note.is_new {
                self.db.prepare_cached(link)?.execute(params![stored.id, note.id, user])?;
            }
        }
        for delivery in &rule.deliveries {
            self.delivery(stored.id, delivery)?;
        }
        self.guards(stored.id, rule)?;
        Ok(stored.is_new)
    }

    /// Gives a rule the guards that it lacks, unless the user has edited it since the export. The
    /// file may be anybody's, so what would allow or run something waits to be accepted.
    fn guards(&self, id: i64, rule: &ArchivedRule) -> Result<()> {
        let query = "SELECT guards, created_at = ? AND updated_at > ? FROM rules WHERE id = ?";
        let values = params![rule.created_at, rule.updated_at, id];
        let (GuardColumn(known), is_edited): (GuardColumn<Vec<Guard>>, bool) =
            self.db.prepare_cached(query)?.query_row(values, |row| row.try_into())?;
        if is_edited {
            return Ok(());
        }
        let arriving =
            rule.guards.iter().map(|it| Guard { pending: it.needs_acceptance(), ..it.clone() });
        let guards = guard_list::joined(known, arriving.collect())?;
        let update = "UPDATE rules SET guards = ?, send_back = send_back OR ? WHERE id = ?";
        self.db.prepare_cached(update)?.execute(params![
            GuardColumn(&guards),
            rule.send_back,
            id
        ])?;
        Ok(())
    }

    fn interaction(&mut self, row: &ArchivedInteraction) -> Result<bool> {
        if let Some(turn) = &row.turn
            && let Some(stored) = self.known_turn(turn)?
        {
            self.matched.insert(stored.id);
            return map_id(&mut self.interactions, row.id, stored);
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
        map_id(&mut self.interactions, row.id, stored)
    }

    fn event(&mut self, event: &ArchivedEvent) -> Result<bool> {
        let interaction =
            event.interaction_id.map(|id| look_up_id(&self.interactions, "interaction_id", id));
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

    /// The interaction that has this turn's key. Its agent and time may have changed since the export.
    fn known_turn(&self, turn: &ArchivedTurn) -> Result<Option<MergedRow>> {
        let query = "SELECT interaction_id FROM turns WHERE user_id = ? AND key = ?";
        let values = params![self.user, line("key", &turn.key)?];
        let id = self.db.prepare_cached(query)?.query_row(values, |row| row.get(0)).optional()?;
        Ok(id.map(|id| MergedRow { id, is_new: false }))
    }

    fn turn(&self, interaction: i64, turn: &ArchivedTurn) -> Result<()> {
        let latency = |seconds| Outcome::new(true, seconds, 0).map(|outcome| outcome.latency_s);
        let insert = "INSERT INTO turns (interaction_id, user_id, key, digest, user_reason,
                                         user_latency_s, agent_reason, agent_latency_s)
                      VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        self.db.prepare_cached(insert)?.execute(params![
            interaction,
            self.user,
            line("key", &turn.key)?,
            optional_line("digest", &turn.digest)?,
            turn.user_reason.as_deref().map(redact),
            latency(turn.user_latency_s)?,
            turn.agent_reason.as_deref().map(redact),
            latency(turn.agent_latency_s)?,
        ])?;
        Ok(())
    }

    fn remark(&mut self, remark: &ArchivedRemark) -> Result<bool> {
        let note = remark.note_id.map(|id| look_up_id(&self.notes, "note_id", id)).transpose()?;
        let turn =
            remark.interaction_id.map(|id| look_up_id(&self.interactions, "interaction_id", id));
        // A turn that was already there has the corrections that the user wants it to have.
        let turn = turn.transpose()?.filter(|turn| turn.is_new);
        let insert = "INSERT INTO remarks (user_id, key, session_id, note_id, interaction_id)
                      VALUES (?, ?, ?, ?, ?)
                      ON CONFLICT DO UPDATE SET note_id = excluded.note_id WHERE note_id IS NULL";
        let changed = self.db.prepare_cached(insert)?.execute(params![
            self.user,
            line("key", &remark.key)?,
            line("session_id", &remark.session_id)?,
            note.map(|note| note.id),
            turn.map(|turn| turn.id),
        ])?;
        Ok(changed > 0)
    }

    fn delivery(&self, rule: i64, delivery: &ArchivedDelivery) -> Result<()> {
        let insert = "INSERT INTO deliveries (rule_id, user_id, session_id, agent_name, given_at)
                      VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        self.db.prepare_cached(insert)?.execute(params![
            rule,
            self.user,
            line("session_id", &delivery.session_id)?,
            line("agent_name", &delivery.agent_name)?,
            delivery.given_at,
        ])?;
        Ok(())
    }
}

fn map_id(rows: &mut HashMap<i64, MergedRow>, id: i64, stored: MergedRow) -> Result<bool> {
    match rows.insert(id, stored) {
        Some(_) => Err(Error::invalid("id", format_args!("{id} is used twice"))),
        None => Ok(stored.is_new),
    }
}

fn look_up_id(rows: &HashMap<i64, MergedRow>, field: &str, id: i64) -> Result<MergedRow> {
    rows.get(&id)
        .copied()
        .ok_or_else(|| Error::invalid(field, format_args!("{id} is not in the file")))
}

fn project(db: &Connection, user: UserId, id: &Option<String>) -> Result<Option<String>> {
    non_blank(id).map(|id| current_key(db, user, &project_id("project_id", id)?)).transpose()
}

impl ToSql for Time {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.as_millisecond().into())
    }
}
