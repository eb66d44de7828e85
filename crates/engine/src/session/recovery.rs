//! Ends what a session was doing: at the end of a turn, and after a process died in the middle of one.

use jiff::{SignedDuration, Timestamp};
use model::{
    Activity, Answer, Body, Delivery, Gaps, ItemId, Notice, NoticeLevel, PermissionAnswer, Remedy,
    Result, SessionId, ToolStatus, TurnId,
};
use store::{Db, Flag, Origin, Store};

use super::lock::SessionLock;
use crate::{changes, context::AppContext, corrections};

/// A draft that is newer than this is kept, because its driver may be about to start.
const DRAFT_GRACE: SignedDuration = SignedDuration::from_mins(1);

/// Recovers each session that looks busy although no process drives it, and deletes such drafts.
pub(crate) fn recover_abandoned(cx: &AppContext) -> Result<()> {
    for session in cx.store.read(|db| db.busy_sessions())? {
        if let Some(lock) = SessionLock::try_acquire(&cx.home, session)? {
            recover(&cx.store, &lock)?;
        }
    }
    changes::close_interrupted(cx, None).unwrap_or_else(|error| cx.report(&error));
    for draft in cx.store.read(|db| db.drafts(Timestamp::now() - DRAFT_GRACE))? {
        if let Some(_lock) = SessionLock::try_acquire(&cx.home, draft)? {
            cx.store.write(|db| {
                if db.session(draft)?.title.is_empty() { db.delete_session(draft) } else { Ok(()) }
            })?;
        }
    }
    Ok(())
}

pub(super) fn recover(store: &Store, lock: &SessionLock) -> Result<()> {
    store.write(|db| reset_to_idle(db, lock.session))
}

/// Ends whatever the session was doing. Its queue is kept, and waits for the user.
pub(super) fn reset_to_idle(db: &Db, session: SessionId) -> Result<()> {
    finish_items(db, session)?;
    db.set_snapshot_progress(session, None)?;
    if let Some(turn) = db.latest_turn(session)? {
        let mut gaps = Gaps { waiting: false, ..turn.gaps.clone() };
        if turn.ended_at.is_none() {
            end_turn(db, turn.id, db.last_item(session, turn.id)?.at)?;
            if !db.calls(session, turn.id)?.is_empty() && db.changed_files(turn.id)?.is_empty() {
                gaps.unavailable =
                    Some("Frond ended before it could see what this turn changed.".into());
            }
        }
        if gaps != turn.gaps {
            db.set_gaps(turn.id, &gaps)?;
        }
    }
    if db.session(session)?.activity != Activity::Idle {
        let text = "The session was closed before this turn ended.";
        let notice = Body::Notice(Notice {
            remedy: Some(Remedy::Retry),
            ..Notice::new(NoticeLevel::Warning, text)
        });
        db.put_item(
            Origin { session, turn: None, at: Timestamp::now() },
            ItemId::generate(),
            &notice,
        )?;
        db.set_activity(session, Activity::Idle)?;
        db.set_silent_since(session, None)?;
        db.set_flag(session, Flag::Unseen, true)?;
    }
    db.set_queue_paused(session, true)
}

pub(super) fn end_turn(db: &Db, turn: TurnId, at: Timestamp) -> Result<()> {
    db.end_turn(turn, at)?;
    if db.turn(turn)?.sent && corrections::is_observing(db)? {
        db.mark_unrecorded(turn)?;
    }
    Ok(())
}

/// Gives every item that waits on a running turn its final form.
pub(super) fn finish_items(db: &Db, session: SessionId) -> Result<()> {
    for mut item in db.unfinished_items(session)? {
        match &mut item.body {
            Body::User(prompt) if prompt.delivery == Delivery::Sending => {
                prompt.delivery = Delivery::Uncertain
            }
            Body::User(prompt) => prompt.delivery = Delivery::NotSent,
            Body::OpenTag { text } => item.body = Body::Agent { text: std::mem::take(text) },
            Body::Tool(call) => {
                if call.status == ToolStatus::Running {
                    call.status = ToolStatus::Cancelled;
                }
                if let Some(permission) = &mut call.permission
                    && permission.answer == PermissionAnswer::Waiting
                {
                    permission.answer = PermissionAnswer::Cancelled;
                }
            }
            Body::Question(question) => question.answer = Some(Answer::Cancelled),
            // Storing streamed text whole gives it its final form.
            _ => {}
        }
        db.update_item(session, &item)?;
    }
    Ok(())
}
