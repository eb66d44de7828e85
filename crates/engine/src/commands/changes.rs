use model::{ChangeCommand, Reply, Result};

use super::done;
use crate::{
    Engine,
    changes::{
        review,
        undo::{self, Target},
    },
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
            Undo { turn, path, hunk, force, answer } => {
                let target = Target { turn, path: path.as_deref(), hunk };
                done(undo::undo(services, target, force, answer))
            }
            UndoQuestion { turn, path, hunk } => {
                let target = Target { turn, path: path.as_deref(), hunk };
                undo::question(services, target).map(Reply::UndoQuestion)
            }
            Redo { turn, force } => done(undo::redo(services, turn, force)),
            CommentOnChanges { session, comments } => done(self.drivers.comment(session, comments)),
        }
    }
}
