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
        let (what, failed) = match reason {
            StopReason::EndTurn => return Self { notice: None, failed: false },
            StopReason::Cancelled if stopping => return Self::stopped(),
            StopReason::Cancelled => ("ended its turn here.", false),
            StopReason::MaxTokens => {
                ("reached the longest reply it may give. Ask it to go on.", true)
            }
            StopReason::MaxTurnRequests => {
                ("reached the most steps it may take in one turn. Ask it to go on.", true)
            }
            StopReason::Refusal => ("declined to go on. Try putting it another way.", true),
            StopReason::Other(reason) => {
                (&*format!("ended its turn with the reason \"{reason}\"."), false)
            }
        };
        let level = if failed { NoticeLevel::Warning } else { NoticeLevel::Info };
        let notice = Notice::new(level, format!("{agent} {what}"));
        Self::new(notice, failed.then_some(Remedy::Retry), failed)
    }

    pub(super) fn stopped() -> Self {
        Self::new(Notice::new(NoticeLevel::Info, "Stopped."), Some(Remedy::Retry), false)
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
        Self::new(Notice::new(level, error.message), Some(remedy), true)
    }

    pub(super) fn exited(agent: &str, status: &str, stderr: &str) -> Self {
        let text = format!("{agent} {status} before its turn ended. All it wrote is kept.");
        let detail = (!stderr.trim().is_empty()).then(|| stderr.into());
        let notice = Notice { detail, ..Notice::new(NoticeLevel::Error, text) };
        Self::new(notice, Some(Remedy::Retry), true)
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

    fn new(notice: Notice, remedy: Option<Remedy>, failed: bool) -> Self {
        Self { notice: Some(Notice { remedy, ..notice }), failed }
    }
}
