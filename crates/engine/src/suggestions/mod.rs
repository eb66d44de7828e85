//! Suggests rules from what the user has said and denied in all sessions, without a model.

mod denials;
mod grouping;
mod points;
mod statements;

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use model::{
    Body, Cause, Effect, Guard, Quote, Result, RuleSource, SessionId, Suggestion, ToolKind,
};
use sha2::{Digest, Sha256};
use store::{Db, Said, StoredCorrection};

use crate::{
    context::AppContext,
    offers::{
        covers,
        draft::{self, Deed},
        vocabulary::is_program,
    },
    presets::TOUR,
    profile::{Profile, Rule, restates_rule},
    quote::one_line,
};
use denials::Denied;
use points::{Message, Point};
use statements::Strength;

const MAX_SUGGESTIONS: usize = 20;
const MAX_QUOTES: usize = 8;
const MAX_MESSAGES: u32 = 20_000;
const MAX_CORRECTIONS: u32 = 2000;
/// A longer message is a pasted plan or log, whose orders are not the user's.
const MAX_MESSAGE_BYTES: u32 = 1500;
const QUOTE_LENGTH: usize = 240;

/// The key of each session's project. The tour's session is not among them.
type Projects = HashMap<SessionId, String>;

/// Something that the user wrote: a message, or the words of a correction.
struct Words {
    said: Said,
    source: RuleSource,
}

/// A suggestion before it is compared with the others and with the rules. It has all its quotes.
struct Candidate {
    text: String,
    guards: Vec<Guard>,
    quotes: Vec<Quote>,
    /// The sentences in which it was said.
    wordings: Vec<String>,
    rank: u32,
}

/// Best first.
pub(crate) fn find(cx: &AppContext, profile: &Profile) -> Result<Vec<Suggestion>> {
    let (projects, words, denied, settled) = cx.store.read(|db| {
        let sessions = db.sessions(0)?.into_iter().filter(|it| it.agent != TOUR);
        let projects: Projects = sessions.map(|it| (it.id, it.project.key)).collect();
        let mut corrections = db.all_latest_corrections(MAX_CORRECTIONS)?;
        corrections.retain(|it| projects.contains_key(&it.session));
        let words = words(db, &corrections, &projects)?;
        Ok((projects, words, denials::repeated(db, &corrections)?, db.settled_suggestions()?))
    })?;
    let messages: Vec<_> =
        words.iter().map(|it| Message { text: &it.said.text, session: it.said.session }).collect();
    let mut candidates: Vec<_> =
        points::find(&messages).iter().map(|point| of_point(point, &words)).collect();
    denied.into_iter().for_each(|denied| add_denied(&mut candidates, denied));
    candidates.sort_by_key(|it| Reverse(it.rank));

    let rules = profile.all_rules()?;
    let suggestions = candidates.into_iter().filter_map(|candidate| {
        let project_of = |quote: &Quote| projects.get(&quote.session);
        let project = project_of(candidate.quotes.first()?);
        let project =
            project.filter(|_| candidate.quotes.iter().all(|quote| project_of(quote) == project));
        let is_new = !rules.iter().any(|rule| candidate.is_said_by(rule, project));
        let suggestion = candidate.into_suggestion(project.cloned());
        (is_new && !suggestion.keys.iter().any(|key| settled.contains(key))).then_some(suggestion)
    });
    Ok(suggestions.take(MAX_SUGGESTIONS).collect())
}

/// Newest first.
fn words(db: &Db, corrections: &[StoredCorrection], projects: &Projects) -> Result<Vec<Words>> {
    let mut said = db.latest_said(MAX_MESSAGES, MAX_MESSAGE_BYTES)?;
    // A forked session has copies of the messages before the fork.
    let mut seen = HashSet::new();
    said.retain(|it| projects.contains_key(&it.session) && seen.insert((it.at, it.text.clone())));
    let messages: HashSet<_> =
        said.iter().map(|it| (it.session, it.text.trim().to_owned())).collect();
    let mut all: Vec<_> = said
        .into_iter()
        .map(|said| Words { source: RuleSource::Message(said.item), said })
        .collect();
    for StoredCorrection { correction, session, position, .. } in corrections {
        // Most reasons are the message that followed, which is there already.
        let Some(text) =
            correction.words.clone().filter(|it| !messages.contains(&(*session, it.clone())))
        else {
            continue;
        };
        let Some(item) = db.item_at(*session, *position)? else { continue };
        // What the user says of a plan is about that plan.
        let is_on_plan = correction.cause == Cause::PlanChanges
            || matches!(&item.body, Body::Tool(call) if call.tool_kind == ToolKind::SwitchMode);
        if !is_on_plan
            && text.len() <= MAX_MESSAGE_BYTES as usize
            && seen.insert((item.at, text.clone()))
        {
            let said =
                Said { text, session: *session, item: item.id, position: *position, at: item.at };
            all.push(Words { said, source: RuleSource::Correction(correction.id) });
        }
    }
    all.sort_by_key(|it| Reverse(it.said.at));
    Ok(all)
}

