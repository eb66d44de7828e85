//! Stores a recorder's writes. A full disk delays them all, and one that can never succeed is set aside.

use std::time::Duration;

use model::{Body, Error, ErrorCode, ItemId, Notice, NoticeLevel, Result};
use store::Db;
use tokio::time::Instant;

use super::{Recorder, SAVE_AFTER, Write};
use crate::session::recovery;

/// A save that takes long, as of a huge tool output, puts the next one off by up to this. The wait
/// and the save together must fit in the 250 ms of text that a crash may cost.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
pub(in crate::session) const RETRY_AFTER: Duration = Duration::from_secs(2);
const MOST_BYTES_QUOTED: usize = 64 * 1024;

impl Recorder {
    pub(in crate::session) fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        self.due = Some(began + RETRY_AFTER);
        match self.save_first(self.unsaved.len()) {
            Err(error) if error.code != Some(ErrorCode::Storage) => self.save_one_by_one()?,
            saved => saved?,
        }
        self.needs_sync = false;
        (self.due, self.save_after) = (None, (4 * began.elapsed()).clamp(SAVE_AFTER, LONGEST_WAIT));
        Ok(())
    }

    /// Stores the first `count` writes in one transaction.
    fn save_first(&mut self, count: usize) -> Result<()> {
        let write_all =
            |db: &Db| self.unsaved[..count].iter_mut().try_for_each(|write| write.apply(db));
        let store = &self.services.store;
        if self.needs_sync { store.write_synced(write_all) } else { store.write(write_all) }?;
        for write in self.unsaved.drain(..count) {
            match write {
                Write::Call(call) => self.calls.saved(*call),
                Write::Settle(_) => self.calls.stored.clear(),
                Write::Put { .. } | Write::Append { .. } | Write::Other(_) => {}
            }
        }
        Ok(())
    }

    fn save_one_by_one(&mut self) -> Result<()> {
        while !self.unsaved.is_empty() {
            match self.save_first(1) {
                Err(error) if error.code != Some(ErrorCode::Storage) => {
                    self.set_first_aside(&error)?
                }
                saved => saved?,
            }
        }
        Ok(())
    }

    /// The write stays if not even a notice can be stored, because then the fault is not its own.
    fn set_first_aside(&mut self, cause: &Error) -> Result<()> {
        tracing::error!(session = %self.session, "a write was set aside: {cause}");
        let (subject, quoted) = self.unsaved[0].describe();
        let text = jfyi::redact(&format!(
            "Frond could not save {subject} and set it aside. The rest of the session is saved. {cause}"
        ));
        // A growing item is written again and again, and one notice is enough for it.
        let key = format!("{:?} {text}", self.unsaved[0].item());
        if !self.set_aside.contains(&key) {
            let put = |detail| {
                let notice = Notice { detail, ..Notice::new(NoticeLevel::Warning, &text) };
                let (origin, body) = (self.origin(), Body::Notice(notice));
                self.services.store.write(|db| db.put_item(origin, ItemId::generate(), &body))
            };
            let quoted = &quoted[..quoted.floor_char_boundary(MOST_BYTES_QUOTED)];
            // The quoted text may be the very thing that cannot be stored.
            put((!quoted.is_empty()).then(|| jfyi::redact(quoted))).or_else(|_| put(None))?;
            self.set_aside.insert(key);
        }
        self.unsaved.remove(0);
        Ok(())
    }
}

impl Write {
    fn apply(&mut self, db: &Db) -> Result<()> {
        match self {
            Self::Put { origin, id, body } => db.put_item(*origin, *id, body),
            Self::Append { id, start, text } => db.append_text(*id, *start, text),
            Self::Call(call) => call.apply(db),
            Self::Settle(session) => recovery::settle(db, *session),
            Self::Other(change) => change(db),
        }
    }

    fn item(&self) -> Option<ItemId> {
        match self {
            Self::Put { id, .. } | Self::Append { id, .. } => Some(*id),
            Self::Call(call) => Some(call.id),
            Self::Settle(_) | Self::Other(_) => None,
        }
    }

    /// What it is to the user, and the text that it holds.
    fn describe(&mut self) -> (&'static str, String) {
        const MESSAGE: &str = "part of the transcript";
        match self {
            Self::Put { body, .. } => (MESSAGE, body.streamed_text().cloned().unwrap_or_default()),
            Self::Append { text, .. } => (MESSAGE, text.clone()),
            Self::Call(write) => {
                ("a tool call", format!("{}\n{}", write.call.title, write.call.output()))
            }
            Self::Settle(_) | Self::Other(_) => ("a change to this session", String::new()),
        }
    }
}
