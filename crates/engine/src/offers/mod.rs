//! Drafts rules and their guards from what the user said and did, without a model, and decides
//! which drafts are worth offering.

pub(crate) mod draft;
mod named;
mod repeats;
pub(crate) mod sentences;
mod source;
pub(crate) mod standing;
pub(crate) mod vocabulary;

use guards::{Act, Check, Guard, Judge, Place};
use model::{Result, RuleDraft, RuleOffer, RuleSource};
use store::Db;

pub(crate) use source::{Source, deed_of};
use standing::Reading;

/// How texts are compared. JFYI knows that, and only the profile may call it.
pub(crate) struct Likeness {
    pub restates_rule: fn(&str, &str) -> bool,
    pub repeats_remark: fn(&str, &str) -> bool,
}

/// A rule that is in force in the source's project.
pub(crate) struct KnownRule {
    pub id: i64,
    pub text: String,
    pub guards: Vec<Guard>,
}

#[derive(Default)]
pub(crate) struct Review {
    pub offer: Option<RuleOffer>,
    /// The rule that the user has only said again.
    pub evidence_for: Option<i64>,
}

/// The rule that the user gets who asks for one, whether or not it would be offered.
pub(crate) fn draft(db: &Db, source: RuleSource) -> Result<RuleDraft> {
    let source = Source::read(db, source)?;
    let point = match standing::read(&source.words) {
        Reading::Standing(sentence) => sentence,
        Reading::Passing | Reading::Unclear => &source.words,
    };
    Ok(draft::rule(point, &source.deed(db)?))
}

/// `rules` is called only if there is something to compare them with, which most messages are not.
pub(crate) fn review(
    db: &Db,
    source: &Source,
    likeness: &Likeness,
    rules: impl FnOnce() -> Result<Vec<KnownRule>>,
) -> Result<Review> {
    let (point, is_standing) = match standing::read(&source.words) {
        Reading::Standing(sentence) => (sentence, true),
        Reading::Unclear => (source.words.as_str(), false),
        Reading::Passing => return Ok(Review::default()),
    };
    let mut deed = source.deed(db)?;
    let is_said_again = !is_standing && repeats::words(db, source, likeness.repeats_remark)?;
    if !is_standing && !is_said_again && source.correction.is_none() {
        return Ok(Review::default());
    }
    let rules = rules()?;
    let restated = rules.iter().find(|rule| (likeness.restates_rule)(point, &rule.text));
    let repeated = !is_standing && restated.is_none();
    if repeated && !is_said_again {
        let Some(again) = repeats::deed(db, source, deed)? else { return Ok(Review::default()) };
        deed = again;
    }
    let RuleDraft { text, mut guards } = draft::rule(point, &deed);
    let has_guards = !guards.is_empty();
    guards.retain(|guard| !rules.iter().any(|rule| covers(&rule.guards, guard)));
    let offer = match restated {
        Some(rule) => (!guards.is_empty()).then(|| (rule.text.clone(), Some(rule.id))),
        None if has_guards => (!guards.is_empty()).then_some((text, None)),
        None => draft::stands_alone(&text).then_some((text, None)),
    };
    let correction = source.id;
    Ok(Review {
        offer: offer.map(|(text, rule)| RuleOffer { correction, text, guards, rule, repeated }),
        evidence_for: restated.map(|rule| rule.id),
    })
}

/// Whether these guards already do what `wanted` was drafted for.
pub(crate) fn covers(guards: &[Guard], wanted: &Guard) -> bool {
    let example = match wanted.check {
        Check::Command { .. } => Act::shell(wanted.name()),
        _ => Act::Delete { path: wanted.name().trim_start_matches('/').into() },
    };
    let verdict = || Judge::new(guards.to_vec()).call(&[example], &Place::at("/project"));
    guards.contains(wanted) || verdict().is_some_and(|it| it.effect >= wanted.effect)
}
