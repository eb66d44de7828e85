//! Raw observations about the developer. Agents and corrections add them, and only the developer
//! reads them.

use std::{cmp::Reverse, collections::BTreeSet};

use jiff::Timestamp;
use rusqlite::{Connection, Row, params, types::Type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::category::{GENERAL, category};
use crate::base::{Error, Result, UserId, arguments, now, select, time};
use crate::similarity::{Similarity, Stance};

const SELECT: &str = "
    SELECT id, text, category, confidence, agent_name, source, created_at,
           (SELECT json_group_array(rule_id ORDER BY rule_id) FROM rule_sources WHERE note_id = id),
           session_id, place, project_id
    FROM notes WHERE user_id = ?";
const NEWEST_FIRST: &str = "ORDER BY created_at DESC, id DESC";

#[derive(Serialize, JsonSchema)]
pub(crate) struct Note {
    pub id: i64,
    pub text: String,
    pub category: String,
    confidence: f64,
    agent_name: Option<String>,
    source: String,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
    promoted_rule_ids: Vec<i64>,
    /// Where the user said it. Null for notes that are not the user's words in a session
    session_id: Option<String>,
    place: Option<String>,
    pub project_id: Option<String>,
}

/// Notes that make the same point, newest first.
#[derive(Serialize, JsonSchema)]
pub(crate) struct NoteGroup {
    notes: Vec<Note>,
}

/// Who wrote a note.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Agent,
    Manual,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewNote {
    /// What you observed
    text: String,
    /// Such as style or testing. Default: general
    category: Option<String>,
    /// How sure you are. Default: 1
    #[schemars(range(min = 0, max = 1))]
    confidence: Option<f64>,
    /// Your name
    agent_name: Option<String>,
}

/// The fields to set. The rest keep their value.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoteChange {
    text: Option<String>,
    category: Option<String>,
    confidence: Option<f64>,
    agent_name: Option<String>,
    /// The edit is refused with 409 if the note no longer reads so
    expected: Option<ExpectedNote>,
}

/// A note as it read when its editor opened it
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExpectedNote {
    text: String,
    category: String,
}

/// Newest first.
pub(crate) fn list(db: &Connection, user: UserId) -> Result<Vec<Note>> {
    select(db, &format!("{SELECT} ORDER BY id DESC"), [user], read)
}

/// The notes that are in no rule, newest first.
pub(crate) fn inbox(db: &Connection, user: UserId) -> Result<Vec<Note>> {
    let query = format!("{SELECT} AND id NOT IN (SELECT note_id FROM rule_sources) {NEWEST_FIRST}");
    select(db, &query, [user], read)
}

/// The notes with these ids, newest first.
pub(crate) fn with_ids(db: &Connection, user: UserId, ids: &BTreeSet<i64>) -> Result<Vec<Note>> {
    let mut notes = ids.iter().map(|&id| get(db, user, id)).collect::<Result<Vec<_>>>()?;
    notes.sort_by_key(|note| Reverse((note.created_at, note.id)));
    Ok(notes)
}

/// The notes that a rule came from, newest first.
pub(crate) fn sources_of(db: &Connection, user: UserId, rule: i64) -> Result<Vec<Note>> {
    let sources = "SELECT note_id FROM rule_sources WHERE rule_id = ?";
    select(db, &format!("{SELECT} AND id IN ({sources}) {NEWEST_FIRST}"), params![user, rule], read)
}

/// The notes whose words corrected a turn, newest first.
pub(crate) fn corrections(db: &Connection, user: UserId) -> Result<Vec<Note>> {
    let correcting = "SELECT note_id FROM remarks WHERE interaction_id IS NOT NULL";
    select(db, &format!("{SELECT} AND id IN ({correcting}) {NEWEST_FIRST}"), [user], read)
}

