//! The count of what guards did.

use jiff::Timestamp;
use model::{Guard, Result, RuleGuard, Topic};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::{
    Db,
    sql::{Columns, Json},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuardEvent {
    pub rule: i64,
    pub guard: Guard,
    pub agent: String,
    pub outcome: GuardOutcome,
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GuardOutcome {
    /// The call did not run.
    Stop,
    /// The rule was found broken after the turn.
    Breach,
    /// The user let the call or the breach through.
    Override,
}

/// How often one guard had one outcome with one agent.
pub struct GuardTally {
    pub rule: i64,
    pub agent: String,
    pub guard: Guard,
    pub outcome: GuardOutcome,
    pub count: u32,
}

impl GuardEvent {
    pub fn now(by: &RuleGuard, agent: &str, outcome: GuardOutcome) -> Self {
        let (rule, guard) = (by.rule, by.guard.clone());
        Self { rule, guard, agent: agent.into(), outcome, at: Timestamp::now() }
    }
}

impl Db<'_> {
    pub fn count_guard_event(&self, event: &GuardEvent) -> Result<()> {
        self.insert_guard_event(event, None)
    }

    /// Does nothing if an event with this name has been counted.
    pub fn count_spooled_event(&self, name: &str, event: &GuardEvent) -> Result<()> {
        self.insert_guard_event(event, Some(name))
    }

    /// Forgets the rule's latest override, which the user has taken back.
    pub fn uncount_override(&self, rule: i64) -> Result<()> {
        self.execute(
            "DELETE FROM guard_events WHERE rowid =
                 (SELECT max(rowid) FROM guard_events WHERE rule_id = ?1 AND outcome = ?2)",
            params![rule, Json(&GuardOutcome::Override)],
        )?;
        self.touch(Topic::Profile)
    }

    /// By rule, then by agent.
    pub fn guard_tallies(&self) -> Result<Vec<GuardTally>> {
        let sql = "SELECT rule_id, agent, guard, outcome, count(*) AS count FROM guard_events
                   GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4";
        self.rows(sql, [], |row| {
            Ok(GuardTally {
                rule: row.get("rule_id")?,
                agent: row.get("agent")?,
                guard: row.json("guard")?,
                outcome: row.json("outcome")?,
                count: row.get("count")?,
            })
        })
    }

    fn insert_guard_event(&self, event: &GuardEvent, spool_name: Option<&str>) -> Result<()> {
        let GuardEvent { rule, guard, agent, outcome, at } = event;
        self.execute(
            "INSERT INTO guard_events VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO NOTHING",
            params![rule, Json(guard), agent, Json(outcome), at.as_millisecond(), spool_name],
        )?;
        self.touch(Topic::Profile)
    }
}
