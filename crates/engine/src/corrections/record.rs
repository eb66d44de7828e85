//! Turns as JFYI interactions.

use std::fs::File;

use jfyi::Remark;
use model::{Body, Context, OptionCategory, OptionValue, Result, Session};
use store::{Db, StoredCorrection, Turn};

use super::rules;
use crate::{reading, services::Services};

/// JFYI keeps a short excerpt and compares a few pages, so more would only cost time.
const MOST_BYTES: usize = 16 * 1024;
const LONGEST_NAME: usize = 200;

/// Brings JFYI up to date with all turns. A failure is reported, and made good by the next call.
pub(crate) fn catch_up(services: &Services) {
    if let Err(error) = record_all(services) {
        services.report(&error);
    }
}

/// Held while JFYI's record of turns is changed.
pub(crate) fn lock(services: &Services) -> Result<File> {
    services.home.lock("recording")
}

fn record_all(services: &Services) -> Result<()> {
    let store = &services.store;
    if store.read(|db| db.unrecorded_turns())?.is_empty() {
        return Ok(());
    }
    // Or an older state of a turn could overwrite a newer one.
    let _lock = lock(services)?;
    for Turn { id, session, .. } in store.read(|db| db.unrecorded_turns())? {
        let (turn, revision) =
            store.read(|db| Ok((interaction(db, &db.turn(id)?)?, db.revision()?)))?;
        services.jfyi.observe(&turn).context("Cannot record the turn in your profile")?;
        store.write(|db| db.mark_recorded(id, revision))?;
        rules::withdraw_needless_offer(services, session, &turn.project_key)?;
    }
    Ok(())
}

fn interaction(db: &Db, turn: &Turn) -> Result<jfyi::Turn> {
    let (session, corrections) = (db.session(turn.session)?, db.corrections(turn.id)?);
    // What Frond wrote is never evidence of what the user wants.
    let prompt = match db.item_at(session.id, turn.position)?.map(|it| it.body) {
        Some(Body::User(prompt)) if prompt.label.is_none() => prompt.text,
        _ => String::new(),
    };
    let model = db.report(session.id)?.options.into_iter().find_map(|option| match option.value {
        OptionValue::Choice(model) if option.category == OptionCategory::Model => Some(model),
        _ => None,
    });
    let correction = |stored: &StoredCorrection| jfyi::Correction {
        description: match &stored.correction.words {
            Some(words) => format!("{}: {words}", stored.correction.deed),
            None => stored.correction.deed.clone(),
        },
        remark: remark(&session, stored),
    };
    Ok(jfyi::Turn {
        key: turn.id.to_string(),
        session_id: session.id.to_string(),
        project_key: session.project.key.clone(),
        agent_name: as_name(&session.agent),
        model: model.as_deref().map(as_name),
        prompt: beginning(prompt),
        response: beginning(reading::said_in(db, session.id, Some(turn.id))?),
        at: turn.began_at,
        latency_s: corrections.first().map(|first| first.latency.as_secs_f64()),
        edits: corrections.iter().map(|it| it.edits).sum(),
        corrections: corrections.iter().map(correction).collect(),
    })
}

pub(super) fn remark(session: &Session, stored: &StoredCorrection) -> Option<Remark> {
    let text = stored.correction.words.clone()?;
    Some(remark_at(session, stored.correction.id.to_string(), text, stored.position, stored.at))
}

pub(super) fn remark_at(
    session: &Session,
    key: String,
    text: String,
    position: u32,
    at: jiff::Timestamp,
) -> Remark {
    Remark {
        key,
        text,
        session_id: session.id.to_string(),
        place: position.to_string(),
        project_key: session.project.key.clone(),
        agent_name: as_name(&session.agent),
        at,
    }
}

/// JFYI takes only a short line as a name, and a turn that it refused would hold up all later ones.
fn as_name(text: &str) -> String {
    text.replace(char::is_control, " ").chars().take(LONGEST_NAME).collect()
}

fn beginning(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MOST_BYTES));
    text
}
