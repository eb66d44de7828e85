//! The user's messages and answers, on their way to a session's driver.

use model::{
    Answer, Body, Comment, Delivery, Diagnostics, Error, Item, ItemId, LineComment, OptionValue,
    Prompt, Result, SessionId, ToolCall, TurnId,
};
use store::{Db, Place};

use super::{
    forms,
    handle::{Reason, Request},
    registry::Drivers,
};
use crate::{
    cards::{self, plan::PlanComments},
    changes::comments::{self, Comments},
    corrections,
    prompts::user_prompt,
};

pub(crate) fn send(drivers: &Drivers, session: SessionId, prompt: &Prompt) -> Result<()> {
    drivers.change_queue(session, |db| {
        corrections::on_message(db, session, prompt)?;
        enqueue_and_resume(db, session, prompt)
    })
}

pub(crate) fn comment(
    drivers: &Drivers,
    session: SessionId,
    comments: Vec<LineComment>,
) -> Result<()> {
    let Comments { prompt, on_undone, on_kept } = comments::gather(&drivers.cx, session, comments)?;
    drivers.change_queue(session, |db| {
        corrections::on_line_comments(db, session, &on_undone, &on_kept)?;
        enqueue_and_resume(db, session, &prompt)
    })
}

pub(crate) fn correct(drivers: &Drivers, turn: TurnId, text: String) -> Result<()> {
    let (session, prompt) =
        (drivers.cx.store.read(|db| db.turn(turn))?.session, user_prompt(text, Vec::new())?);
    drivers.change_queue(session, |db| {
        corrections::on_remark(db, turn, &prompt.text)?;
        enqueue_and_resume(db, session, &prompt)
    })
}

pub(crate) fn send_now(drivers: &Drivers, session: SessionId, prompt: &Prompt) -> Result<()> {
    interrupt(drivers, session, |db| redirect(db, session, prompt))
}

pub(crate) fn steer(drivers: &Drivers, session: SessionId, prompt: &Prompt) -> Result<()> {
    steer_first(drivers, session, |db| {
        corrections::on_message(db, session, prompt)?;
        db.enqueue(session, prompt, Place::First)
    })
}

pub(crate) fn steer_queued(drivers: &Drivers, id: ItemId) -> Result<()> {
    let (session, _) = drivers.cx.store.read(|db| db.queued(id))?;
    steer_first(drivers, session, |db| {
        let (_, prompt) = db.queued(id)?;
        db.dequeue(id)?;
        db.enqueue(session, &prompt, Place::First)
    })
}

pub(crate) fn send_queued_now(drivers: &Drivers, id: ItemId) -> Result<()> {
    let (session, _) = drivers.cx.store.read(|db| db.queued(id))?;
    interrupt(drivers, session, |db| {
        let (_, prompt) = db.queued(id)?;
        db.dequeue(id)?;
        redirect(db, session, &prompt)
    })
}

pub(crate) fn resend(drivers: &Drivers, id: ItemId) -> Result<()> {
    let (session, _) = drivers.cx.store.read(|db| db.item(id))?;
    drivers.change_queue(session, |db| queue_again(db, session, db.item(id)?.1).map(drop))
}

pub(crate) fn retry(drivers: &Drivers, session: SessionId) -> Result<()> {
    let last = |db: &Db| Ok(db.prompts(session, 1)?.pop());
    let failed = drivers.cx.store.read(last)?;
    drivers.get_or_start(session)?.ask(Request::Kill)??;
    drivers.change_queue(session, |db| match last(db)? {
        // Another retry has come first.
        now if now.as_ref().map(|item| item.id) != failed.map(|item| item.id) => Ok(()),
        Some(item) if queue_again(db, session, item.clone())? => Ok(()),
        _ => enqueue_and_resume(
            db,
            session,
            &Prompt::labelled("Asked to go on".into(), include_str!("go-on.md").into()),
        ),
    })
}

pub(crate) fn resume_queue(drivers: &Drivers, session: SessionId) -> Result<()> {
    drivers.change_queue(session, |db| db.set_queue_paused(session, false))
}

pub(crate) fn edit_queued(drivers: &Drivers, id: ItemId, text: String) -> Result<()> {
    drivers.cx.store.write_synced(|db| {
        let (_, old) = db.queued(id)?;
        let Prompt { text, attachments, .. } = user_prompt(text, old.attachments)?;
        db.update_queued(id, &Prompt { text, attachments, ..old })
    })
}

pub(crate) fn stop(drivers: &Drivers, session: SessionId) -> Result<()> {
    let driver = drivers.get_or_start(session)?;
    // Stop must work on a full disk too.
    let marked = drivers.cx.store.write_synced(|db| mark_stopped(db, session));
    driver.send(Request::Stop).and(marked)
}

/// What the message would have told the agent of is taken back.
pub(crate) fn remove_queued(drivers: &Drivers, item: ItemId) -> Result<()> {
    let (session, message) = drivers.cx.store.write_synced(|db| {
        let queued = db.queued(item)?;
        cards::remove_queued(db, item).map(|()| queued)
    })?;
    let driver = drivers.get(session).filter(|_| message.label.is_some());
    driver.map_or(Ok(()), |driver| driver.ask(|done| Request::Removed { message, done })?)
}

