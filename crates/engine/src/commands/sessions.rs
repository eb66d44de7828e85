use model::{Reply, Result, SessionCommand};
use store::Flag;

use super::reply::done;
use crate::{
    briefing,
    engine::Engine,
    files::folders::expand_home,
    prompts::user_prompt,
    session::{
        create::{Start, Starter},
        handover, manage,
    },
    workspace,
};

pub(super) fn handle(engine: &Engine, starter: &Starter, command: SessionCommand) -> Result<Reply> {
    use SessionCommand::*;
    let Engine { cx, drivers, profile, .. } = engine;
    match command {
        OpenWorkspace { dir: Some(dir) } => Ok(Reply::OpenWorkspace(Some(
            starter.open_workspace(&expand_home(&dir).to_string_lossy())?,
        ))),
        OpenWorkspace { dir: None } => workspace::latest(cx, profile).map(Reply::OpenWorkspace),
        PrepareSession { dir, agent } => starter.prepare(&dir, &agent).map(Reply::PrepareSession),
        StartSession { dir, agent, text, attachments, task, worktree } => {
            let first = user_prompt(text, attachments.unwrap_or_default())?;
            starter
                .start(Start { dir: &dir, agent: &agent, first, task, worktree })
                .map(Reply::StartSession)
        }
        StartTour => starter.start_tour().map(Reply::StartTour),
        PreviewHandover { session } => {
            cx.store.read(|db| handover::preview(db, session)).map(Reply::PreviewHandover)
        }
        HandOver { session, key, agent, recap } => {
            handover::hand_over(drivers, session, key, &agent, &recap).map(Reply::HandOver)
        }
        RenameSession { session, title } => done(manage::rename(cx, session, &title)),
        PinSession { session, pinned } => {
            done(cx.store.write_synced(|db| db.set_flag(session, Flag::Pinned, pinned)))
        }
        ArchiveSession { session, archived } => done(manage::archive(drivers, session, archived)),
        DeleteSession { session } => {
            engine.shells.close(session);
            done(manage::delete(drivers, session))
        }
        WorktreeLosses { session } => {
            manage::worktree_losses(cx, session).map(Reply::WorktreeLosses)
        }
        RemoveWorktree { session, force } => done(manage::remove_worktree(drivers, session, force)),
        ForgetAgentSession { session } => {
            done(cx.store.write_synced(|db| briefing::forget_agent_session(db, session)))
        }
        Relink { session, dir } => done(manage::relink(drivers, session, &dir)),
    }
}
