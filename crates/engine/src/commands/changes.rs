use model::{ChangeCommand, Reply, Result};

use super::reply::done;
use crate::{
    changes::{
        review,
        undo::{self, Target},
    },
    engine::Engine,
    session::messages,
};

pub(super) fn handle(engine: &Engine, command: ChangeCommand) -> Result<Reply> {
    use ChangeCommand::*;
    let cx = &engine.cx;
    match command {
        Review { turn: Some(turn), .. } => {
            cx.store.read(|db| review::of_turn(db, turn)).map(Reply::Review)
        }
        Review { session, turn: None } => review::of_session(cx, session).map(Reply::Review),
        FileDiff { session, turn, path } => {
            review::file_diff(cx, session, turn, &path).map(Reply::FileDiff)
        }
        Undo { turn, path, hunk, force, answer } => {
            let target = Target { turn, path: path.as_deref(), hunk };
            done(undo::undo(cx, target, force, answer))
        }
        UndoQuestion { turn, path, hunk } => {
            let target = Target { turn, path: path.as_deref(), hunk };
            undo::question(cx, target).map(Reply::UndoQuestion)
        }
        Redo { turn, force } => done(undo::redo(cx, turn, force)),
        CommentOnChanges { session, comments } => {
            done(messages::comment(&engine.drivers, session, comments))
        }
    }
}
