//! Decides whether a script may run, and in which sandbox.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::BoxFuture;
use parking_lot::RwLock;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::{Mutex, OnceCell, Semaphore};

use super::{interpreter::Interpreter, job::Job, platform, supervisor};
use crate::base::{Caller, Error, Result, SessionBinding, unblock};

pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_CONCURRENT_RUNS: usize = 2;
/// How long a failed check of the sandbox is remembered. The dashboard polls, and a check starts
/// several processes.
const RECHECK_AFTER: Duration = Duration::from_secs(30);

pub(crate) type Approver = dyn Fn(SessionBinding, String) -> BoxFuture<'static, bool> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Options {
    pub python: PathBuf,
    /// Replaces the platform's usual sandbox program.
    pub sandbox_program: Option<PathBuf>,
    pub allow_unsandboxed: bool,
    pub time_limit: Duration,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct SandboxStatus {
    available: bool,
    /// Why there is none, and how to get one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

pub(crate) struct Scripts {
    options: Options,
    interpreter: OnceCell<Interpreter>,
    last_check: Mutex<Option<(Instant, Result<(), String>)>>,
    approver: RwLock<Option<Arc<Approver>>>,
    runs: Semaphore,
}

impl Scripts {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            options,
            interpreter: OnceCell::new(),
            last_check: Mutex::default(),
            approver: RwLock::default(),
            runs: Semaphore::new(MAX_CONCURRENT_RUNS),
        }
    }

    pub(crate) fn approve_with(&self, approver: Arc<Approver>) {
        *self.approver.write() = Some(approver);
    }

    pub(crate) async fn sandbox_status(&self) -> SandboxStatus {
        let reason = self.check_sandbox().await.err();
        SandboxStatus { available: reason.is_none(), reason }
    }

    /// What the script printed, redacted and cut to size.
    pub(crate) async fn run(
        &self,
        caller: &Caller,
        artifact: &Path,
        script: &str,
    ) -> Result<String> {
        let sandbox = self.check_sandbox().await;
        let python = self.interpreter().await.map_err(Error::Invalid)?;
        if let Err(reason) = &sandbox {
            self.require_consent(caller, script, reason).await?;
        }
        let _permit = self.runs.acquire().await;
        let job = Job::prepare(artifact, script).await?;
        let command = match sandbox {
            Ok(()) => platform::sandboxed(self.options.sandbox_program.as_deref(), python, &job),
            Err(_) => job.unsandboxed(python),
        };
        let command = command.map_err(|cause| Error::failed("prepare the script", cause))?;
        let outcome = supervisor::run(job, command, self.options.time_limit).await?;
        unblock(move || outcome.reply()).await
    }

    async fn require_consent(&self, caller: &Caller, script: &str, reason: &str) -> Result<()> {
        if !self.options.allow_unsandboxed {
            return Err(Error::Invalid(format!(
                "The script was not run, because there is no sandbox. {reason} The user can also set \
                 JFYI_ALLOW_UNSANDBOXED_SCRIPTS=true, which gives scripts their files and network."
            )));
        }
        let Some(binding) = caller.binding.clone() else { return Ok(()) };
        let approver = self.approver.read().clone();
        let approver = approver.ok_or(Error::Forbidden(
            "The script was not run: without a sandbox it needs the user's approval, and there is \
             no way to ask for it.",
        ))?;
        if approver(binding, script.to_owned()).await {
            Ok(())
        } else {
            Err(Error::Forbidden("The script was not run: the user did not approve it."))
        }
    }

    async fn interpreter(&self) -> Result<&Interpreter, String> {
        self.interpreter.get_or_try_init(|| Interpreter::locate(&self.options.python)).await
    }

    async fn check_sandbox(&self) -> Result<(), String> {
        let mut last = self.last_check.lock().await;
        if let Some((when, result)) = &*last
            && (result.is_ok() || when.elapsed() < RECHECK_AFTER)
        {
            return result.clone();
        }
        let result = match self.interpreter().await {
            Ok(python) => self.try_sandbox(python).await.map_err(|cause| {
                let cause = cause.to_string();
                format!(
                    "The sandbox does not work: {}. {}",
                    cause.trim_end_matches('.'),
                    platform::ADVICE
                )
            }),
            Err(reason) => Err(reason),
        };
        *last = Some((Instant::now(), result.clone()));
        result
    }

    /// Runs a trial script, because containers and security modules often forbid a sandbox that is
    /// installed.
    async fn try_sandbox(&self, python: &Interpreter) -> Result<()> {
        let failed = |cause| Error::failed("start it", cause);
        let files = unblock(move || {
            let files = tempfile::tempdir().map_err(failed)?;
            let hidden = files.path().join("hidden");
            fs::write(&hidden, "").map_err(failed)?;
            fs::write(files.path().join("artifact"), hidden.as_os_str().as_encoded_bytes())
                .map_err(failed)?;
            Ok(files)
        })
        .await?;
        let job = Job::prepare(&files.path().join("artifact"), include_str!("check.py")).await?;
        let command = platform::sandboxed(self.options.sandbox_program.as_deref(), python, &job);
        let outcome = supervisor::run(job, command.map_err(failed)?, TIME_LIMIT).await?;
        match outcome.printed().as_str() {
            "confined" => Ok(()),
            "exposed" => Err(Error::Invalid("a script in it can read other files".into())),
            _ => Err(Error::Invalid(outcome.failure_summary())),
        }
    }
}
