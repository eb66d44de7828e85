use std::{fmt::Display, io, path::PathBuf};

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
    #[error("could not {action}: {cause}")]
    System { action: String, cause: String },
    #[error(
        "{} was written by a newer version of JFYI (schema {found}; this one knows {known}). \
         Update this program to use it.",
        path.display()
    )]
    NewerDatabase { path: PathBuf, found: u32, known: usize },
    #[error("the JFYI database failed: {}", sqlite_file::explain(.0))]
    Database(rusqlite::Error),
}

impl Error {
    pub(crate) fn invalid(argument: &str, problem: impl Display) -> Self {
        Self::Invalid(format!("`{argument}`: {problem}"))
    }

    pub(crate) fn system(action: impl Display, cause: impl Display) -> Self {
        Self::System { action: action.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn file(verb: &str, path: &std::path::Path, cause: io::Error) -> Self {
        Self::system(format_args!("{verb} {}", path.display()), cause)
    }
}

// Not `#[from]`, which would make the cause a `source` and print it twice in a chain.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}
