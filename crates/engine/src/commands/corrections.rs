use model::{CorrectionCommand, Reply, Result, RuleSource, SessionId};

use super::reply::done;
use crate::{
    cards,
    engine::Engine,
    offers::{self, Source},
    session::{
        create::{Start, Starter},
        messages,
    },
};

pub(super) fn handle(engine: &Engine, command: CorrectionCommand) -> Result<Reply> {
    use CorrectionCommand::*;
    let (store, profile) = (&engine.cx.store, &engine.profile);
    match command {
        Correct { turn, text } => done(messages::correct(&engine.drivers, turn, text)),
        DenyWithReason { item, reason } => done(messages::deny(&engine.drivers, item, reason)),
        TakeBackCorrection { correction } => {
            done(store.write_synced(|db| db.remove_correction(&db.correction(correction)?)))
        }
        DismissOffer { correction } => done(store.write_synced(|db| {
            let session = Source::read(db, RuleSource::Correction(correction))?.session;
            db.withdraw_offer(session.id, correction)
        })),
        MakeRule { source, text, everywhere, guards } => {
            done(profile.make_rule(source, &text, everywhere, guards.unwrap_or_default()))
        }
        AddGuards { source, rule, guards } => done(profile.add_guards(rule, guards, Some(source))),
        DraftRule { source } => store.read(|db| offers::draft(db, source)).map(Reply::DraftRule),
        DraftGuards { rule } => draft_guards(engine, rule).map(Reply::DraftGuards),
    }
}

fn draft_guards(engine: &Engine, rule: Option<i64>) -> Result<SessionId> {
    let store = &engine.cx.store;
    let (project, first) =
        store.read(|db| cards::rule::request_guards(db, &engine.profile, rule))?;
    let agent = &engine.agents.default_agent(store)?;
    let start = Start { dir: &project.root, agent, first, task: None, worktree: None };
    Starter::new(engine.drivers.clone()).start(start)
}
