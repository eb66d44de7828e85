use std::{sync::Weak, time::Duration};

use tokio::sync::mpsc::Receiver;

use super::{Request, Running};
use crate::locked;

pub(super) const USUAL_IDLE_LIMIT: Duration = Duration::from_mins(10);

/// An idle driver's way to end itself without losing a request.
pub(super) struct Retirement {
    pub after: Duration,
    pub running: Weak<Running>,
}

impl Retirement {
    /// Stops taking requests, unless one has come or may be coming, and says whether it did.
    ///
    /// A command holds a handle from before it stores a message until it has woken the driver.
    /// Handles are given out under this lock, so with none out, no message is on its way.
    pub(super) fn begin(&self, requests: &mut Receiver<Request>) -> bool {
        let Some(running) = self.running.upgrade() else { return false };
        let _no_new_handles = locked(&running);
        let is_unwanted = requests.sender_strong_count() == 1 && requests.is_empty();
        if is_unwanted {
            requests.close();
        }
        is_unwanted
    }
}
