//! What surrounds the open session's transcript.

use std::time::{Duration, Instant};

use model::{
    Activity, AgentReport, Choice, OptionCategory, OptionValue, RailCard, Result, SessionDetails,
    SessionId,
};
use store::{Db, Revision};

use crate::presets::is_read_only_mode;

/// An idle session sends the first queued message within a frame, so showing it would only flicker.
const HIDE_FOR: Duration = Duration::from_millis(500);

/// The details that the client holds.
#[derive(Default)]
pub(super) struct Details {
    shown: Option<SessionDetails>,
    /// Since when the first queued message has been due. On a full disk it is never sent, and must
    /// show.
    due_since: Option<Instant>,
    hides_first_queued: bool,
}

impl Details {
    /// The details, if the client does not have them yet.
    pub(super) fn refresh(
        &mut self,
        db: &Db,
        session: SessionId,
        seen: Revision,
    ) -> Result<Option<SessionDetails>> {
        if !self.hides_first_queued && db.session_revision(session)? <= seen {
            return Ok(None);
        }
        let mut details = read(db, session)?;
        let is_due = !details.queue_paused
            && !details.queue.is_empty()
            && db.session(session)?.activity == Activity::Idle;
        self.due_since = is_due.then(|| self.due_since.unwrap_or_else(Instant::now));
        self.hides_first_queued = self.due_since.is_some_and(|since| since.elapsed() < HIDE_FOR);
        if self.hides_first_queued {
            details.queue.remove(0);
        }
        let before = self.shown.replace(details.clone());
        Ok(Some(details).filter(|details| before.as_ref() != Some(details)))
    }

    /// Whether they will change even without a commit.
    pub(super) fn is_provisional(&self) -> bool {
        self.hides_first_queued
    }
}

fn read(db: &Db, session: SessionId) -> Result<SessionDetails> {
    let rail = db.actions(session, 0)?.into_iter().filter_map(|item| {
        let card =
            item.body.card().filter(|card| card.state.is_open() && card.action.is_in_rail())?;
        Some(RailCard { id: item.id, position: item.position, card: card.clone() })
    });
    let queue_paused = db.queue_paused(session)?;
    let report = db.report(session)?;
    Ok(SessionDetails {
        task: db.task_of(session)?,
        rail: rail.collect(),
        agenda: db.agenda(session)?,
        queue: db.queue(session)?,
        queue_paused,
        read_only: writable_modes(&report),
        report,
        reviews: db.reviewed(session)?,
        is_try: db.tries(session)?.iter().any(|it| it.kept.is_none()),
        told: db.briefing_counts(session)?,
        offer: db.offer(session)?,
        snapshot: db.snapshot_progress(session)?,
    })
}

fn writable_modes(report: &AgentReport) -> Option<Vec<Choice>> {
    let mode = report.options.iter().find(|option| option.category == OptionCategory::Mode)?;
    let is_read_only = matches!(&mode.value, OptionValue::Choice(id) if is_read_only_mode(id));
    let others: Vec<_> =
        mode.choices.iter().filter(|it| !is_read_only_mode(&it.id)).cloned().collect();
    (is_read_only && !others.is_empty()).then_some(others)
}
