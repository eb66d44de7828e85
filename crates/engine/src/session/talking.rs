//! What the user can say and answer in a session.

use std::sync::mpsc;

use model::{
    Answer, Attachment, Body, Context, Delivery, Diagnostics, Error, Item, ItemId, LineComment,
    OptionValue, Prompt, Result, SessionId, TurnId,
};
use store::{Db, Place};

use super::{Attendance, DriverHandle, Drivers, Request, forms};
use crate::{
    changes::comments::{self, Comments},
    corrections,
};

pub(crate) fn user_prompt(text: String, attachments: Vec<Attachment>) -> Result<Prompt> {
    if text.trim().is_empty() && attachments.is_empty() {
        return Err(Error::new("The message is empty."));
    }
    Ok(Prompt { attachments, ..Prompt::new(text) })
}

impl Drivers {
    pub(crate) fn send(&self, session: SessionId, prompt: &Prompt) -> Result<()> {
        self.change_queue(session, |db| {
            corrections::said(db, session, prompt)?;
            enqueue_and_resume(db, session, prompt)
        })
    }

    pub(crate) fn comment(&self, session: SessionId, comments: Vec<LineComment>) -> Result<()> {
        let Comments { prompt, on_undone, on_kept } =
            comments::gather(&self.services, session, comments)?;
        self.change_queue(session, |db| {
            corrections::commented(db, session, &on_undone, &on_kept)?;
            enqueue_and_resume(db, session, &prompt)
        })
    }

    pub(crate) fn correct(&self, turn: TurnId, text: String) -> Result<()> {
        let (session, prompt) =
            (self.services.store.read(|db| db.turn(turn))?.session, user_prompt(text, Vec::new())?);
        self.change_queue(session, |db| {
            corrections::remarked(db, turn, &prompt.text)?;
            enqueue_and_resume(db, session, &prompt)
        })
    }

    pub(crate) fn send_now(&self, session: SessionId, prompt: &Prompt) -> Result<()> {
        self.interrupt(session, |db| redirect(db, session, prompt))
    }

