use model::{EnforcementCommand, Reply, Result};

use super::reply::done;
use crate::{changes::breaches, engine::Engine, session::guard_answers};

pub(super) fn handle(engine: &Engine, command: EnforcementCommand) -> Result<Reply> {
    use EnforcementCommand::*;
    let (store, drivers) = (&engine.cx.store, &engine.drivers);
    match command {
        AllowOnce { item } => done(guard_answers::allow_once(drivers, item)),
        DraftAllowance { item } => {
            guard_answers::draft_allowance(drivers, item).map(Reply::DraftAllowance)
        }
        AlwaysAllow { item, guards } => done(guard_answers::always_allow(drivers, item, guards)),
        SendBack { turn, breach } => done(guard_answers::send_back(drivers, turn, breach)),
        KeepBreach { turn, breach } => {
            done(store.write_synced(|db| breaches::keep(db, turn, breach)))
        }
    }
}
