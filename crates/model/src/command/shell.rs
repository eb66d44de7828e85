use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Secret, SessionId};

/// The user's shell in a session's folder. It lasts until it exits or the engine closes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ShellCommand {
    /// Starts it unless it runs, and gives it this size.
    OpenShell {
        session: SessionId,
        columns: u16,
        rows: u16,
    },
    ResizeShell {
        session: SessionId,
        columns: u16,
        rows: u16,
    },
    /// Waits a while for output after the first `from` bytes.
    ShellOutput {
        session: SessionId,
        #[ts(type = "number")]
        from: u64,
    },
    ShellInput {
        session: SessionId,
        text: Secret,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ShellOutput {
    /// Base64. Only the latest output is kept, so it may begin later than was asked for.
    pub data: String,
    /// How many bytes the shell has printed.
    #[ts(type = "number")]
    pub end: u64,
    pub exited: bool,
}
