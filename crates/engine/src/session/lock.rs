use std::{
    fs::{File, TryLockError},
    thread,
    time::Duration,
};

use model::{Context, Error, Result, SessionId};

use crate::Home;

/// The right to drive a session. The system takes it back when the process ends, however it ends.
pub(super) struct SessionLock {
    pub session: SessionId,
    _file: File,
}

impl SessionLock {
    pub(super) fn try_acquire(home: &Home, session: SessionId) -> Result<Option<Self>> {
        let path = home.folder("locks")?.join(session.to_string());
        let attempt = || format!("Cannot lock {}", path.display());
        let file = File::create(&path).context(attempt())?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { session, _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause).context(attempt()),
        }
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