pub(crate) fn permit(drivers: &Drivers, id: ItemId, option: String) -> Result<()> {
    let (session, item) = drivers.cx.store.read(|db| db.item(id))?;
    let Body::Tool(ToolCall { permission: Some(permission), .. }) = item.body else {
        return Err(Error::new("That item is not a permission request."));
    };
    if permission.options.iter().all(|it| it.id != option) {
        return Err(Error::new(format!("The agent did not offer the option \"{option}\".")));
    }
    drivers.get_or_start(session)?.ask(|done| Request::Permit { item: id, option, done })?
}

/// Rejects a permission request, stops the turn, and sends the reason as the next message.
pub(crate) fn deny(drivers: &Drivers, item: ItemId, reason: String) -> Result<()> {
    let message = user_prompt(reason.clone(), Vec::new())?;
    deny_for(drivers, item, Reason { message, words: reason })
}

/// `item` is the request that holds an agent's own plan.
pub(crate) fn comment_on_plan(
    drivers: &Drivers,
    item: ItemId,
    comments: Vec<Comment>,
) -> Result<()> {
    let PlanComments { numbered, words } = PlanComments::of(comments)?;
    let text = format!(include_str!("revise-plan.md"), comments = numbered);
    let message = Prompt::labelled("Requested changes to the plan".into(), text);
    deny_for(drivers, item, Reason { message, words: words.join("; ") })
}

fn deny_for(drivers: &Drivers, item: ItemId, reason: Reason) -> Result<()> {
    let (session, _) = drivers.cx.store.read(|db| db.item(item))?;
    drivers.get_or_start(session)?.ask(|done| Request::Deny { item, reason, done })?
}

pub(crate) fn answer(drivers: &Drivers, item: ItemId, answer: Answer) -> Result<()> {
    let (session, Item { body: Body::Question(question), .. }) =
        drivers.cx.store.read(|db| db.item(item))?
    else {
        return Err(Error::new("That item is not a question."));
    };
    forms::check(&question, &answer)?;
    drivers.get_or_start(session)?.send(Request::Answer { item, answer })
}

pub(crate) fn set_option(
    drivers: &Drivers,
    session: SessionId,
    option: String,
    value: OptionValue,
) -> Result<()> {
    let offered = drivers.cx.store.read(|db| db.report(session))?.options;
    if !offered.iter().any(|it| it.id == option && it.offers(&value)) {
        return Err(Error::new("The agent no longer offers that choice."));
    }
    drivers.get_or_start(session)?.send(Request::SetOption { option, value })
}

pub(crate) fn diagnostics(drivers: &Drivers, session: SessionId) -> Result<Diagnostics> {
    drivers.get(session).map_or(Ok(Diagnostics::default()), |driver| driver.ask(Request::Diagnose))
}

fn steer_first(
    drivers: &Drivers,
    session: SessionId,
    put_first: impl FnOnce(&Db) -> Result<()>,
) -> Result<()> {
    let driver = drivers.get_or_start(session)?;
    let message = drivers.cx.store.write_synced(|db| {
        put_first(db)?;
        db.set_queue_paused(session, false)?;
        let is_steerable = db.report(session)?.steerable;
        Ok(db.queue(session)?.first().map(|it| it.id).filter(|_| is_steerable))
    })?;
    driver.send(message.map_or(Request::Wake, Request::Steer))
}

fn interrupt(
    drivers: &Drivers,
    session: SessionId,
    put_first: impl FnOnce(&Db) -> Result<()>,
) -> Result<()> {
    let driver = drivers.get_or_start(session)?;
    let running = drivers.cx.store.write_synced(|db| {
        put_first(db)?;
        db.set_queue_paused(session, false)?;
        let Some(turn) = db.latest_turn(session)? else { return Ok(None) };
        Ok(db.item_at(session, turn.position)?.map(|item| item.id))
    })?;
    driver.send(Request::Interrupt { running })
}

fn mark_stopped(db: &Db, session: SessionId) -> Result<()> {
    let running = db.latest_turn(session)?.filter(|turn| turn.ended_at.is_none());
    running.map_or(Ok(()), |turn| db.mark_stopped(turn.id))
}

fn redirect(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    mark_stopped(db, session)?;
    corrections::on_message(db, session, prompt)?;
    db.enqueue(session, prompt, Place::First)
}

/// Queues a message again unless it arrived. Returns false if it did.
fn queue_again(db: &Db, session: SessionId, mut item: Item) -> Result<bool> {
    let Body::User(prompt) = &mut item.body else {
        return Err(Error::new("Only a message to the agent can be sent again."));
    };
    if !matches!(prompt.delivery, Delivery::NotSent | Delivery::Uncertain) {
        return Ok(prompt.delivery == Delivery::Resent);
    }
    enqueue_and_resume(
        db,
        session,
        &Prompt { delivery: Delivery::Waiting, steering: false, ..prompt.clone() },
    )?;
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
