//! Adds a queued message to the running turn.

use acp::Agent;
use model::{Body, Delivery, ItemId, Prompt, Result, Session};
use store::Place;

use crate::{
    home::Home,
    prompts::is_slash_command,
    session::{prompt_parts, recorder::Recorder},
};

/// It leaves the queue and enters the transcript in one save, and only then goes to the agent.
pub(super) fn offer(
    home: &Home,
    session: &Session,
    agent: &Agent,
    recorder: &mut Recorder,
    id: ItemId,
) -> Result<()> {
    let queue = recorder.store().read(|db| db.queue(session.id))?;
    // A change of mode and a slash command need a turn of their own.
    let can_join = |prompt: &Prompt| prompt.mode.is_none() && !is_slash_command(&prompt.text);
    let Some(message) = queue.into_iter().find(|it| it.id == id && can_join(&it.prompt)) else {
        return Ok(());
    };
    let parts = prompt_parts::of(home, session, None, &message.prompt)?;
    recorder.change(move |db| db.dequeue(id));
    recorder.add(
        id,
        Body::User(Prompt { steering: true, delivery: Delivery::Sending, ..message.prompt }),
    );
    recorder.save()?;
    agent.steer(id, parts);
    Ok(())
}

/// A message that the agent did not take is the next to be sent.
pub(super) fn on_answer(recorder: &mut Recorder, id: ItemId, is_taken: bool) -> Result<()> {
    recorder.change(move |db| {
        let (session, mut item) = db.item(id)?;
        let Body::User(prompt) = &mut item.body else { return Ok(()) };
        if !is_taken {
            db.enqueue(
                session,
                &Prompt { steering: false, delivery: Delivery::Waiting, ..prompt.clone() },
                Place::First,
            )?;
        }
        prompt.delivery = if is_taken { Delivery::Delivered } else { Delivery::Resent };
        db.update_item(session, &item)
    });
    recorder.save()
}
