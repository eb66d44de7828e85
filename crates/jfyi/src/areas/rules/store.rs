use guards::Guard;
use rusqlite::{Connection, params};

use super::boosts;
use super::guard_list::{self, GuardColumn};
use super::rule::{NoteMoves, Rule, RuleChange, RuleScope};
use crate::base::{Error, Result, UserId, now};

/// All of a user's rules, oldest first.
pub(crate) fn list(db: &Connection, user: UserId) -> Result<Vec<Rule>> {
    let mut statement = db.prepare_cached(
        "SELECT id, text, category, project_id, confidence, enabled, note_id, boosts, guards,
                send_back
         FROM rules LEFT JOIN rule_sources ON rule_id = id
         WHERE rules.user_id = ? ORDER BY id, note_id",
    )?;
    let mut rows = statement.query([user])?;
    let mut rules: Vec<Rule> = Vec::new();
    while let Some(row) = rows.next()? {
        let id = row.get(0)?;
        let note: Option<i64> = row.get(6)?;
        if let Some(rule) = rules.last_mut().filter(|rule| rule.id == id) {
            rule.source_note_ids.extend(note);
            continue;
        }
        let project_id: Option<String> = row.get(3)?;
        let GuardColumn(guards) = row.get::<_, GuardColumn<Vec<Guard>>>(8)?;
        rules.push(Rule {
            id,
            text: row.get(1)?,
            category: row.get(2)?,
            scope: if project_id.is_some() { RuleScope::Project } else { RuleScope::Global },
            project_id,
            confidence: boosts::apply(row.get(4)?, row.get(7)?),
            source_note_ids: note.into_iter().collect(),
            enabled: row.get(5)?,
            guards,
            send_back: row.get(9)?,
        });
    }
    Ok(rules)
}

pub(super) fn get(db: &Connection, user: UserId, id: i64) -> Result<Rule> {
    list(db, user)?.into_iter().find(|rule| rule.id == id).ok_or_else(|| not_found(id))
}

pub(crate) fn create(db: &Connection, user: UserId, change: RuleChange) -> Result<Rule> {
    insert(db, user, Rule::draft(db, user, change)?)
}

fn insert(db: &Connection, user: UserId, mut rule: Rule) -> Result<Rule> {
    db.execute(
        "INSERT INTO rules (user_id, text, category, project_id, confidence, enabled, guards,
                            send_back, created_at, updated_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9)",
        params![
            user,
            rule.text,
            rule.category,
            rule.project_id,
            rule.confidence,
            rule.enabled,
            GuardColumn(&rule.guards),
            rule.send_back,
            now()
        ],
    )?;
    rule.id = db.last_insert_rowid();
    save_sources(db, user, &rule)?;
    Ok(rule)
}

/// Makes a rule, with any note as its evidence. A rule with that text and scope gains the note and
/// the guards instead, and is switched on.
pub(crate) fn promote(
    db: &Connection,
    user: UserId,
    change: RuleChange,
    note: Option<i64>,
) -> Result<Rule> {
    let source_note_ids = Some(note.into_iter().collect());
    let draft = Rule::draft(db, user, RuleChange { source_note_ids, ..change })?;
    let is_same = |rule: &Rule| {
        rule.project_id == draft.project_id && rule.text.eq_ignore_ascii_case(&draft.text)
    };
    let Some(known) = list(db, user)?.into_iter().find(is_same) else {
        return insert(db, user, draft);
    };
    let (enabled, send_back) = (Some(true), Some(known.send_back || draft.send_back));
    update(db, user, known.id, RuleChange { enabled, send_back, ..RuleChange::default() })?;
    extend(db, user, known.id, draft.guards, note)
}

/// Gives a rule those of the guards that it lacks, and any note as evidence.
pub(crate) fn extend(
    db: &Connection,
    user: UserId,
    id: i64,
    guards: Vec<Guard>,
    note: Option<i64>,
) -> Result<Rule> {
    let Rule { guards: known, mut source_note_ids, .. } = get(db, user, id)?;
    source_note_ids.extend(note);
    let guards = Some(guard_list::joined(known, guards)?);
    let source_note_ids = Some(source_note_ids);
    update(db, user, id, RuleChange { guards, source_note_ids, ..RuleChange::default() })
}

/// Refuses if the rule no longer reads as `change` expects. Its confidence, notes and switch are not
/// compared, so an agent's vibe match never gets in the way of an edit.
pub(crate) fn update(db: &Connection, user: UserId, id: i64, change: RuleChange) -> Result<Rule> {
    let stored = get(db, user, id)?;
    if change.expected.as_ref().is_some_and(|expected| !expected.matches(&stored)) {
        return Err(Error::Conflict("The rule was changed elsewhere, so nothing was saved."));
    }
    let confidence = stored.confidence;
    let rule = stored.with(db, user, change)?;
    if rule.confidence != confidence {
        boosts::reset(db, id, rule.confidence)?;
    }
    db.execute(
        "UPDATE rules
         SET text = ?, category = ?, project_id = ?, enabled = ?, guards = ?, send_back = ?,
             updated_at = ?
         WHERE id = ?",
        params![
            rule.text,
            rule.category,
            rule.project_id,
            rule.enabled,
            GuardColumn(&rule.guards),
            rule.send_back,
            now(),
            id
        ],
    )?;
    save_sources(db, user, &rule)?;
    Ok(rule)
}

/// The rule's other notes stay, whoever added them.
pub(crate) fn move_notes(db: &Connection, user: UserId, id: i64, moves: NoteMoves) -> Result<Rule> {
    let mut notes = get(db, user, id)?.source_note_ids;
    notes.extend(moves.add);
    notes.retain(|note| !moves.remove.contains(note));
    update(db, user, id, RuleChange { source_note_ids: Some(notes), ..RuleChange::default() })
}

pub(crate) fn delete(db: &Connection, user: UserId, id: i64) -> Result<()> {
    match db.execute("DELETE FROM rules WHERE id = ? AND user_id = ?", params![id, user])? {
        0 => Err(not_found(id)),
        _ => Ok(()),
    }
}

fn save_sources(db: &Connection, user: UserId, rule: &Rule) -> Result<()> {
    db.execute("DELETE FROM rule_sources WHERE rule_id = ?", [rule.id])?;
    for note in &rule.source_note_ids {
        let linked = db.execute(
            "INSERT INTO rule_sources (rule_id, note_id, user_id)
             SELECT ?, id, user_id FROM notes WHERE id = ? AND user_id = ?",
            params![rule.id, note, user],
        )?;
        if linked == 0 {
            return Err(Error::invalid("source_note_ids", format_args!("there is no note {note}")));
        }
    }
    Ok(())
}

fn not_found(id: i64) -> Error {
    Error::NotFound(format!("There is no rule {id}."))
}
