//! The confidence that a rule gains when a response about it goes uncorrected.

use rusqlite::{Connection, params};

use crate::base::{Result, round};

const BOOST: f64 = 0.05;

/// A rule's confidence, from the value that the user set and the boosts since.
pub(super) fn apply(confidence: f64, boosts: u32) -> f64 {
    match boosts {
        0 => confidence,
        _ => round(confidence + BOOST * f64::from(boosts), 6).min(1.0),
    }
}

/// Sets the confidence that the user chose. Earlier boosts no longer add to it, and revoking them
/// no longer lowers it.
pub(super) fn reset(db: &Connection, rule: i64, confidence: f64) -> Result<()> {
    db.execute(
        "UPDATE rules SET confidence = ?, boosts = 0, confidence_revision = confidence_revision + 1
         WHERE id = ?",
        params![confidence, rule],
    )?;
    Ok(())
}

/// Records which rules an interaction was about.
pub(crate) fn link(db: &Connection, interaction: i64, rules: &[i64]) -> Result<()> {
    let mut insert =
        db.prepare_cached("INSERT INTO relevant_rules (interaction_id, rule_id) VALUES (?, ?)")?;
    for &rule in rules {
        insert.execute([interaction, rule])?;
    }
    Ok(())
}

/// Forgets which rules an interaction was about, and takes back what they gained from it.
pub(crate) fn unlink(db: &Connection, interaction: i64) -> Result<()> {
    add(db, interaction, -1)?;
    db.prepare_cached("DELETE FROM relevant_rules WHERE interaction_id = ?")?
        .execute([interaction])?;
    Ok(())
}

pub(crate) fn grant(db: &Connection, interaction: i64) -> Result<()> {
    db.prepare_cached(
        "UPDATE relevant_rules
         SET boosted_revision = (SELECT confidence_revision FROM rules WHERE id = rule_id)
         WHERE interaction_id = ?",
    )?
    .execute([interaction])?;
    add(db, interaction, 1)
}

pub(crate) fn revoke(db: &Connection, interaction: i64) -> Result<()> {
    add(db, interaction, -1)?;
    db.prepare_cached(
        "UPDATE relevant_rules SET boosted_revision = NULL WHERE interaction_id = ?",
    )?
    .execute([interaction])?;
    Ok(())
}

fn add(db: &Connection, interaction: i64, boosts: i64) -> Result<()> {
    db.prepare_cached(
        "UPDATE rules SET boosts = boosts + ? FROM relevant_rules
         WHERE interaction_id = ? AND id = rule_id AND confidence_revision = boosted_revision",
    )?
    .execute([boosts, interaction])?;
    Ok(())
}
