//! A user's data on its way out.

use rusqlite::{Connection, Row};

use super::archive::{
    Archive, ArchivedAgent, ArchivedDelivery, ArchivedEpisode, ArchivedEvent, ArchivedInteraction,
    ArchivedNote, ArchivedRemark, ArchivedRule, ArchivedTurn, Time,
};
use crate::areas::rules::{self, Rule, RuleScope};
use crate::base::{Result, UserId, database, select};

/// Rules, in the order in which agents get them, as a file for agents that do not use JFYI.
pub(crate) fn agents_md(rules: &[Rule]) -> String {
    let mut markdown = String::from(include_str!("agents_md.md"));
    if rules.is_empty() {
        markdown += "\nThere are no rules yet.\n";
    }
    for group in rules.chunk_by(|a, b| (a.scope, &a.category) == (b.scope, &b.category)) {
        let scope_note = if group[0].scope == RuleScope::Project { " (this project)" } else { "" };
        markdown += &format!("\n## {}{scope_note}\n\n", group[0].category);
        for rule in group {
            // Indented, the later lines of a rule stay within its item.
            let text = rule.text.replace("\r\n", "\n").replace(['\n', '\r'], "\n  ");
            markdown += &format!("- {text}\n");
        }
    }
    markdown
}

pub(crate) fn export(db: &Connection, user: UserId) -> Result<Archive> {
    let mut archive = Archive::empty();
    archive.rules = archived_rules(db, user)?;
    archive.notes = notes(db, user)?;
    archive.agents = agents(db, user)?;
    archive.interactions = interactions(db, user)?;
    archive.friction_events = friction_events(db, user)?;
    archive.episodes = episodes(db, user)?;
    archive.remarks = remarks(db, user)?;
    Ok(archive)
}

fn archived_rules(db: &Connection, user: UserId) -> Result<Vec<ArchivedRule>> {
    let mut times = db.prepare_cached("SELECT created_at, updated_at FROM rules WHERE id = ?")?;
    let archive = |rule: Rule| {
        let (created_at, updated_at) = times
            .query_row([rule.id], |row| Ok((time(row, "created_at")?, time(row, "updated_at")?)))?;
        let deliveries = deliveries(db, rule.id)?;
        let Rule { text, category, project_id, confidence, enabled, source_note_ids, .. } = rule;
        Ok(ArchivedRule {
            text,
            category,
            project_id,
            confidence,
            enabled,
            source_note_ids,
            created_at,
            updated_at,
            deliveries,
            guards: rule.guards,
            send_back: rule.send_back,
        })
    };
    rules::list(db, user)?.into_iter().map(archive).collect()
}

fn deliveries(db: &Connection, rule: i64) -> Result<Vec<ArchivedDelivery>> {
    select(db, "SELECT * FROM deliveries WHERE rule_id = ? ORDER BY rowid", [rule], |row| {
        Ok(ArchivedDelivery {
            session_id: row.get("session_id")?,
            agent_name: row.get("agent_name")?,
            given_at: time(row, "given_at")?,
        })
    })
}

fn notes(db: &Connection, user: UserId) -> Result<Vec<ArchivedNote>> {
    select(db, "SELECT * FROM notes WHERE user_id = ? ORDER BY id", [user], |row| {
        Ok(ArchivedNote {
            id: row.get("id")?,
            text: row.get("text")?,
            category: row.get("category")?,
            confidence: row.get("confidence")?,
            agent_name: row.get("agent_name")?,
            source: row.get("source")?,
            created_at: time(row, "created_at")?,
            updated_at: time(row, "updated_at")?,
            session_id: row.get("session_id")?,
            place: row.get("place")?,
            project_id: row.get("project_id")?,
        })
    })
}

fn remarks(db: &Connection, user: UserId) -> Result<Vec<ArchivedRemark>> {
    select(db, "SELECT * FROM remarks WHERE user_id = ? ORDER BY rowid", [user], |row| {
        Ok(ArchivedRemark {
            key: row.get("key")?,
            session_id: row.get("session_id")?,
            note_id: row.get("note_id")?,
            interaction_id: row.get("interaction_id")?,
        })
    })
}

fn agents(db: &Connection, user: UserId) -> Result<Vec<ArchivedAgent>> {
    select(db, "SELECT name, model FROM agents WHERE user_id = ? ORDER BY id", [user], |row| {
        Ok(ArchivedAgent { name: row.get("name")?, model: row.get("model")? })
    })
}

fn interactions(db: &Connection, user: UserId) -> Result<Vec<ArchivedInteraction>> {
    let query = "SELECT i.*, turns.*, name, prompt, response FROM interactions AS i
                 JOIN agents ON agents.id = agent_id
                 LEFT JOIN excerpts ON excerpts.interaction_id = i.id
                 LEFT JOIN turns ON turns.interaction_id = i.id
                 WHERE i.user_id = ? ORDER BY i.id";
    select(db, query, [user], |row| {
        Ok(ArchivedInteraction {
            id: row.get("id")?,
            agent_name: row.get("name")?,
            session_id: row.get("session_id")?,
            project_id: row.get("project_id")?,
            was_corrected: row.get("was_corrected")?,
            correction_latency_s: row.get("correction_latency_s")?,
            num_edits: row.get("num_edits")?,
            friction_score: row.get("friction")?,
            long_response: row.get("long_response")?,
            summarized: row.get("summarized")?,
            prompt_excerpt: row.get("prompt")?,
            response_excerpt: row.get("response")?,
            created_at: time(row, "created_at")?,
            turn: turn(row)?,
        })
    })
}

fn turn(row: &Row) -> rusqlite::Result<Option<ArchivedTurn>> {
    let Some(key) = row.get("key")? else { return Ok(None) };
    Ok(Some(ArchivedTurn {
        key,
        digest: row.get("digest")?,
        user_reason: row.get("user_reason")?,
        user_latency_s: row.get("user_latency_s")?,
        agent_reason: row.get("agent_reason")?,
        agent_latency_s: row.get("agent_latency_s")?,
    }))
}

fn friction_events(db: &Connection, user: UserId) -> Result<Vec<ArchivedEvent>> {
    let query = "SELECT event.*, name FROM friction_events AS event
                 JOIN agents ON agents.id = agent_id WHERE event.user_id = ? ORDER BY event.id";
    select(db, query, [user], |row| {
        Ok(ArchivedEvent {
            agent_name: row.get("name")?,
            session_id: row.get("session_id")?,
            interaction_id: row.get("interaction_id")?,
            event_type: row.get("event_type")?,
            description: row.get("description")?,
            created_at: time(row, "created_at")?,
        })
    })
}

fn episodes(db: &Connection, user: UserId) -> Result<Vec<ArchivedEpisode>> {
    select(db, "SELECT * FROM episodes WHERE user_id = ? ORDER BY id", [user], |row| {
        Ok(ArchivedEpisode {
            session_id: row.get("session_id")?,
            event_type: row.get("event_type")?,
            summary: row.get("summary")?,
            interactions: row.get("interactions")?,
            corrections: row.get("corrections")?,
            model: row.get("model")?,
            fallback_reason: row.get("fallback_reason")?,
            created_at: time(row, "created_at")?,
        })
    })
}

fn time(row: &Row, column: &str) -> rusqlite::Result<Time> {
    database::time(row, row.as_ref().column_index(column)?).map(Time)
}
