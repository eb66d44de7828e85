//! The session list, and which of its changes call for the user's attention.

use std::collections::HashMap;

use jiff::Timestamp;
use model::{Activity, Event, Result, Session, SessionId};
use store::{Db, Revision};

#[derive(Default)]
pub(super) struct SessionList {
    /// With the time, because a short turn can begin and end between two looks.
    activities: HashMap<SessionId, (Activity, Timestamp)>,
}

impl SessionList {
    /// `since` is nothing for the first batch. `watched` is the session that the user is looking at.
    pub(super) fn refresh(
        &mut self,
        db: &Db,
        since: Option<Revision>,
        watched: Option<SessionId>,
        batch: &mut Vec<Event>,
    ) -> Result<()> {
        let mut sessions = db.sessions(since.unwrap_or(0))?;
        for session in &mut sessions {
            let now = (session.activity, session.updated_at);
            let before = self.activities.insert(session.id, now);
            if watched == Some(session.id) {
                session.unseen = false;
            } else if since.is_some()
                && before != Some(now)
                && let Some(news) = news(db, session)?
            {
                batch.push(Event::Sessions { sessions: vec![session.clone()] });
                batch.push(Event::Attention {
                    title: session.title.clone(),
                    text: format!("{} {news}", session.agent),
                });
            }
        }
        if since.is_none() || !sessions.is_empty() {
            batch.push(Event::Sessions { sessions });
        }
        let gone = since.map(|since| db.deleted_sessions(since)).transpose()?.unwrap_or_default();
        if !gone.is_empty() {
            batch.push(Event::SessionsGone { sessions: gone });
        }
        Ok(())
    }
}

fn news(db: &Db, session: &Session) -> Result<Option<&'static str>> {
    let goes_on = !session.queue_paused && !db.queue(session.id)?.is_empty();
    Ok(match session.activity {
        Activity::Asking => Some("needs your answer."),
        Activity::Idle if !session.unseen || goes_on => None,
        Activity::Idle if session.pending_plans > 0 => Some("has a plan for you to review."),
        Activity::Idle => Some("has ended its turn."),
        _ => None,
    })
}
