//! Compares what the user said with their rules, and offers a rule or adds evidence to one.

use jfyi::{Jfyi, Remark};
use model::{Context, Result, RuleOffer, SessionId};
use store::OfferCandidate;

use super::{reader::READ_RULES, records};
use crate::{
    context::AppContext,
    offers::{self, KnownRule, Likeness, Source},
};

pub(super) const SAVE_RULE: &str = "Cannot save the rule";
const LIKENESS: Likeness =
    Likeness { restates_rule: jfyi::restates_rule, repeats_remark: jfyi::repeats_remark };

/// Turns the session's candidates into an offer, into evidence for a rule, or into nothing.
pub(super) fn review(cx: &AppContext, jfyi: &Jfyi, session: SessionId) -> Result<()> {
    let candidates = cx.store.read(|db| db.offer_candidates())?;
    for candidate in candidates.iter().filter(|it| it.session == session) {
        // A candidate that fails is settled too, so that it cannot hold up the later ones.
        let offer = offer(cx, jfyi, candidate).inspect_err(|error| cx.report(error));
        cx.store.write(|db| db.settle_offer(candidate, offer.ok().flatten().as_ref()))?;
    }
    Ok(())
}

fn offer(cx: &AppContext, jfyi: &Jfyi, candidate: &OfferCandidate) -> Result<Option<RuleOffer>> {
    let source = cx.store.read(|db| Source::find(db, candidate.source))?;
    // A message that gave the reason for a correction has been reviewed as that correction.
    let Some(source) = source.filter(|it| it.id == candidate.source) else { return Ok(None) };
    let rules = || {
        let rules = jfyi.rules_in_force(&source.session.project.key).context(READ_RULES)?;
        Ok(rules
            .into_iter()
            .map(|it| KnownRule { id: it.id, text: it.text, guards: it.guards })
            .collect())
    };
    let review = cx.store.read(|db| offers::review(db, &source, &LIKENESS, rules))?;
    if let Some(rule) = review.evidence_for {
        jfyi.extend_rule(rule, Vec::new(), evidence(&source).as_ref()).context(SAVE_RULE)?;
    }
    Ok(review.offer)
}

pub(super) fn evidence(Source { id, session, words, position, at, .. }: &Source) -> Option<Remark> {
    (!words.is_empty())
        .then(|| records::remark_at(session, id.to_string(), words.clone(), *position, *at))
}