    pub(crate) fn send_queued_now(&self, id: ItemId) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.queued(id))?;
        self.interrupt(session, |db| {
            let (_, prompt) = db.queued(id)?;
            db.dequeue(id)?;
            redirect(db, session, &prompt)
        })
    }

    pub(crate) fn resend(&self, id: ItemId) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.item(id))?;
        self.change_queue(session, |db| resend(db, session, db.item(id)?.1).map(drop))
    }

    pub(crate) fn retry(&self, session: SessionId) -> Result<()> {
        let last = |db: &Db| Ok(db.prompts(session, 1)?.pop());
        let failed = self.services.store.read(last)?;
        let (done, killed) = mpsc::channel();
        self.attended(session)?.send(Request::Kill(done))?;
        killed.recv().context("The session has closed")??;
        self.change_queue(session, |db| match last(db)? {
            // Another retry has come first.
            now if now.as_ref().map(|item| item.id) != failed.map(|item| item.id) => Ok(()),
            Some(item) if resend(db, session, item.clone())? => Ok(()),
            _ => enqueue_and_resume(
                db,
                session,
                &Prompt::labelled("Asked to go on".into(), include_str!("go-on.md").into()),
            ),
        })
    }

    pub(crate) fn resume_queue(&self, session: SessionId) -> Result<()> {
        self.change_queue(session, |db| db.set_queue_paused(session, false))
    }

    pub(crate) fn edit_queued(&self, id: ItemId, text: String) -> Result<()> {
        self.services.store.write_synced(|db| {
            let (_, old) = db.queued(id)?;
            let Prompt { text, attachments, .. } = user_prompt(text, old.attachments)?;
            db.update_queued(id, &Prompt { text, attachments, ..old })
        })
    }

    pub(crate) fn stop(&self, session: SessionId) -> Result<()> {
        let driver = self.attended(session)?;
        // Stop must work on a full disk too.
        let marked = self.services.store.write_synced(|db| mark_stopped(db, session));
        driver.send(Request::Stop).and(marked)
    }

    pub(crate) fn permit(&self, id: ItemId, option: String) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.item(id))?;
        self.attended(session)?.send(Request::Permit { item: id, option })
    }

    /// Rejects a request, and has the reason take the place of the rest of the turn.
    pub(crate) fn deny(&self, item: ItemId, reason: String) -> Result<()> {
        let reason = user_prompt(reason, Vec::new())?;
        let (session, _) = self.services.store.read(|db| db.item(item))?;
        let (done, denied) = mpsc::channel();
        self.attended(session)?.send(Request::Deny { item, reason, done })?;
        denied.recv().context("The session has closed")?
    }

    pub(crate) fn answer(&self, item: ItemId, answer: Answer) -> Result<()> {
        let (session, Item { body: Body::Question(question), .. }) =
            self.services.store.read(|db| db.item(item))?
        else {
            return Err(Error::new("That item is not a question."));
        };
        forms::check(&question, &answer)?;
        self.attended(session)?.send(Request::Answer { item, answer })
    }

    pub(crate) fn set_option(
        &self,
        session: SessionId,
        option: String,
        value: OptionValue,
    ) -> Result<()> {
        let offered = self.services.store.read(|db| db.report(session))?.options;
        if !offered.iter().any(|it| it.id == option && it.offers(&value)) {
            return Err(Error::new("The agent no longer offers that choice."));
        }
        self.attended(session)?.send(Request::SetOption { option, value })
    }

    pub(crate) fn diagnostics(&self, session: SessionId) -> Result<Diagnostics> {
        let Some(driver) = self.running_driver(session) else { return Ok(Diagnostics::default()) };
        let (reply, diagnostics) = mpsc::channel();
        driver.send(Request::Diagnose(reply))?;
        diagnostics.recv().context("The session has closed")
    }

    /// Commits a change that may owe the agent a message, and has the driver look at the queue.
    /// The driver comes first, so that nothing is queued which no process would send.
    pub(crate) fn change_queue(
        &self,
        session: SessionId,
        change: impl FnOnce(&Db) -> Result<()>,
    ) -> Result<()> {
        let driver = self.attended(session)?;
        self.services.store.write_synced(change)?;
        driver.wake()
    }

    fn interrupt(
        &self,
        session: SessionId,
        put_first: impl FnOnce(&Db) -> Result<()>,
    ) -> Result<()> {
        let driver = self.attended(session)?;
        let running = self.services.store.write_synced(|db| {
            put_first(db)?;
            db.set_queue_paused(session, false)?;
            Ok(db.prompts(session, 1)?.pop().map(|item| item.id))
        })?;
        driver.send(Request::Interrupt { running })
    }

    pub(super) fn attended(&self, session: SessionId) -> Result<DriverHandle> {
        self.driver(session, Attendance::Window)
    }
}

fn mark_stopped(db: &Db, session: SessionId) -> Result<()> {
    let running = db.latest_turn(session)?.filter(|turn| turn.ended_at.is_none());
    running.map_or(Ok(()), |turn| db.mark_stopped(turn.id))
}

fn redirect(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    mark_stopped(db, session)?;
    corrections::said(db, session, prompt)?;
    db.enqueue(session, prompt, Place::First)
}

/// Says whether the message was one that did not arrive.
fn resend(db: &Db, session: SessionId, mut item: Item) -> Result<bool> {
    let Body::User(prompt) = &mut item.body else {
        return Err(Error::new("Only a message to the agent can be sent again."));
    };
    if !matches!(prompt.delivery, Delivery::NotSent | Delivery::Uncertain) {
        return Ok(prompt.delivery == Delivery::Resent);
    }
    enqueue_and_resume(db, session, &Prompt { delivery: Delivery::Waiting, ..prompt.clone() })?;
    prompt.delivery = Delivery::Resent;
    db.update_item(session, &item)?;
    Ok(true)
}

/// What the user says after a Stop or a failure usually answers it, so it overtakes a paused queue.
fn enqueue_and_resume(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    let place = if db.queue_paused(session)? { Place::First } else { Place::Last };
    db.enqueue(session, prompt, place)?;
    db.set_queue_paused(session, false)
}
