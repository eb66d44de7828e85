//! A long-idle session gives up its agent and its lock. The next message starts a new driver.

use model::Result;
use tokio::{sync::mpsc::Receiver, time::Instant};

use super::Driver;
use crate::session::Request;

impl Driver {
    pub(super) fn retire_when_due(&mut self, requests: &mut Receiver<Request>) -> Result<()> {
        let is_busy = self.turn.is_some()
            || self.is_asking()
            || self.settle_at.is_some()
            || self.resume_at.is_some()
            || self.recorder.due().is_some();
        if is_busy {
            self.retire_at = None;
            return Ok(());
        }
        let now = Instant::now();
        let is_due = self.retire_at.take_if(|at| *at <= now).is_some();
        self.retire_at.get_or_insert(now + self.retirement.after);
        if is_due && self.link.is_dispensable() && !self.is_draft()? {
            self.closing |= self.retirement.begin(requests);
        }
        Ok(())
    }

    /// Recovery would delete a draft without a driver, while the user is still writing in it.
    fn is_draft(&self) -> Result<bool> {
        Ok(self.services.store.read(|db| db.session(self.session.id))?.title.is_empty())
    }
}
