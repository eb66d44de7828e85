//! Continuing a session's work with another agent, in a new session of the same lineage.

mod recap;

use jiff::Timestamp;
use model::{
    Body, Delivery, Error, Handover, Item, ItemId, Notice, NoticeLevel, Prompt, Result, Session,
    SessionId,
};
use store::{Db, Flag, Origin, Place};

use super::{
    create::{self, Location},
    handle::Request,
    registry::Drivers,
};
use crate::{quote::quote, workspace};

const MAX_RECAP_LENGTH: usize = 100_000;
const CONTINUED: &str = " (continued)";

pub(crate) fn preview(db: &Db, id: SessionId) -> Result<Handover> {
    let unsent = unsent(db, id)?.into_iter().map(|(_, prompt)| prompt);
    let queued = db.queue(id)?.into_iter().map(|queued| queued.prompt);
    Ok(Handover {
        key: ItemId::generate(),
        recap: recap::of(db, &db.session(id)?)?,
        waiting: unsent.chain(queued).filter(|it| recap::in_prompt(it).is_none()).collect(),
    })
}

/// `key` becomes the id of the old session's notice, which is how a repeat is recognised.
pub(crate) fn hand_over(
    drivers: &Drivers,
    id: SessionId,
    key: ItemId,
    agent: &str,
    recap: &str,
) -> Result<SessionId> {
    let store = &drivers.cx.store;
    if let Some(next) = store.read(|db| db.continuation(key))? {
        return Ok(next);
    }
    let recap = checked(recap)?;
    let agent = drivers.launcher.agents.listed_name(agent)?;
    let old = store.read(|db| db.session(id))?;
    // If the folder is gone, fail now, while the queue is still in a session that can be relinked.
    workspace::open(&drivers.cx, &drivers.launcher.profile, &old.dir)?;

    drivers.get_or_start(id)?.ask(Request::Kill)??;

    let draft = create::draft(&drivers.cx, Location::SameAs(&old), &agent)?;
    let mut next = draft;
    let moved = drivers.change_queue(draft, |db| {
        match db.continuation(key)? {
            Some(earlier) => next = earlier,
            None => move_work(db, &old, &db.session(draft)?, key, recap)?,
        }
        Ok(())
    });
    if moved.is_err() || next != draft {
        // Recovery deletes a draft that nobody drives.
        drivers.close(&[draft]);
    }
    moved.map(|()| next)
}

fn checked(recap: &str) -> Result<&str> {
    match recap.trim().chars().count() {
        0 => Err(Error::new("The recap is empty. Say what the next agent should know.")),
        1..=MAX_RECAP_LENGTH => Ok(recap.trim()),
        _ => Err(Error::new(format!(
            "A recap has at most {MAX_RECAP_LENGTH} characters. Shorten it, and attach the rest to a later message."
        ))),
    }
}

fn move_work(db: &Db, old: &Session, new: &Session, key: ItemId, recap: &str) -> Result<()> {
    let mut waiting = Vec::new();
    for (item, prompt) in unsent(db, old.id)? {
        let body = Body::User(Prompt { delivery: Delivery::HandedOver, ..prompt.clone() });
        db.update_item(old.id, &Item { body, ..item })?;
        waiting.push(prompt);
    }
    // An earlier recap that never arrived is part of this one.
    waiting.retain(|prompt| recap::in_prompt(prompt).is_none());
    db.enqueue(new.id, &opening(&old.agent, recap, !waiting.is_empty()), Place::Last)?;
    for queued in db.queue(old.id)? {
        db.dequeue(queued.id)?;
        waiting.extend(Some(queued.prompt).filter(|prompt| recap::in_prompt(prompt).is_none()));
    }
    for prompt in &waiting {
        // The old agent's modes mean nothing to the new one.
        let prompt =
            Prompt { mode: None, steering: false, delivery: Delivery::Waiting, ..prompt.clone() };
        db.enqueue(new.id, &prompt, Place::Last)?;
    }

    // It is stored as the user's own title, or the agent would name the session after the recap.
    db.rename_session(new.id, &format!("{}{CONTINUED}", old.title.trim_end_matches(CONTINUED)))?;
    db.join_subject_of(new.id, old)?;
    db.forget_setup(old.id)?;
    db.set_flag(old.id, Flag::Unseen, false)?;
    let origin = Origin { session: old.id, turn: None, at: Timestamp::now() };
    db.put_item(origin, key, &Body::Notice(handover_notice(new, waiting.len())))
}

/// The messages at the end of the transcript that the agent is not known to have got, oldest first.
fn unsent(db: &Db, session: SessionId) -> Result<Vec<(Item, Prompt)>> {
    let mut unsent = Vec::new();
    for item in db.prompts(session, u32::MAX)? {
        let Body::User(prompt) = item.body.clone() else { continue };
        match prompt.delivery {
            Delivery::Delivered => break,
            Delivery::Resent | Delivery::HandedOver => {}
            Delivery::Waiting | Delivery::Sending | Delivery::NotSent | Delivery::Uncertain => {
                unsent.insert(0, (item, prompt))
            }
        }
    }
    Ok(unsent)
}

fn opening(from: &str, recap: &str, message_follows: bool) -> Prompt {
    let next = if message_follows { include_str!("wait.md") } else { include_str!("go-on.md") };
    let text = format!(
        include_str!("opening.md"),
        recap = without_mentions(&quote(recap)),
        next = next.trim_end()
    );
    Prompt::labelled(format!("Recap of the work with {from}"), text)
}

/// Frond links no file for a labelled prompt, but some agents read each `@path` on their own.
fn without_mentions(text: &str) -> String {
    text.split_inclusive(char::is_whitespace)
        .flat_map(|word| [if word.starts_with('@') { "\\" } else { "" }, word])
        .collect()
}

fn handover_notice(new: &Session, moved: usize) -> Notice {
    let messages = match moved {
        0 => String::new(),
        1 => " The waiting message moved there.".into(),
        _ => format!(" The {moved} waiting messages moved there."),
    };
    let text = format!("The work went on with {} in a new session.{messages}", new.agent);
    Notice { continued_in: Some(new.id), ..Notice::new(NoticeLevel::Info, text) }
}
