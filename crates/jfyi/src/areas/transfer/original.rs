//! Reading the original JFYI server's `jfyi.db`. Its tables of credentials are never queried.

use std::{ops::RangeInclusive, path::Path};

use jiff::{Timestamp, civil::DateTime, tz::Offset};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{
    Connection, OpenFlags, Row,
    types::{FromSql, FromSqlError, FromSqlResult, ValueRef},
};

use super::archive::{
    Archive, ArchivedAgent, ArchivedEpisode, ArchivedEvent, ArchivedInteraction, ArchivedNote,
    ArchivedRule, Time, UserArchives,
};
use crate::areas::friction::Outcome;
use crate::base::{Error, Result, select};

const VERSIONS: RangeInclusive<u32> = 8..=16;
const FIRST_WITH_SCOPES: u32 = 11;
/// The account that the original makes for itself when it runs without sign-in.
const LOCAL_ACCOUNT: &str = "local@jfyi.internal";

pub(super) fn read(path: &Path, header: &[u8], warnings: &mut Vec<String>) -> Result<UserArchives> {
    read_users(path, header, warnings).map_err(|error| match error {
        Error::Database(cause) => {
            Error::Invalid(format!("It cannot be read as the original server's database: {cause}"))
        }
        other => other,
    })
}

fn read_users(path: &Path, header: &[u8], warnings: &mut Vec<String>) -> Result<UserArchives> {
    let mut connection = open(path, header)?;
    let db = &*connection.transaction()?;
    let version = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if !VERSIONS.contains(&version) {
        let (first, last) = VERSIONS.into_inner();
        return Err(Error::Invalid(format!(
            "It has schema version {version}, and only the original server's versions {first} to \
             {last} can be read. That server upgrades an older jfyi.db when it starts."
        )));
    }
    let users: Vec<(i64, String)> =
        select(db, "SELECT id, email FROM users ORDER BY id", [], |row| row.try_into())?;
    if users.is_empty() {
        return Err(Error::Invalid("It has no users, and so no data.".into()));
    }
    let mut archives = Vec::new();
    for (user, email) in &users {
        // E-mail addresses are never stored. The id keeps users with the same name apart.
        let name = format!("{}-{user}", email.split('@').next().unwrap_or_default());
        let name = (users.len() > 1 && email != LOCAL_ACCOUNT).then_some(name);
        let mut reader = Reader { db, version, user: *user, warnings };
        archives.push((name, reader.archive()?));
    }
    Ok(archives)
}

fn open(path: &Path, header: &[u8]) -> Result<Connection> {
    // Even a reader leaves files beside a database in WAL mode, unless it is told that nobody writes.
    let is_unused =
        header.get(18) == Some(&2) && !Path::new(&format!("{}-wal", path.display())).exists();
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let uri = format!("file:{name}?immutable={is_unused}");
    Ok(Connection::open_with_flags(
        uri,
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?)
}

struct Reader<'a> {
    db: &'a Connection,
    version: u32,
    user: i64,
    warnings: &'a mut Vec<String>,
}

