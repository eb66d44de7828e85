use std::{fs::File, thread, time::Duration};

use model::{Error, Result, SessionId};

use crate::home::Home;

/// The right to drive a session. The system takes it back when the process ends, however it ends.
pub(super) struct SessionLock {
    pub session: SessionId,
    _file: File,
}

impl SessionLock {
    pub(super) fn try_acquire(home: &Home, session: SessionId) -> Result<Option<Self>> {
        Ok(home.try_lock(&session.to_string())?.map(|file| Self { session, _file: file }))
    }

    /// Waits a moment, because recovery holds the lock briefly without driving the session.
    pub(super) fn acquire(home: &Home, session: SessionId) -> Result<Self> {
        for _ in 0..20 {
            if let Some(lock) = Self::try_acquire(home, session)? {
                return Ok(lock);
            }
            thread::sleep(Duration::from_millis(25));
        }
        Err(Error::new(
            "Another Frond process is driving this session. Use it there, or try again when it lets go: a run does at its end, and the window after ten idle minutes.",
        ))
    }
}
