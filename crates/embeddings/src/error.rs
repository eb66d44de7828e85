pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("could not {action}: {cause}")]
pub struct Error {
    pub action: String,
    #[source]
    pub cause: Cause,
}

impl Error {
    pub(crate) fn new(action: impl Into<String>, cause: impl Into<Cause>) -> Self {
        Self { action: action.into(), cause: cause.into() }
    }
}
