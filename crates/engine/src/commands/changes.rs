use model::{ChangeCommand, CorrectionCommand, Reply, Result};

use super::done;
use crate::{
    Engine,
    changes::{review, undo},
    corrections::rules,
};

impl Engine {
    pub(super) fn on_changes(&self, command: ChangeCommand) -> Result<Reply> {
        use ChangeCommand::*;
        let services = &self.services;
        match command {
            Review { turn: Some(turn), .. } => {
                services.store.read(|db| review::of_turn(db, turn)).map(Reply::Review)
            }
            Review { session, turn: None } => {
                review::of_session(services, session).map(Reply::Review)
            }
            FileDiff { session, turn, path } => {
                review::file_diff(services, session, turn, &path).map(Reply::FileDiff)
            }
            Undo { turn, path, hunk, force } => {
                done(undo::undo(services, turn, path.as_deref(), hunk, force))
            }
            Redo { turn, force } => done(undo::redo(services, turn, force)),
            CommentOnChanges { session, comments } => done(self.drivers.comment(session, comments)),
        }
    }

    pub(super) fn on_corrections(&self, command: CorrectionCommand) -> Result<Reply> {
        use CorrectionCommand::*;
        let store = &self.services.store;
        done(match command {
            Correct { turn, text } => self.drivers.correct(turn, text),
            DenyWithReason { item, reason } => self.drivers.deny(item, reason),
            TakeBackCorrection { correction } => {
                store.write_synced(|db| db.remove_correction(&db.correction(correction)?))
            }
            DismissOffer { correction } => store.write_synced(|db| rules::dismiss_offer(db, correction)),
            MakeRule { source, text, everywhere } => {
                rules::make(&self.services, source, &text, everywhere)
            }
        })
    }
}
