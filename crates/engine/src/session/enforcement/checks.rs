//! What follows a turn: the audit of its calls and changes, then its `run` guards one by one.

use std::sync::Arc;

use model::Result;
use tokio::sync::oneshot;

use super::run_guard::RunGuard;
use crate::{
    changes::{Audit, Audited, breaches},
    session::recorder::Recorder,
};

pub(super) struct Checks {
    pub audit: Arc<Audit>,
    /// It is empty until the audit has ended.
    pub audited: Audited,
    auditing: Option<oneshot::Receiver<Audited>>,
    running: Option<RunGuard>,
    /// False in the tour, which runs nothing real.
    may_run: bool,
}

impl Checks {
    pub(super) fn new(
        audit: Arc<Audit>,
        auditing: oneshot::Receiver<Audited>,
        may_run: bool,
    ) -> Self {
        Self {
            audit,
            audited: Audited::default(),
            auditing: Some(auditing),
            running: None,
            may_run,
        }
    }

    /// This is cancel-safe, and ready when [`Self::advance`] has something to do.
    pub(super) async fn progressed(&mut self) {
        if let Some(auditing) = &mut self.auditing {
            // A panic has been reported.
            (self.audited, self.auditing) = (auditing.await.unwrap_or_default(), None);
        } else if let Some(running) = &mut self.running {
            running.progressed().await;
        }
    }

    /// Returns true once all is done.
    pub(super) fn advance(&mut self, recorder: &mut Recorder) -> Result<bool> {
        let passed = self.running.as_mut().map(|it| it.record(recorder)).transpose()?.flatten();
        if let Some(RunGuard { by, command, .. }) = self.running.take_if(|_| passed.is_some())
            && passed == Some(false)
        {
            let (turn, failure) = (self.audit.turn, breaches::found(by, command, None));
            recorder.change(move |db| breaches::add(db, turn, vec![failure.clone()]));
        }
        while self.may_run && self.running.is_none() && !self.audited.runs.is_empty() {
            let next = self.audited.runs.remove(0);
            self.running = RunGuard::start(recorder, next, &self.audit.place.root)?;
        }
        Ok(self.auditing.is_none() && self.running.is_none())
    }

    /// The audit still ends in the background. A command that is cut off is no breach.
    pub(super) fn cancel(self, recorder: &mut Recorder) -> Result<()> {
        self.running.map_or(Ok(()), |running| running.cancel(recorder))
    }
}
