//! Runs the command of a `run` guard, and shows it as a tool call.

use std::{cell::RefCell, path::Path, pin::Pin, rc::Rc, time::Duration};

use guards::{Check, DEFAULT_TIMEOUT};
use model::{Error, GuardNote, GuardState, ItemId, Result, RuleGuard, ToolKind, ToolStatus};
use tokio::time::{self, Interval, MissedTickBehavior};

use crate::{acts::OWN_CALL, environment, session::recorder::Recorder};

const SHOW_EVERY: Duration = Duration::from_millis(100);
/// Of a flood, only about this many of the latest bytes are shown each time.
const MAX_UNSHOWN: usize = 256 << 10;

/// Dropping it ends the command, and all that the command started.
pub(super) struct RunGuard {
    pub by: RuleGuard,
    pub command: String,
    call_id: String,
    /// Its error says how the command failed.
    job: Pin<Box<dyn Future<Output = Result<()>>>>,
    outcome: Option<Result<()>>,
    unshown: Rc<RefCell<String>>,
    frames: Interval,
}

impl RunGuard {
    /// Returns `None` for a guard of another kind.
    pub(super) fn start(
        recorder: &mut Recorder,
        by: RuleGuard,
        root: &Path,
    ) -> Result<Option<Self>> {
        let Check::Run { command, timeout, .. } = by.guard.check.clone() else { return Ok(None) };
        let call_id = format!("{OWN_CALL}check-{}", ItemId::generate());
        let (_, call) = recorder.tool_call(&call_id)?;
        (call.title, call.tool_kind, call.command) =
            (command.clone(), ToolKind::Execute, Some(command.clone()));
        let (subject, state) = (command.clone(), GuardState::Check);
        call.guard = Some(GuardNote { by: by.clone(), subject, state });

        let unshown = Rc::<RefCell<String>>::default();
        let limit = timeout.unwrap_or(DEFAULT_TIMEOUT);
        let job = Box::pin(run(program(&command, root), limit, unshown.clone()));
        let mut frames = time::interval(SHOW_EVERY);
        frames.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Some(Self { by, command, call_id, job, outcome: None, unshown, frames }))
    }

    /// This is cancel-safe, and ready when there may be more to record.
    pub(super) async fn progressed(&mut self) {
        tokio::select! {
            outcome = &mut self.job, if self.outcome.is_none() => self.outcome = Some(outcome),
            _ = self.frames.tick() => {}
        }
    }

    /// Records what has happened. Once the command has ended, it returns whether it passed.
    pub(super) fn record(&mut self, recorder: &mut Recorder) -> Result<Option<bool>> {
        if self.outcome.is_none() && self.unshown.borrow().is_empty() {
            return Ok(None);
        }
        let (_, call) = recorder.tool_call(&self.call_id)?;
        call.terminal_output += &self.unshown.take();
        call.status = match &self.outcome {
            None => ToolStatus::Running,
            Some(Ok(())) => ToolStatus::Completed,
            Some(Err(error)) => {
                call.terminal_output += &error.message;
                ToolStatus::Failed
            }
        };
        Ok(self.outcome.as_ref().map(Result::is_ok))
    }

    pub(super) fn cancel(mut self, recorder: &mut Recorder) -> Result<()> {
        self.outcome = None;
        self.record(recorder)?;
        recorder.tool_call(&self.call_id)?.1.status = ToolStatus::Cancelled;
        Ok(())
    }
}

/// Both streams go into one pipe, which keeps their lines in order.
fn program(command: &str, root: &Path) -> acp::Program {
    let (shell, args) = if cfg!(windows) {
        ("cmd", ["/C".into(), format!("({command}) 2>&1")])
    } else {
        ("sh", ["-c".into(), format!("exec 2>&1\n{command}")])
    };
    environment::program("the guard's command", shell.into(), args.into(), root)
}

async fn run(program: acp::Program, seconds: u32, unshown: Rc<RefCell<String>>) -> Result<()> {
    let print = |line: &str| {
        let mut unshown = unshown.borrow_mut();
        if unshown.len() > 2 * MAX_UNSHOWN {
            let cut = unshown.floor_char_boundary(MAX_UNSHOWN);
            unshown.replace_range(..cut, "… Frond left out some of the output …\n");
        }
        unshown.extend([line, "\n"]);
    };
    let limit = Duration::from_secs(seconds.into());
    let finished =
        time::timeout(limit, acp::run_printing(program, print)).await.map_err(|_| {
            Error::new(format!(
                "The command ran longer than the guard's limit of {seconds} s, so Frond ended it."
            ))
        })??;
    if finished.succeeded {
        return Ok(());
    }
    Err(Error::new(format!("The command {}.", finished.status)))
}
