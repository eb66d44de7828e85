use serde::Serialize;
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure in words for the user: what happened and what to do next.
#[derive(Clone, Debug, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "Failure")]
pub struct Error {
    pub message: String,
    pub code: Option<ErrorCode>,
}

/// An error has a code only if some caller branches on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The file is no longer the version that the caller saw.
    Conflict,
    /// The file does not exist.
    Missing,
    /// The agent needs the user to sign in.
    SignIn,
    /// The agent is a preset that has to be installed first.
    NotInstalled,
    /// The user has not yet said whether the agent may trust the project.
    Untrusted,
    /// The agent refused to restore its session, for a reason that may pass.
    NotRestored,
    /// The session's folder has been moved or removed.
    FolderGone,
    /// The worktree holds work that is nowhere else.
    Unmerged,
    /// The database cannot be written for now, as on a full disk. The same write may succeed later.
    Storage,
    /// The file is outside the session's project.
    Outside,
    /// Undoing could harm other work, so the user is asked first.
    Risky,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), code: None }
    }

    pub fn coded(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { message: message.into(), code: Some(code) }
    }
}

/// Says what was being done when a lower-level error came up.
pub trait Context<T> {
    fn context(self, attempt: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: std::fmt::Display> Context<T> for Result<T, E> {
    fn context(self, attempt: impl std::fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::new(format!("{attempt}: {cause}")))
    }
}
