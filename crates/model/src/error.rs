use std::{error, fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure in words for the user: what happened and what to do next.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    pub message: String,
    pub code: Option<ErrorCode>,
    /// For code that needs to know what failed. The message already says it in words.
    #[serde(skip)]
    #[ts(skip)]
    source: Option<Arc<dyn error::Error + Send + Sync>>,
}

/// An error has a code only if some caller branches on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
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

type AnyError = Box<dyn error::Error + Send + Sync>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), code: None, source: None }
    }

    pub fn coded(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code: Some(code), ..Self::new(message) }
    }

    pub fn caused_by(self, cause: impl Into<AnyError>) -> Self {
        Self { source: Some(cause.into().into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Causes cannot be compared, and do not travel to clients.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (&self.message, self.code) == (&other.message, other.code)
    }
}

/// Says what was being done when a lower-level error came up, and keeps that error as the source.
pub trait Context<T> {
    fn context(self, attempt: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<AnyError>> Context<T> for Result<T, E> {
    fn context(self, attempt: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.into();
            Error::new(format!("{attempt}: {cause}")).caused_by(cause)
        })
    }
}
