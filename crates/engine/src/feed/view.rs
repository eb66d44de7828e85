//! What a client wants to see. Its commands only leave a request here, so they never wait for the feed.

use std::sync::Arc;

use model::{Direction, Error, ItemId, Result, SessionId};
use parking_lot::Mutex;

use crate::signals::Inbox;

/// Far more than fit on a screen. Only a client that does not read its feed gets there.
const MAX_HIGHLIGHTS: usize = 1024;

/// Dropping it ends the feed.
pub(crate) struct View {
    requests: Arc<Mutex<Requests>>,
    inbox: Arc<Inbox>,
}

/// All that was asked since the feed last looked.
#[derive(Default)]
pub(super) struct Requests {
    /// The session, and the position to open it at.
    pub show: Option<(Option<SessionId>, Option<u32>)>,
    pub page: Option<Direction>,
    pub highlights: Vec<(ItemId, u32)>,
    pub focused: Option<bool>,
}

impl View {
    pub(super) fn new(requests: Arc<Mutex<Requests>>, inbox: Arc<Inbox>) -> Self {
        Self { requests, inbox }
    }

    pub(crate) fn inbox(&self) -> &Arc<Inbox> {
        &self.inbox
    }

    pub(crate) fn show(&self, session: Option<SessionId>, around: Option<u32>) {
        self.request(|requests| {
            let focused = requests.focused;
            *requests = Requests { show: Some((session, around)), focused, ..Requests::default() };
        });
    }

    pub(crate) fn page(&self, direction: Direction) {
        self.request(|requests| requests.page = Some(direction));
    }

    pub(crate) fn highlight(&self, item: ItemId, block: u32) -> Result<()> {
        self.request(|requests| {
            if requests.highlights.len() == MAX_HIGHLIGHTS {
                return Err(Error::new(
                    "Too many blocks wait for their colours. Read the feed first.",
                ));
            }
            requests.highlights.push((item, block));
            Ok(())
        })
    }

    pub(crate) fn set_focused(&self, focused: bool) {
        self.request(|requests| requests.focused = Some(focused));
    }

    fn request<T>(&self, change: impl FnOnce(&mut Requests) -> T) -> T {
        let result = change(&mut self.requests.lock());
        self.inbox.wake();
        result
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.inbox.close();
    }
}
