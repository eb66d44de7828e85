use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::SessionId;

/// The sessions that agents keep on disk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum HistoryCommand {
    /// Counts the sessions that an import would add, and stores nothing.
    FindHistory,
    /// Answers when it is done or cancelled. Meanwhile the topic `import` changes.
    ImportHistory,
    /// What has been imported so far stays.
    CancelImport,
    ImportState,
    /// Switches on or off that sessions are imported as they are written.
    FollowHistory {
        on: bool,
    },
    /// Nothing if the session's agent is not a preset, or has yet to start.
    TerminalSession {
        session: SessionId,
    },
}
