//! One step at a time in a working tree, and a way to cancel it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use git::Ended;
use model::{Activity, Error, GitFailure, GitFailureCause, GitOutcome, Result, Topic};
use parking_lot::Mutex;

use super::reading::Repository;
use crate::{context::AppContext, environment::GIT, output, workspace};

/// A hook may run a whole test suite.
const LIMIT: Duration = Duration::from_mins(30);

/// The steps that run, by their working trees. Each is cancelled by setting its flag.
#[derive(Default)]
pub(crate) struct Steps(Mutex<HashMap<PathBuf, Arc<AtomicBool>>>);

pub(crate) struct Step<'a> {
    pub repository: Repository,
    cx: &'a AppContext,
    all: &'a Steps,
    cancelled: Arc<AtomicBool>,
}

impl Steps {
    pub(crate) fn begin<'a>(&'a self, cx: &'a AppContext, dir: &str) -> Result<Step<'a>> {
        let repository = Repository::require(dir)?;
        refuse_during_turn(cx, &repository.root)?;
        let (mut running, cancelled) = (self.0.lock(), Arc::<AtomicBool>::default());
        if running.contains_key(&repository.root) {
            return Err(Error::new(
                "Git is still at work in this folder. Wait for it, or cancel it.",
            ));
        }
        running.insert(repository.root.clone(), cancelled.clone());
        Ok(Step { repository, cx, all: self, cancelled })
    }

    /// No step begins meanwhile, so `work` must nearly always be quick.
    pub(crate) fn unless_running<T>(&self, root: &Path, work: impl FnOnce() -> T) -> Option<T> {
        let running = self.0.lock();
        (!running.contains_key(root)).then(work)
    }

    pub(crate) fn cancel(&self, root: &Path) {
        self.0.lock().get(root).inspect(|flag| flag.store(true, Ordering::Relaxed));
    }
}

impl Step<'_> {
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let mut command = GIT.for_user(program, &self.repository.root);
        command.args(args);
        command
    }

    pub(super) fn run(&self, command: Command) -> Result<Ended> {
        self.run_within(LIMIT, command)
    }

    pub(crate) fn run_within(&self, limit: Duration, command: Command) -> Result<Ended> {
        git::act(command, limit, &self.cancelled)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn git(&self, args: &[&str]) -> Result<Ended> {
        self.run(self.command("git", args))
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.all.0.lock().remove(&self.repository.root);
        self.cx.signals.changed(Topic::Git);
    }
}

pub(crate) fn failure(
    cause: GitFailureCause,
    summary: impl Into<String>,
    output: String,
) -> GitOutcome {
    let failure =
        GitFailure { cause, summary: summary.into(), output: output::present(output, true) };
    GitOutcome { failure: Some(failure), url: None }
}

pub(crate) fn refuse_during_turn(cx: &AppContext, root: &Path) -> Result<()> {
    let busy = cx.store.read(|db| {
        db.busy_sessions()?.into_iter().map(|id| db.session(id)).collect::<Result<Vec<_>>>()
    })?;
    let is_here =
        |dir: &str| Path::new(dir).starts_with(root) && workspace::checkout(dir.as_ref()) == root;
    match busy.into_iter().find(|it| it.activity != Activity::Idle && is_here(&it.dir)) {
        Some(session) => Err(Error::new(format!(
            "{} is working in {}, in “{}”. Wait for its turn to end, or stop it.",
            session.agent,
            root.display(),
            session.title
        ))),
        None => Ok(()),
    }
}
