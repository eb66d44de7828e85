use model::{ForkCommand, Reply, Result};

use super::reply::done;
use crate::{
    changes::review::Reviewer,
    engine::Engine,
    session::{fork, reviewer, tries},
};

pub(super) fn handle(engine: &Engine, command: ForkCommand) -> Result<Reply> {
    use ForkCommand::*;
    let Engine { cx, drivers, running_turns: running, .. } = engine;
    match command {
        Rewind { item, text, undo, answer } => {
            let (old, new) = fork::rewind(drivers, fork::Rewind { item, text, undo, answer })?;
            engine.shells.hand_over(old, new);
            Ok(Reply::Rewind(new))
        }
        ReviewWith { session, agent } => reviewer::start(
            drivers,
            &Reviewer { cx, running, branch: &engine.latest_branch, session },
            &agent,
        )
        .map(Reply::ReviewWith),
        Findings { session } => reviewer::findings(cx, session).map(Reply::Findings),
        TryWith { message, agents, worktree } => {
            tries::start(drivers, message, &agents, worktree).map(Reply::TryWith)
        }
        Tries { session } => cx.store.read(|db| tries::compare(db, session)).map(Reply::Tries),
        KeepTry { session, remove_others } => done(tries::keep(drivers, session, remove_others)),
        TryRecords => cx.store.read(|db| db.try_records()).map(Reply::TryRecords),
    }
}