fn of_point(point: &Point, words: &[Words]) -> Candidate {
    let mut quoted = HashSet::new();
    let quotes =
        point.sayings.iter().filter(|saying| quoted.insert(saying.message)).map(|saying| {
            let Words { said: Said { text, session, item, position, at }, source } =
                &words[saying.message];
            let text = one_line(
                if text.len() <= QUOTE_LENGTH { text } else { saying.statement.text },
                QUOTE_LENGTH,
            );
            Quote {
                text,
                denied: false,
                session: *session,
                item: *item,
                position: *position,
                at: *at,
                source: *source,
            }
        });
    let stated = point.sayings.iter().filter(|it| it.statement.strength > Strength::Complaint);
    let wordings: Vec<String> = stated.map(|it| it.statement.text.into()).collect();
    let guards_of = |wording: &String| {
        Some(draft::rule(wording, &Deed::Nothing).guards).filter(|it| !it.is_empty())
    };
    Candidate {
        text: as_rule(&wordings[0]),
        guards: wordings.iter().find_map(guards_of).unwrap_or_default(),
        quotes: quotes.collect(),
        wordings,
        rank: point.rank,
    }
}

/// Denials become more evidence for a point that is about their command, or else a suggestion of their own.
fn add_denied(candidates: &mut Vec<Candidate>, denied: Denied) {
    let rank = 2 * denied.sessions().len().min(10) as u32;
    let Denied { guard, name, quotes, reasons } = denied;
    let is_about_it = |candidate: &&mut Candidate| {
        let states_it = |reason: &&String| candidate.wordings.iter().any(|it| reason.contains(it));
        // A point with guards of its own is about those, even if it was made right after a denial.
        covers(&candidate.guards, &guard)
            || candidate.guards.is_empty()
                && 2 * reasons.iter().filter(states_it).count() >= quotes.len()
    };
    let wording = format!("denied {name}");
    if let Some(candidate) = candidates.iter_mut().find(is_about_it) {
        candidate.guards.extend((!covers(&candidate.guards, &guard)).then_some(guard));
        candidate.quotes.extend(quotes);
        candidate.wordings.push(wording);
        return candidate.rank += rank;
    }
    let lead = if guard.effect == Effect::Ask { "Ask before you run" } else { "Do not run" };
    let text = format!("{lead} `{name}`.");
    candidates.push(Candidate {
        text,
        guards: vec![guard],
        quotes,
        wordings: vec![wording],
        rank: rank + 5,
    });
}

/// With the capitals of a written sentence, unless its first word is a name or code.
fn as_rule(sentence: &str) -> String {
    let sentence =
        sentence.replace(" i ", " I ").replace("dont ", "don't ").replace("Dont ", "Don't ");
    let first = sentence.split(' ').next().unwrap_or_default();
    let is_plain = first.bytes().all(|it| it.is_ascii_lowercase() || b"',".contains(&it));
    match sentence.split_at_checked(1).filter(|_| is_plain && !is_program(first)) {
        Some((initial, rest)) => initial.to_uppercase() + rest,
        None => sentence,
    }
}

impl Candidate {
    /// A rule that is switched off counts too, since the user has decided on it.
    fn is_said_by(&self, rule: &Rule, project: Option<&String>) -> bool {
        let applies =
            rule.project_id.is_none() || project.is_none() || rule.project_id.as_ref() == project;
        let is_guarded =
            !self.guards.is_empty() && self.guards.iter().all(|guard| covers(&rule.guards, guard));
        applies
            && (is_guarded
                || self.wordings.iter().any(|wording| restates_rule(wording, &rule.text)))
    }

    fn into_suggestion(self, project: Option<String>) -> Suggestion {
        let Self { text, guards, mut quotes, wordings, .. } = self;
        let sessions =
            quotes.iter().map(|quote| quote.session).collect::<HashSet<_>>().len() as u32;
        quotes[1..].sort_by_key(|quote| Reverse(quote.at));
        quotes.truncate(MAX_QUOTES);
        let key = |wording: &String| {
            hex::encode(&Sha256::digest(wording.to_lowercase().trim_end_matches(['.', '!']))[..8])
        };
        let mut keys: Vec<_> = wordings.iter().map(key).collect();
        keys.sort();
        keys.dedup();
        Suggestion { text, guards, project, sessions, quotes, keys }
    }
}
