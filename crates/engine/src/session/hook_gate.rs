//! The way from an agent's hook to the driver of its session.

use std::sync::Arc;

use model::SessionId;

use super::handle::{Handles, Judgement};
use crate::hook::{Answer, Call};

/// It is made before the drivers are, because they need the port on which hooks call it.
#[derive(Clone, Default)]
pub(crate) struct HookGate(pub(super) Arc<Handles>);

impl HookGate {
    /// For an `ask` it waits for the user. Dropping the future withdraws the question.
    pub(crate) async fn judge(&self, session: SessionId, call: Call) -> Answer {
        let Some(driver) = self.0.get(session) else { return Answer::Nothing };
        match driver.judge(call).await {
            Judgement::Pass => Answer::Nothing,
            Judgement::Stop(reason) => Answer::Deny(reason),
            Judgement::Ask { approval, refusal } => match approval.await {
                Ok(true) => Answer::Nothing,
                Ok(false) | Err(_) => Answer::Deny(refusal),
            },
        }
    }

    /// Tells the session's user that a hook could not do its work.
    pub(crate) async fn report_failure(&self, session: SessionId, cause: String) {
        if let Some(driver) = self.0.get(session) {
            driver.report_hook_failure(cause).await;
        }
    }
}