/// Keeps the order of the notes, within a group and between the groups' first notes.
pub(crate) fn group(notes: Vec<Note>, similarity: &Similarity) -> Result<Vec<NoteGroup>> {
    let groups = similarity.groups(&notes.iter().map(|note| &*note.text).collect::<Vec<_>>())?;
    let mut groups: Vec<Vec<usize>> =
        groups.into_iter().flat_map(|members| split_by_stance(&notes, members)).collect();
    groups.sort_unstable();
    let mut notes: Vec<Option<Note>> = notes.into_iter().map(Some).collect();
    let gather = |members: Vec<usize>| NoteGroup {
        notes: members.into_iter().filter_map(|index| notes[index].take()).collect(),
    };
    Ok(groups.into_iter().map(gather).collect())
}

/// Splits notes about one subject into those for it and those against it.
fn split_by_stance(notes: &[Note], members: Vec<usize>) -> Vec<Vec<usize>> {
    let mut sides: Vec<(Stance, Vec<usize>)> = Vec::new();
    for member in members {
        let stance = Stance::of(&notes[member].text);
        match sides.iter_mut().find(|(side, _)| !side.opposes(&stance)) {
            Some((side, members)) => {
                side.extend(stance);
                members.push(member);
            }
            None => sides.push((stance, vec![member])),
        }
    }
    sides.into_iter().map(|(_, members)| members).collect()
}

pub(crate) fn create(db: &Connection, user: UserId, note: NewNote, source: Source) -> Result<Note> {
    db.execute(
        "INSERT INTO notes (user_id, text, category, confidence, agent_name, source,
                            created_at, updated_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7)",
        params![
            user,
            match source {
                Source::Agent => arguments::text("text", &note.text)?,
                Source::Manual => arguments::user_text("text", &note.text)?,
            },
            category(note.category.as_deref().unwrap_or(GENERAL))?,
            arguments::fraction("confidence", note.confidence.unwrap_or(1.0))?,
            arguments::optional_line("agent_name", &note.agent_name)?,
            match source {
                Source::Agent => "agent",
                Source::Manual => "manual",
            },
            now(),
        ],
    )?;
    get(db, user, db.last_insert_rowid())
}

pub(crate) fn update(db: &Connection, user: UserId, id: i64, change: NoteChange) -> Result<Note> {
    let note = get(db, user, id)?;
    if change.expected.is_some_and(|it| it.text != note.text || it.category != note.category) {
        return Err(Error::Conflict("The note was changed elsewhere, so nothing was saved."));
    }
    db.execute(
        "UPDATE notes SET text = ?, category = ?, confidence = ?, agent_name = ?, updated_at = ?
         WHERE id = ?",
        params![
            change.text.map_or(Ok(note.text), |text| arguments::user_text("text", &text))?,
            change.category.map_or(Ok(note.category), |name| category(&name))?,
            arguments::fraction("confidence", change.confidence.unwrap_or(note.confidence))?,
            arguments::optional_line("agent_name", &change.agent_name.or(note.agent_name))?,
            now(),
            id,
        ],
    )?;
    get(db, user, id)
}

/// The rules that came from the note stay.
pub(crate) fn delete(db: &Connection, user: UserId, id: i64) -> Result<()> {
    get(db, user, id)?;
    db.execute("DELETE FROM notes WHERE id = ?", [id])?;
    Ok(())
}

fn get(db: &Connection, user: UserId, id: i64) -> Result<Note> {
    let note = select(db, &format!("{SELECT} AND id = ?"), params![user, id], read)?.pop();
    note.ok_or_else(|| Error::NotFound(format!("There is no note {id}.")))
}

fn read(row: &Row) -> rusqlite::Result<Note> {
    Ok(Note {
        id: row.get(0)?,
        text: row.get(1)?,
        category: row.get(2)?,
        confidence: row.get(3)?,
        agent_name: row.get(4)?,
        source: row.get(5)?,
        created_at: time(row, 6)?,
        promoted_rule_ids: serde_json::from_str(&row.get::<_, String>(7)?).map_err(|cause| {
            rusqlite::Error::FromSqlConversionFailure(7, Type::Text, cause.into())
        })?,
        session_id: row.get(8)?,
        place: row.get(9)?,
        project_id: row.get(10)?,
    })
}
