use model::{Reply, Result, SessionCommand, TurnCommand};
use store::Flag;

use super::done;
use crate::{
    Engine, briefing, cards,
    session::{Start, user_prompt},
    workspace,
};

impl Engine {
    pub(super) fn on_sessions(&self, command: SessionCommand) -> Result<Reply> {
        use SessionCommand::*;
        let (store, drivers) = (&self.services.store, &self.drivers);
        match command {
            OpenWorkspace { dir: Some(dir) } => {
                Ok(Reply::OpenWorkspace(Some(drivers.open_workspace(&dir)?)))
            }
            OpenWorkspace { dir: None } => {
                workspace::latest(&self.services).map(Reply::OpenWorkspace)
            }
            PrepareSession { dir, agent } => {
                drivers.prepare(&dir, &agent).map(Reply::PrepareSession)
            }
            StartSession { dir, agent, text, attachments, task, worktree } => {
                let first = user_prompt(text, attachments.unwrap_or_default())?;
                drivers
                    .start(Start { dir: &dir, agent: &agent, first, task, worktree })
                    .map(Reply::StartSession)
            }
            StartTour => drivers.start_tour().map(Reply::StartTour),
            PreviewHandover { session } => {
                drivers.preview_handover(session).map(Reply::PreviewHandover)
            }
            HandOver { session, key, agent, recap } => {
                drivers.hand_over(session, key, &agent, &recap).map(Reply::HandOver)
            }
            RenameSession { session, title } => done(drivers.rename(session, &title)),
            PinSession { session, pinned } => {
                done(store.write_synced(|db| db.set_flag(session, Flag::Pinned, pinned)))
            }
            ArchiveSession { session, archived } => done(drivers.archive(session, archived)),
            DeleteSession { session } => done(drivers.delete(session)),
            WorktreeLosses { session } => {
                drivers.worktree_losses(session).map(Reply::WorktreeLosses)
            }
            RemoveWorktree { session, force } => done(drivers.remove_worktree(session, force)),
            ForgetAgentSession { session } => {
                done(store.write_synced(|db| briefing::forget_agent_session(db, session)))
            }
            Relink { session, dir } => done(drivers.relink(session, &dir)),
        }
    }

    pub(super) fn on_turns(&self, command: TurnCommand) -> Result<Reply> {
        use TurnCommand::*;
        let (store, drivers) = (&self.services.store, &self.drivers);
        match command {
            Send { session, text, attachments, now } => {
                let prompt = user_prompt(text, attachments.unwrap_or_default())?;
                done(if now == Some(true) {
                    drivers.send_now(session, &prompt)
                } else {
                    drivers.send(session, &prompt)
                })
            }
            Resend { item } => done(drivers.resend(item)),
            Retry { session } => done(drivers.retry(session)),
            Stop { session } => done(drivers.stop(session)),
            ResumeQueue { session } => done(drivers.resume_queue(session)),
            EditQueued { item, text } => done(drivers.edit_queued(item, text)),
            SendQueuedNow { item } => done(drivers.send_queued_now(item)),
            RemoveQueued { item } => done(store.write_synced(|db| cards::remove_queued(db, item))),
            AnswerPermission { item, option } => done(drivers.permit(item, option)),
            AnswerQuestion { item, answer } => done(drivers.answer(item, answer)),
            SetOption { session, option, value } => {
                done(drivers.set_option(session, option, value))
            }
            Diagnostics { session } => drivers.diagnostics(session).map(Reply::Diagnostics),
            Told { session } => store.read(|db| db.tellings(session)).map(Reply::Told),
        }
    }
}
