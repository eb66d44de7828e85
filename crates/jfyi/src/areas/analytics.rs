//! How agents and the developer are doing. Figures for all time are read from the running totals,
//! and those for a period from its interactions.

use jiff::Timestamp;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::interactions::is_imported;
use crate::base::{Result, UserId, arguments, mean, round, select, time, today};

/// The labels, in the order of the column `latencies.bucket`.
const LATENCY_BUCKETS: [&str; 5] = ["0-10s", "10-30s", "30-60s", "60-120s", "120s+"];
const TREND_DAYS: u32 = 30;
const MAX_DAYS: u32 = 36_500;

/// A number of UTC days that ends with today, or else all time.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
pub(crate) struct Period {
    /// Only the last so many UTC days, with today
    pub days: Option<u32>,
}

impl Period {
    /// The first millisecond of the period.
    pub(crate) fn start(self) -> Result<i64> {
        let Some(days) = self.days else { return Ok(i64::MIN) };
        Ok((today() + 1 - i64::from(arguments::count("days", days, MAX_DAYS)?)) * 86_400_000)
    }

    /// A query for the totals of each agent. It takes the user and [`start`](Self::start).
    fn agent_totals(self) -> &'static str {
        if self.days.is_none() {
            return "SELECT * FROM agents WHERE user_id = ?1 AND ?2 IS NOT NULL";
        }
        "SELECT name, model, count(*) AS interactions, sum(was_corrected) AS corrections,
                total(correction_latency_s) AS latency_sum,
                count(correction_latency_s) AS latency_count,
                total(friction) AS friction_sum, count(DISTINCT session_id) AS sessions
         FROM interactions AS i INDEXED BY interactions_by_time
         CROSS JOIN agents ON agents.id = agent_id
         WHERE i.user_id = ?1 AND created_at >= ?2 GROUP BY agent_id"
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Agent {
    pub name: String,
    pub model: Option<String>,
    pub total_interactions: u32,
    total_corrections: u32,
    pub correction_rate_pct: f64,
    pub avg_correction_latency_s: Option<f64>,
    /// The corrections that came with a latency.
    pub timed_corrections: u32,
    pub avg_friction_score: Option<f64>,
    pub sessions: u32,
    pub alignment_score: f64,
    /// Its turns were read from the agent's own files, which record only denials and interruptions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
}

/// Each agent's figures, with the lowest correction rate first. Imported ones follow by name.
pub(crate) fn agents(db: &Connection, user: UserId, period: Period) -> Result<Vec<Agent>> {
    let query = format!(
        "SELECT name, model, interactions, corrections, 100.0 * corrections / interactions AS rate,
                latency_sum, latency_count, friction_sum, sessions
         FROM ({}) WHERE interactions > 0 ORDER BY rate, interactions DESC, name",
        period.agent_totals()
    );
    let mut agents = select(db, &query, params![user, period.start()?], |row| {
        let (name, correction_rate_pct): (String, _) = (row.get(0)?, round(row.get(4)?, 1));
        Ok(Agent {
            imported: is_imported(&name),
            name,
            model: row.get(1)?,
            total_interactions: row.get(2)?,
            total_corrections: row.get(3)?,
            correction_rate_pct,
            avg_correction_latency_s: mean(row.get(5)?, row.get(6)?, 1),
            timed_corrections: row.get(6)?,
            avg_friction_score: mean(row.get(7)?, row.get(2)?, 3),
            sessions: row.get(8)?,
            alignment_score: round(100.0 - correction_rate_pct, 1),
        })
    })?;
    agents.sort_by_key(|agent| agent.imported.then(|| agent.name.clone()));
    Ok(agents)
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct FrictionEvent {
    id: i64,
    pub agent_name: String,
    session_id: Option<String>,
    interaction_id: Option<i64>,
    pub event_type: String,
    pub description: String,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
}

/// Newest first.
pub(crate) fn friction_events(
    db: &Connection,
    user: UserId,
    session: Option<&str>,
    period: Period,
    limit: u32,
) -> Result<Vec<FrictionEvent>> {
    let in_session = if session.is_some() { "session_id = ?2" } else { "true" };
    let query = format!(
        "SELECT event.id, name, session_id, interaction_id, event_type, description, created_at
         FROM friction_events AS event CROSS JOIN agents ON agents.id = agent_id
         WHERE event.user_id = ?1 AND {in_session} AND created_at >= ?4
         ORDER BY created_at DESC, event.id DESC LIMIT ?3"
    );
    select(db, &query, params![user, session, limit, period.start()?], |row| {
        Ok(FrictionEvent {
            id: row.get(0)?,
            agent_name: row.get(1)?,
            session_id: row.get(2)?,
            interaction_id: row.get(3)?,
            event_type: row.get(4)?,
            description: row.get(5)?,
            created_at: time(row, 6)?,
        })
    })
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Summary {
    total_interactions: u32,
    total_corrections: u32,
    correction_rate: Option<f64>,
    avg_friction: Option<f64>,
    total_rules: u32,
}

pub(crate) fn summary(db: &Connection, user: UserId, period: Period) -> Result<Summary> {
    let mut statement = db.prepare_cached(&format!(
        "SELECT ifnull(sum(interactions), 0), ifnull(sum(corrections), 0), total(friction_sum),
                (SELECT count(*) FROM rules WHERE user_id = ?1)
         FROM ({})",
        period.agent_totals()
    ))?;
    Ok(statement.query_row(params![user, period.start()?], |row| {
        Ok(Summary {
            total_interactions: row.get(0)?,
            total_corrections: row.get(1)?,
            correction_rate: mean(row.get(1)?, row.get(0)?, 4),
            avg_friction: mean(row.get(2)?, row.get(0)?, 3),
            total_rules: row.get(3)?,
        })
    })?)
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Day {
    day: String,
    total: u32,
    corrected: u32,
    rate: Option<f64>,
}

/// The figures of each day that has an interaction, oldest first.
pub(crate) fn trend(db: &Connection, user: UserId, period: Period) -> Result<Vec<Day>> {
    let days = arguments::count("days", period.days.unwrap_or(TREND_DAYS), MAX_DAYS)?;
    let query = "SELECT date(day * 86400, 'unixepoch'), interactions, corrections FROM days
                 WHERE user_id = ? AND day > ? ORDER BY day";
    select(db, query, params![user, today() - i64::from(days)], |row| {
        let (day, total, corrected) = row.try_into()?;
        Ok(Day { day, total, corrected, rate: mean(f64::from(corrected), total, 4) })
    })
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct LatencyBucket {
    bucket: &'static str,
    count: u32,
}

pub(crate) fn latency_distribution(
    db: &Connection,
    user: UserId,
    period: Period,
) -> Result<Vec<LatencyBucket>> {
    let read = |row: &Row| row.try_into();
    let counts: Vec<(u32, u32)> = if period.days.is_none() {
        select(db, "SELECT bucket, corrections FROM latencies WHERE user_id = ?", [user], read)?
    } else {
        let query = "SELECT (s >= 10) + (s >= 30) + (s >= 60) + (s >= 120), count(*)
                     FROM (SELECT correction_latency_s AS s FROM interactions
                           WHERE user_id = ? AND created_at >= ?)
                     WHERE s IS NOT NULL GROUP BY 1";
        select(db, query, params![user, period.start()?], read)?
    };
    let count = |index| counts.iter().find(|(of, _)| *of == index).map_or(0, |(_, count)| *count);
    let buckets = (0..).zip(LATENCY_BUCKETS);
    Ok(buckets.map(|(index, bucket)| LatencyBucket { bucket, count: count(index) }).collect())
}