impl Reader<'_> {
    fn archive(&mut self) -> Result<Archive> {
        let mut archive = Archive::empty();
        archive.rules = self.rules()?;
        archive.notes = self.notes()?;
        archive.agents = self.agents()?;
        archive.interactions = self.interactions()?;
        archive.friction_events = self.friction_events()?;
        archive.episodes = self.episodes()?;
        Ok(archive)
    }

    fn rules(&mut self) -> Result<Vec<ArchivedRule>> {
        let scoping = if self.version >= FIRST_WITH_SCOPES {
            "scope, project_id, confidence"
        } else {
            "'global' AS scope, NULL AS project_id, 0.5 AS confidence"
        };
        let query = format!(
            "SELECT id, text, ifnull(category, '') AS category, archived, created_at, updated_at,
                    {scoping} FROM profile_rules WHERE user_id = ? ORDER BY id"
        );
        let mut sources = self.db.prepare(
            "SELECT id FROM rule_note_links JOIN profile_notes ON id = note_id
             WHERE rule_id = ? AND user_id = ?",
        )?;
        select(self.db, &query, [self.user], |row| {
            let (id, scope): (i64, String) = (row.get("id")?, row.get("scope")?);
            let project_id: Option<String> = row.get("project_id")?;
            let project_id = project_id.filter(|id| scope == "project" && !id.trim().is_empty());
            // Served as it is, a rule of a narrower scope would reach every agent in every project.
            let has_valid_scope = scope == "global" || project_id.is_some();
            if !has_valid_scope {
                self.warnings.push(format!(
                    "Rule {id} has the scope {scope:?} and no project, so it is imported switched off."
                ));
            }
            let notes = sources.query_map([id, self.user], |row| row.get(0))?;
            Ok(ArchivedRule {
                text: row.get("text")?,
                category: row.get("category")?,
                project_id,
                confidence: self.fraction("Rule", row, "confidence")?,
                enabled: has_valid_scope && !row.get::<_, bool>("archived")?,
                source_note_ids: notes.collect::<Result<_, _>>()?,
                deliveries: Vec::new(),
                guards: Vec::new(),
                send_back: false,
                created_at: row.get("created_at")?,
                updated_at: row.get("updated_at")?,
            })
        })
    }

    fn notes(&mut self) -> Result<Vec<ArchivedNote>> {
        let query = "SELECT id, text, ifnull(category, '') AS category, confidence, agent_name,
                            iif(source = 'manual', source, 'agent') AS source, created_at, updated_at
                     FROM profile_notes WHERE user_id = ? ORDER BY id";
        select(self.db, query, [self.user], |row| {
            Ok(ArchivedNote {
                id: row.get("id")?,
                text: row.get("text")?,
                category: row.get("category")?,
                confidence: self.fraction("Note", row, "confidence")?,
                agent_name: row.get("agent_name")?,
                source: row.get("source")?,
                session_id: None,
                place: None,
                project_id: None,
                created_at: row.get("created_at")?,
                updated_at: row.get("updated_at")?,
            })
        })
    }

    fn agents(&self) -> Result<Vec<ArchivedAgent>> {
        let query = "SELECT name, model FROM agents WHERE user_id = ? ORDER BY id";
        select(self.db, query, [self.user], |row| {
            Ok(ArchivedAgent { name: row.get("name")?, model: row.get("model")? })
        })
    }

    fn interactions(&mut self) -> Result<Vec<ArchivedInteraction>> {
        let matched = if self.db.table_exists(None, "vibe_matches")? {
            "i.id IN (SELECT interaction_id FROM vibe_matches)"
        } else {
            "false"
        };
        let query = format!(
            "SELECT i.id, name, session_id, was_corrected, correction_latency_s, friction_score,
                    i.created_at, {matched} AS matched,
                    iif(json_valid(metadata), CAST(metadata ->> 'num_edits' AS INTEGER), 0) AS edits
             FROM interactions AS i LEFT JOIN agents ON agents.id = agent_id
             WHERE i.user_id = ? ORDER BY i.id"
        );
        select(self.db, &query, [self.user], |row| {
            let (id, latency) = (row.get("id")?, row.get("correction_latency_s")?);
            let edits = u32::try_from(row.get::<_, Option<i64>>("edits")?.unwrap_or_default());
            let is_timed = Outcome::new(true, latency, 0).is_ok();
            if !is_timed || edits.is_err() {
                self.warnings.push(format!(
                    "Interaction {id} has an impossible latency or number of edits, which is left out."
                ));
            }
            Ok(ArchivedInteraction {
                id,
                agent_name: row.get("name")?,
                session_id: row.get("session_id")?,
                project_id: None,
                was_corrected: row.get("was_corrected")?,
                correction_latency_s: latency.filter(|_| is_timed),
                num_edits: edits.unwrap_or_default(),
                friction_score: self.fraction("Interaction", row, "friction_score")?,
                long_response: row.get("matched")?,
                // The original keeps only hashes, which leaves nothing to summarize.
                summarized: true,
                prompt_excerpt: None,
                response_excerpt: None,
                turn: None,
                created_at: row.get("created_at")?,
            })
        })
    }

    fn friction_events(&self) -> Result<Vec<ArchivedEvent>> {
        let query = "SELECT name, i.id, session_id, event_type, e.created_at,
                            ifnull(description, event_type) AS description
                     FROM friction_events AS e LEFT JOIN agents ON agents.id = e.agent_id
                     LEFT JOIN interactions AS i ON i.id = interaction_id AND i.user_id = e.user_id
                     WHERE e.user_id = ? ORDER BY e.id";
        select(self.db, query, [self.user], |row| {
            Ok(ArchivedEvent {
                agent_name: row.get("name")?,
                session_id: row.get("session_id")?,
                interaction_id: row.get("id")?,
                event_type: row.get("event_type")?,
                description: row.get("description")?,
                created_at: row.get("created_at")?,
            })
        })
    }

    fn episodes(&self) -> Result<Vec<ArchivedEpisode>> {
        let query = "SELECT session_id, event_type, summary, created_at FROM episodic_memory
                     WHERE user_id = ? ORDER BY created_at";
        select(self.db, query, [self.user], |row| {
            Ok(ArchivedEpisode {
                session_id: row.get("session_id")?,
                event_type: row.get("event_type")?,
                summary: row.get("summary")?,
                interactions: 0,
                corrections: 0,
                model: None,
                fallback_reason: None,
                created_at: row.get("created_at")?,
            })
        })
    }

    /// The original stores any number that it is sent, and one such must not block the import.
    fn fraction(&mut self, kind: &str, row: &Row, column: &str) -> rusqlite::Result<f64> {
        let (id, stored): (i64, f64) = (row.get("id")?, row.get(column)?);
        let value = stored.clamp(0.0, 1.0);
        if value != stored {
            self.warnings
                .push(format!("{kind} {id} has {column} {stored}, which becomes {value}."));
        }
        Ok(value)
    }
}

/// ISO 8601 text. Without an offset it is UTC, as SQLite's own times are.
impl FromSql for Time {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let text = value.as_str()?;
        let in_utc = |_| Offset::UTC.to_timestamp(text.parse::<DateTime>()?);
        text.parse::<Timestamp>().or_else(in_utc).map(Self).map_err(FromSqlError::other)
    }
}
