use model::{CardCommand, ItemId, Prompt, Reply, Result};
use store::{Db, Place};

use super::reply::done;
use crate::{
    cards::{self, knowledge, plan, rule, task},
    engine::Engine,
};

pub(super) fn handle(engine: &Engine, command: CardCommand) -> Result<Reply> {
    use CardCommand::*;
    let store = &engine.cx.store;
    match command {
        OpenCard { card } => cards::open(&engine.cx, &engine.library, card).map(Reply::OpenCard),
        CancelCard { card } => decide(engine, card, |db| cards::cancel(db, card)),
        ConfirmTask { card, task } => decide(engine, card, |db| task::confirm(db, card, task)),
        ConfirmRule { card } => decide(engine, card, |db| rule::confirm(db, &engine.profile, card)),
        ApprovePlan { card, hash, mode } => {
            decide_and_send(engine, card, |db| plan::approve(db, card, &hash, mode))
        }
        RequestChanges { card, hash, comments } => {
            decide_and_send(engine, card, |db| plan::request_changes(db, card, &hash, comments))
        }
        CaptureFlags { card } => {
            decide_and_send(engine, card, |db| knowledge::capture_flags(db, card))
        }
        AcceptEntry { card, hash } => {
            decide(engine, card, |db| knowledge::accept_entry(db, card, hash))
        }
        DiscardCard { card, hash } => {
            done(cards::fail_if_missing(store, card, knowledge::discard_entry(store, card, hash)))
        }
    }
}

fn decide(
    engine: &Engine,
    card: ItemId,
    decision: impl FnOnce(&Db) -> Result<()>,
) -> Result<Reply> {
    let store = &engine.cx.store;
    done(cards::fail_if_missing(store, card, store.write_synced(decision)))
}

/// Queues the decision's prompt in the same transaction.
fn decide_and_send(
    engine: &Engine,
    card: ItemId,
    decision: impl FnOnce(&Db) -> Result<Option<Prompt>>,
) -> Result<Reply> {
    let store = &engine.cx.store;
    let (session, _) = store.read(|db| db.item(card))?;
    let decided = engine.drivers.change_queue(session, |db| {
        decision(db)?.map_or(Ok(()), |prompt| db.enqueue(session, &prompt, Place::Last))
    });
    done(cards::fail_if_missing(store, card, decided))
}
