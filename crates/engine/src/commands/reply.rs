use model::{Reply, Result};

/// The reply to a command that returns nothing.
pub(super) fn done(result: Result<()>) -> Result<Reply> {
    result.map(|()| Reply::Done)
}
