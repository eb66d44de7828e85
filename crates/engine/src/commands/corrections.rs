use model::{CorrectionCommand, Reply, Result};

use super::reply::done;
use crate::{corrections, engine::Engine, session::messages};

pub(super) fn handle(engine: &Engine, command: CorrectionCommand) -> Result<Reply> {
    use CorrectionCommand::*;
    let store = &engine.cx.store;
    done(match command {
        Correct { turn, text } => messages::correct(&engine.drivers, turn, text),
        DenyWithReason { item, reason } => messages::deny(&engine.drivers, item, reason),
        TakeBackCorrection { correction } => {
            store.write_synced(|db| db.remove_correction(&db.correction(correction)?))
        }
        DismissOffer { correction } => {
            store.write_synced(|db| corrections::dismiss_offer(db, correction))
        }
        MakeRule { source, text, everywhere } => {
            engine.profile.make_rule(source, &text, everywhere)
        }
    })
}
