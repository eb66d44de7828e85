use model::{Reply, Result, TurnCommand};

use super::reply::done;
use crate::{engine::Engine, prompts::user_prompt, session::messages};

pub(super) fn handle(engine: &Engine, command: TurnCommand) -> Result<Reply> {
    use TurnCommand::*;
    let (store, drivers) = (&engine.cx.store, &engine.drivers);
    match command {
        Send { session, text, attachments, now } => {
            let prompt = user_prompt(text, attachments.unwrap_or_default())?;
            engine.importer.catch_up(session);
            done(if now == Some(true) {
                messages::send_now(drivers, session, &prompt)
            } else {
                messages::send(drivers, session, &prompt)
            })
        }
        Steer { session, text, attachments } => {
            done(messages::steer(drivers, session, &user_prompt(text, attachments)?))
        }
        SteerQueued { item } => done(messages::steer_queued(drivers, item)),
        CommentOnPlan { item, comments } => {
            done(messages::comment_on_plan(drivers, item, comments))
        }
        Resend { item } => done(messages::resend(drivers, item)),
        Retry { session } => done(messages::retry(drivers, session)),
        Stop { session } => done(messages::stop(drivers, session)),
        ResumeQueue { session } => done(messages::resume_queue(drivers, session)),
        EditQueued { item, text } => done(messages::edit_queued(drivers, item, text)),
        SendQueuedNow { item } => done(messages::send_queued_now(drivers, item)),
        RemoveQueued { item } => done(messages::remove_queued(drivers, item)),
        AnswerPermission { item, option } => done(messages::permit(drivers, item, option)),
        AnswerQuestion { item, answer } => done(messages::answer(drivers, item, answer)),
        SetOption { session, option, value } => {
            done(messages::set_option(drivers, session, option, value))
        }
        Diagnostics { session } => messages::diagnostics(drivers, session).map(Reply::Diagnostics),
        Told { session } => store.read(|db| db.briefings(session)).map(Reply::Told),
    }
}
