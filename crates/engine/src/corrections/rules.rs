//! From the user's words to a rule.

use jfyi::Remark;
use model::{Body, Context, CorrectionId, Error, Result, RuleSource, SessionId};
use store::Db;

use super::record::{remark, remark_at};
use crate::services::Services;

pub(crate) fn make(
    services: &Services,
    source: RuleSource,
    text: &str,
    everywhere: bool,
) -> Result<()> {
    if text.trim().is_empty() {
        return Err(Error::new("Write what the rule should say."));
    }
    let (evidence, correction) = services.store.read(|db| evidence(db, source))?;
    let project = (!everywhere).then_some(evidence.project_key.as_str());
    services.jfyi.make_rule(text, project, &evidence).context("Cannot make the rule")?;
    correction.map_or(Ok(()), |id| services.store.write_synced(|db| dismiss_offer(db, id)))
}

pub(crate) fn dismiss_offer(db: &Db, id: CorrectionId) -> Result<()> {
    let session = db.correction(id)?.session;
    if db.offer(session)?.is_some_and(|offer| offer.correction == id) {
        db.set_offer(session, None)?;
    }
    Ok(())
}

/// Words that are a rule already count in its history, and need no second one.
pub(super) fn withdraw_needless_offer(
    services: &Services,
    session: SessionId,
    project_key: &str,
) -> Result<()> {
    let Some(offer) = services.store.read(|db| db.offer(session))? else { return Ok(()) };
    if services.jfyi.has_rule(project_key, &offer.text).context("Cannot read your rules")? {
        services.store.write(|db| dismiss_offer(db, offer.correction))?;
    }
    Ok(())
}

/// With the correction that the words belong to, if any.
fn evidence(db: &Db, source: RuleSource) -> Result<(Remark, Option<CorrectionId>)> {
    let id = match source {
        RuleSource::Message(id) => id,
        RuleSource::Correction(id) => {
            let stored = db.correction(id)?;
            let remark = remark(&db.session(stored.session)?, &stored);
            return Ok((
                remark.ok_or_else(|| Error::new("That correction has no words."))?,
                Some(id),
            ));
        }
    };
    let (session, item) = db.item(id)?;
    let text = match item.body {
        Body::User(prompt) if prompt.label.is_none() => prompt.text,
        _ => return Err(Error::new("Only a message that you wrote can become a rule.")),
    };
    // A message that gave the reason for a correction has a note already.
    for turn in db.turns(session, item.position.saturating_sub(1)..item.position, 0)? {
        for stored in db.corrections(turn.id)? {
            if stored.correction.words.as_deref() == Some(text.trim()) {
                return evidence(db, RuleSource::Correction(stored.correction.id));
            }
        }
    }
    Ok((remark_at(&db.session(session)?, id.to_string(), text, item.position, item.at), None))
}
