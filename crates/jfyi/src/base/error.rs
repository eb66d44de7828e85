use std::{
    error,
    fmt::Display,
    io, iter,
    path::{Path, PathBuf},
};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is complete, cause included, and fit to show to a user or an agent.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(&'static str),
    #[error("{0}")]
    Unauthorized(&'static str),
    #[error("{0}")]
    Forbidden(&'static str),
    /// A failure whose cause is known only in words.
    #[error("could not {action}: {cause}")]
    System { action: String, cause: String },
    /// A failure that another error caused.
    #[error("could not {action}: {}", with_causes(&**source))]
    Failed { action: String, source: Box<dyn error::Error + Send + Sync> },
    #[error(
        "{} was written by a newer version of JFYI (schema {found}; this one knows {known}). \
         Update this program to use it.",
        path.display()
    )]
    NewerDatabase { path: PathBuf, found: u32, known: usize },
    #[error(
        "{} was written by an earlier version of JFYI (schema {found}; this one needs {known}), \
         and has yet to be upgraded.",
        path.display()
    )]
    OlderDatabase { path: PathBuf, found: u32, known: usize },
    #[error("the JFYI database failed: {}", sqlite_file::explain(.0))]
    Database(#[from] rusqlite::Error),
}

impl Error {
    pub(crate) fn invalid(argument: &str, problem: impl Display) -> Self {
        Self::Invalid(format!("`{argument}`: {problem}"))
    }

    pub(crate) fn system(action: impl Display, cause: impl Display) -> Self {
        Self::System { action: action.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn failed(
        action: impl Display,
        cause: impl Into<Box<dyn error::Error + Send + Sync>>,
    ) -> Self {
        Self::Failed { action: action.to_string(), source: cause.into() }
    }

    pub(crate) fn file(verb: &str, path: &Path, cause: io::Error) -> Self {
        Self::failed(format_args!("{verb} {}", path.display()), cause)
    }
}

impl From<embeddings::Error> for Error {
    fn from(error: embeddings::Error) -> Self {
        Self::failed(error.action, error.cause)
    }
}

/// The error's message, followed by those of its causes that it does not already quote.
pub(crate) fn with_causes(error: &(dyn error::Error + 'static)) -> String {
    let causes = iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |message, cause| {
        if message.contains(&cause) { message } else { format!("{message}: {cause}") }
    })
}
