//! Takes a session's agent from not running to ready for a prompt.

use acp::{Finished, Opened};
use model::{Error, Notice, NoticeLevel, Result, Session, ToolKind, ToolStatus};

use super::{options, turn::Turn};
use crate::{
    briefing::{self, Memory},
    session::{
        handle::Unattended,
        launch::Launcher,
        link::Link,
        recorder::Recorder,
        usage::{self, CompactionDetector},
    },
};

/// A worktree's set-up command is shown as a tool call with this id.
const SETUP_CALL: &str = "frond-setup";

pub(super) struct Startup<'a> {
    pub session: &'a Session,
    pub launcher: &'a Launcher,
    /// The turn that waits for the agent. There is none when the agent is started early.
    pub turn: Option<&'a Turn>,
    pub link: &'a mut Link,
    pub recorder: &'a mut Recorder,
    pub compaction: &'a mut CompactionDetector,
}

impl Startup<'_> {
    /// Does nothing if it is running or starting. A new worktree's set-up command runs first.
    pub(super) fn start(&mut self) -> Result<()> {
        if !self.link.is_down() {
            return Ok(());
        }
        let session = self.session.id;
        let Some(command) = self.launcher.cx.store.read(|db| db.setup(session))? else {
            self.link.start(self.launcher.prepare(self.session, self.unattended())?);
            return Ok(());
        };
        self.recorder.change(move |db| db.forget_setup(session));
        let (_, call) = self.recorder.tool_call(SETUP_CALL)?;
        (call.title, call.tool_kind, call.command) =
            ("Set up the worktree".into(), ToolKind::Execute, Some(command.clone()));
        self.link.set_up(self.session, command);
        Ok(())
    }

    pub(super) fn on_set_up(
        &mut self,
        Finished { succeeded, status, output }: Finished,
    ) -> Result<()> {
        let (_, call) = self.recorder.tool_call(SETUP_CALL)?;
        call.terminal_output = output;
        call.status = if succeeded { ToolStatus::Completed } else { ToolStatus::Failed };
        self.recorder.save()?;
        if !succeeded {
            return Err(Error::new(format!(
                "The worktree's set-up command {status}. Retry goes on without it."
            )));
        }
        self.start()
    }

    pub(super) fn on_started(&mut self, opened: &Opened) -> Result<()> {
        let (store, session) = (&self.launcher.cx.store, self.session);
        self.recorder.forget_tool_calls();
        let told = match store.write(|db| briefing::agent_started(db, session.id, opened))? {
            Memory::Whole => None,
            Memory::Forked => {
                Some("goes on from here with its own memory, and has forgotten what came after")
            }
            Memory::NotForked => {
                Some("starts afresh from here, with a recap of the latest messages")
            }
            Memory::Lost => Some(
                "could not restore its memory of this session, so it was given a recap of the latest messages",
            ),
        };
        if let Some(told) = told {
            self.recorder
                .notice(Notice::new(NoticeLevel::Info, format!("{} {told}.", session.agent)));
        }
        let steerable = opened.steerable;
        self.recorder.update_report(move |report| report.steerable = steerable);
        self.recorder.save()?;
        let before = store.read(|db| db.report(session.id))?.usage.filter(|_| opened.restored);
        *self.compaction = CompactionDetector::new(!opened.takes_system_prompt, before.as_ref());
        if let Some(cost) = self.launcher.starting_cost(session, opened)? {
            self.recorder.update_report(move |report| usage::restart_cost(report, cost));
        }
        // A saved mode that never asks would get round an unattended turn's rejections.
        let including_mode = self.unattended().is_none();
        options::restore(store, session, self.link, &opened.options, including_mode)?;
        self.set_mode_of_message();
        let offered = opened.options.clone();
        self.recorder.update_report(move |report| report.options.clone_from(&offered));
        if let Some(wanted) = self.required_mode() {
            self.link.set_mode(options::find_mode(self.link, &self.session.agent, wanted)?);
        }
        Ok(())
    }

    pub(super) fn set_mode_of_message(&mut self) {
        if let Some(mode) = self.turn.and_then(|turn| turn.message.prompt.mode.clone()) {
            self.link.set_mode(mode);
        }
    }

    fn required_mode(&self) -> Option<&str> {
        self.unattended()?.mode.as_deref()
    }

    pub(super) fn on_option_set(&mut self, outcome: Result<()>) -> Result<()> {
        if let Err(error) = outcome {
            self.recorder.notice(Notice::new(NoticeLevel::Warning, error.message));
        }
        let check = |wanted| options::check_mode(self.link, &self.session.agent, wanted);
        self.required_mode().map_or(Ok(()), check)
    }

    fn unattended(&self) -> Option<&Unattended> {
        self.turn?.unattended.as_ref()
    }
}
