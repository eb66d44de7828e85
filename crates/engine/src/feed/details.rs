//! What surrounds the open session's transcript.

use model::{
    Activity, AgentReport, Choice, OptionCategory, OptionValue, RailCard, Result, SessionDetails,
    SessionId,
};
use store::Db;

/// ACP has no flag for it, so these are the ids that the known agents use.
const READ_ONLY_MODES: [&str; 2] = ["plan", "read-only"];

pub(super) fn of(db: &Db, session: SessionId) -> Result<SessionDetails> {
    let rail = db.actions(session, 0)?.into_iter().filter_map(|item| {
        let card =
            item.body.card().filter(|card| card.state.is_open() && card.action.is_knowledge())?;
        Some(RailCard { id: item.id, position: item.position, card: card.clone() })
    });
    let queue_paused = db.queue_paused(session)?;
    // An idle driver takes the first message within a frame; showing it would only flicker.
    let leaving = !queue_paused && db.session(session)?.activity == Activity::Idle;
    let report = db.report(session)?;
    Ok(SessionDetails {
        task: db.task_of(session)?,
        rail: rail.collect(),
        agenda: db.agenda(session)?,
        queue: db.queue(session)?.into_iter().skip(leaving.into()).collect(),
        queue_paused,
        read_only: ways_out_of_read_only(&report),
        report,
        told: db.told_counts(session)?,
        offer: db.offer(session)?,
        snapshot: db.snapshot_progress(session)?,
    })
}

fn ways_out_of_read_only(report: &AgentReport) -> Option<Vec<Choice>> {
    let mode = report.options.iter().find(|option| option.category == OptionCategory::Mode)?;
    let is_read_only =
        READ_ONLY_MODES.iter().any(|id| mode.value == OptionValue::Choice(id.to_string()));
    let others: Vec<_> = mode
        .choices
        .iter()
        .filter(|it| !READ_ONLY_MODES.contains(&it.id.as_str()))
        .cloned()
        .collect();
    (is_read_only && !others.is_empty()).then_some(others)
}
