//! How a turn ended, in words for the user.

use acp::StopReason;
use model::{Error, Notice, NoticeLevel, Result};

pub(super) struct Ending {
    pub notice: Option<Notice>,
    /// Whether the work is unfinished against the user's will, so that queued messages should wait.
    pub failed: bool,
}

impl Ending {
    pub(super) fn of(agent: &str, reason: StopReason, stopping: bool) -> Self {
        let cut_short = |text: String| Self::new(NoticeLevel::Warning, text, true);
        match reason {
            StopReason::Cancelled if stopping => Self::stopped(),
            StopReason::EndTurn => Self { notice: None, failed: false },
            StopReason::Cancelled => {
                Self::new(NoticeLevel::Info, format!("{agent} ended its turn here."), false)
            }
            StopReason::MaxTokens => cut_short(format!(
                "{agent} reached the longest reply it may give. Ask it to go on."
            )),
            StopReason::MaxTurnRequests => cut_short(format!(
                "{agent} reached the most steps it may take in one turn. Ask it to go on."
            )),
            StopReason::Refusal => {
                cut_short(format!("{agent} declined to go on. Try putting it another way."))
            }
            StopReason::Other(reason) => Self::new(
                NoticeLevel::Info,
                format!("{agent} ended its turn with the reason \"{reason}\"."),
                false,
            ),
        }
    }

    pub(super) fn stopped() -> Self {
        Self::new(NoticeLevel::Info, "Stopped.".into(), false)
    }

    pub(super) fn failed(error: Error) -> Self {
        Self::new(NoticeLevel::Error, error.message, true)
    }

    pub(super) fn exited(agent: &str, status: &str, stderr: String) -> Self {
        let text = format!(
            "{agent} {status} before its turn ended. All it wrote is kept. Your next message starts it again."
        );
        let detail = (!stderr.trim().is_empty()).then_some(stderr);
        Self { notice: Some(Notice { level: NoticeLevel::Error, text, detail }), failed: true }
    }

    pub(super) fn outcome(&self) -> Result<()> {
        match self.notice.as_ref().filter(|_| self.failed) {
            Some(Notice { text, detail: Some(detail), .. }) => {
                Err(Error::new(format!("{text}\n{detail}")))
            }
            Some(Notice { text, .. }) => Err(Error::new(text)),
            None => Ok(()),
        }
    }

    fn new(level: NoticeLevel, text: String, failed: bool) -> Self {
        Self { notice: Some(Notice { level, text, detail: None }), failed }
    }
}
