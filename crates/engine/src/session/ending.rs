//! How a turn ended, in words for the user.

use acp::StopReason;
use model::{Error, ErrorCode, Notice, NoticeLevel, Remedy, Result};

use crate::profile::redact;

pub(super) struct Ending {
    pub notice: Option<Notice>,
    /// Whether the turn ended early without the user asking for that, so that queued messages
    /// should wait.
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
        Self {
            notice: Some(Notice {
                remedy: Some(Remedy::Retry),
                ..Notice::new(NoticeLevel::Info, "Stopped.")
            }),
            failed: false,
        }
    }

    pub(super) fn failed(error: Error) -> Self {
        let remedy = match error.code {
            Some(ErrorCode::SignIn) => Remedy::SignIn,
            Some(ErrorCode::NotInstalled) => Remedy::Install,
            Some(ErrorCode::FolderGone) => Remedy::Relink,
            Some(ErrorCode::Untrusted) => Remedy::Trust,
            Some(ErrorCode::NotRestored) => Remedy::Recap,
            _ => Remedy::Retry,
        };
        let level = if remedy == Remedy::Trust { NoticeLevel::Warning } else { NoticeLevel::Error };
        Self {
            notice: Some(Notice { remedy: Some(remedy), ..Notice::new(level, error.message) }),
            failed: true,
        }
    }

    pub(super) fn exited(agent: &str, status: &str, stderr: &str) -> Self {
        let text = format!("{agent} {status} before its turn ended. All it wrote is kept.");
        let detail = (!stderr.trim().is_empty()).then(|| stderr.into());
        Self {
            notice: Some(Notice {
                detail,
                remedy: Some(Remedy::Retry),
                ..Notice::new(NoticeLevel::Error, text)
            }),
            failed: true,
        }
    }

    pub(super) fn outcome(&self) -> Result<()> {
        match self.notice.as_ref().filter(|_| self.failed) {
            Some(Notice { text, detail: Some(detail), .. }) => {
                Err(Error::new(redact(&format!("{text}\n{detail}"))))
            }
            Some(Notice { text, .. }) => Err(Error::new(redact(text))),
            None => Ok(()),
        }
    }

    fn new(level: NoticeLevel, text: String, failed: bool) -> Self {
        Self {
            notice: Some(Notice {
                remedy: failed.then_some(Remedy::Retry),
                ..Notice::new(level, text)
            }),
            failed,
        }
    }
}
