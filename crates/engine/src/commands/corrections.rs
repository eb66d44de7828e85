use model::{CorrectionCommand, Reply, Result};

use super::done;
use crate::{Engine, corrections::rules};

impl Engine {
    pub(super) fn on_corrections(&self, command: CorrectionCommand) -> Result<Reply> {
        use CorrectionCommand::*;
        let store = &self.services.store;
        done(match command {
            Correct { turn, text } => self.drivers.correct(turn, text),
            DenyWithReason { item, reason } => self.drivers.deny(item, reason),
            TakeBackCorrection { correction } => {
                store.write_synced(|db| db.remove_correction(&db.correction(correction)?))
            }
            DismissOffer { correction } => {
                store.write_synced(|db| rules::dismiss_offer(db, correction))
            }
            MakeRule { source, text, everywhere } => {
                rules::make(&self.services, source, &text, everywhere)
            }
        })
    }
}
