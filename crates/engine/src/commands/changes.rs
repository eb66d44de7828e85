use model::{ChangeCommand, Reply, Result};

use super::reply::done;
use crate::{
    changes::{
        file_diff,
        review::{Reviewer, Scope},
        undo::{self, Target},
        undo_since::{self, Since},
    },
    engine::Engine,
    session::messages,
};

pub(super) fn handle(engine: &Engine, command: ChangeCommand) -> Result<Reply> {
    use ChangeCommand::*;
    let cx = &engine.cx;
    let reviewer = |session| Reviewer {
        cx,
        running: &engine.running_turns,
        branch: &engine.latest_branch,
        session,
    };
    match command {
        Review { session, turn, against } => {
            reviewer(session).review(Scope::of(turn, against)).map(Reply::Review)
        }
        FileDiff { session, turn, path, against } => {
            reviewer(session).file_diff(Scope::of(turn, against), &path).map(Reply::FileDiff)
        }
        Colour { path, before, lines } => {
            file_diff::colour(&path, &before, &lines).map(Reply::Colour)
        }
        UndoSince { session, turn: first, answer } => {
            done(undo_since::undo(cx, Since { session, first }, answer))
        }
        UndoSinceQuestion { session, turn: first } => {
            undo_since::question(cx, Since { session, first }).map(Reply::UndoSinceQuestion)
        }
        RedoSession { session, force } => done(undo_since::redo(cx, session, force)),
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
