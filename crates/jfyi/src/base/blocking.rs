use super::error::{Error, Result};

/// Runs `work` off the async threads.
pub(crate) async fn unblock<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let finished = tokio::task::spawn_blocking(work).await;
    finished.map_err(|cause| Error::failed("finish the work", cause))?
}
