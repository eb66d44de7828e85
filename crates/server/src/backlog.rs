//! Holds a feed back while its client is behind. The buffers on the way to it would take far more.

use parking_lot::{Condvar, Mutex};

/// A client acknowledges at half of this, so that one which keeps up is never held back.
const MAX_BATCHES: u32 = 8;

/// How many batches of events a client has yet to acknowledge, or nothing once it has gone.
pub struct Backlog {
    batches: Mutex<Option<u32>>,
    shrunk: Condvar,
}

impl Default for Backlog {
    fn default() -> Self {
        Self { batches: Mutex::new(Some(0)), shrunk: Condvar::new() }
    }
}

impl Backlog {
    /// Sends a batch, and returns once there is room for another.
    pub fn add(&self, send: impl FnOnce()) {
        self.change(|count| Some(count + 1));
        send();
        self.shrunk.wait_while(&mut self.batches.lock(), |count| *count >= Some(MAX_BATCHES));
    }

    pub fn acknowledge(&self, batches: u32) {
        self.change(|count| Some(count.saturating_sub(batches)));
    }

    pub fn close(&self) {
        self.change(|_| None);
    }

    fn change(&self, to: impl FnOnce(u32) -> Option<u32>) {
        let mut batches = self.batches.lock();
        *batches = batches.and_then(to);
        self.shrunk.notify_all();
    }
}
