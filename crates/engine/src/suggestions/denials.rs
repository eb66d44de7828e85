//! The commands that the user denies again and again.

use std::collections::HashSet;

use guards::{Check, Draft, Judge, Place};
use model::{Body, Effect, Guard, Quote, Result, RuleSource, SearchFilter, SessionId, ToolStatus};
use store::{Db, StoredCorrection};

use crate::{
    acts,
    offers::{
        deed_of, draft,
        standing::{self, Reading},
    },
    quote::one_line,
};

const MIN_SESSIONS: usize = 2;
/// A command that ran more often than this for each denial was denied for its timing or its arguments.
const MAX_RUNS_PER_DENIAL: usize = 2;
/// Without a reason, the denial of one of these is about its file or its script.
const GENERAL_PROGRAMS: &str = "awk bash cat echo find grep head ls node python python3 rg sh tail";
const MAX_RUNS_READ: u32 = 200;
const QUOTE_LENGTH: usize = 200;

pub(super) struct Denied {
    pub guard: Guard,
    /// The command, as a rule would name it.
    pub name: String,
    /// Newest first.
    pub quotes: Vec<Quote>,
    /// What the user said about the denials, each on one line.
    pub reasons: Vec<String>,
}

impl Denied {
    pub(super) fn sessions(&self) -> HashSet<SessionId> {
        self.quotes.iter().map(|quote| quote.session).collect()
    }
}

/// `corrections` are newest first.
pub(super) fn repeated(db: &Db, corrections: &[StoredCorrection]) -> Result<Vec<Denied>> {
    let mut all = Vec::<Denied>::new();
    for stored in corrections {
        let words = stored.correction.words.as_deref().unwrap_or_default();
        let deed = deed_of(db, stored)?;
        let draft = draft::guards(words, &deed)
            .pop()
            .filter(|it| matches!(it.guard.check, Check::Command { .. }));
        let Some(Draft { guard, name }) =
            draft.filter(|_| standing::read(words) != Reading::Passing)
        else {
            continue;
        };
        if words.is_empty() && GENERAL_PROGRAMS.split(' ').any(|program| program == name) {
            continue;
        }
        let Some(item) = db.item_at(stored.session, stored.position)? else { continue };
        let Body::Tool(call) = &item.body else { continue };
        let quote = Quote {
            text: one_line(call.command.as_ref().unwrap_or(&call.title), QUOTE_LENGTH),
            denied: true,
            session: stored.session,
            item: item.id,
            position: item.position,
            at: item.at,
            source: RuleSource::Correction(stored.correction.id),
        };
        let known = all.iter().position(|it| it.guard.check == guard.check).unwrap_or_else(|| {
            all.push(Denied { guard, name, quotes: Vec::new(), reasons: Vec::new() });
            all.len() - 1
        });
        all[known].reasons.push(one_line(words, usize::MAX));
        all[known].quotes.push(quote);
    }
    let mut lasting = Vec::new();
    for mut denied in all.into_iter().filter(|it| it.sessions().len() >= MIN_SESSIONS) {
        let runs = runs(db, &denied)?;
        if runs > 0 {
            denied.guard.effect = Effect::Ask;
        }
        if runs <= MAX_RUNS_PER_DENIAL * denied.quotes.len() {
            lasting.push(denied);
        }
    }
    Ok(lasting)
}

/// How often such a command has run lately, in any session.
fn runs(db: &Db, denied: &Denied) -> Result<usize> {
    let (judge, place) = (Judge::new([denied.guard.clone()]), Place::at("/"));
    let terms: Vec<_> = denied.name.split(' ').take(2).collect();
    let calls = SearchFilter { calls: Some(true), ..SearchFilter::default() };
    let mut runs = 0;
    for hit in db.search_filtered(&terms, None, &calls, MAX_RUNS_READ)? {
        let Body::Tool(call) = db.item(hit.item)?.1.body else { continue };
        let has_run = call.status != ToolStatus::Cancelled && !call.was_refused();
        runs += usize::from(has_run && judge.call(&acts::of(&call), &place).is_some());
    }
    Ok(runs)
}
