//! Frond's turns and corrections in the form that JFYI records.

use jfyi::Remark;
use model::{Body, OptionCategory, OptionValue, Result, Session};
use store::{Db, ImportedTurn, StoredCorrection, Turn};

use crate::{presets::Preset, reading};

/// JFYI keeps a short excerpt and compares a few pages, so more would only cost time.
const MAX_BYTES: usize = 16 * 1024;
const MAX_NAME_LENGTH: usize = 200;

pub(super) fn turn(db: &Db, turn: &Turn) -> Result<jfyi::Turn> {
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
        description: description(stored),
        remark: remark(&session, stored),
    };
    Ok(jfyi::Turn {
        key: turn.id.to_string(),
        session_id: session.id.to_string(),
        project_key: session.project.key.clone(),
        agent_name: as_name(&session.agent),
        model: model.as_deref().map(as_name),
        prompt: beginning(prompt),
        response: beginning(reading::turn_reply(db, session.id, Some(turn.id))?),
        at: turn.began_at,
        latency_s: corrections
            .first()
            .filter(|_| !turn.imported)
            .map(|it| it.latency.as_secs_f64()),
        edits: corrections.iter().map(|it| it.edits).sum(),
        corrections: corrections.iter().map(correction).collect(),
    })
}

pub(super) fn imported_turn(db: &Db, turn: &ImportedTurn) -> Result<jfyi::ImportedTurn> {
    let preset = Preset::named(&turn.agent).ok();
    Ok(jfyi::ImportedTurn {
        key: turn.id.to_string(),
        session_id: turn.session.to_string(),
        project_key: turn.project_key.clone(),
        agent_name: as_name(&turn.agent),
        records_interruptions: preset.is_some_and(|preset| preset.records_interruptions),
        at: turn.at,
        corrections: db.corrections(turn.id)?.iter().map(description).collect(),
    })
}

fn description(StoredCorrection { correction, .. }: &StoredCorrection) -> String {
    match &correction.words {
        Some(words) => beginning(format!("{}: {words}", correction.deed)),
        None => correction.deed.clone(),
    }
}

fn remark(session: &Session, stored: &StoredCorrection) -> Option<Remark> {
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
    text.replace(char::is_control, " ").chars().take(MAX_NAME_LENGTH).collect()
}

fn beginning(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_BYTES));
    text
}
