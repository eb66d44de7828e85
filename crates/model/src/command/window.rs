use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

/// What belongs to no session or project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum WindowCommand {
    /// Calls JFYI's REST API as the local user. `path` starts with `/api`.
    Jfyi {
        method: String,
        path: String,
        body: Option<Value>,
    },
    /// The viewed session counts as seen only while the client has the focus.
    SetFocused {
        focused: bool,
    },
    /// The window's own remembered state, such as whether the rail is collapsed.
    Preferences,
    SetPreference {
        key: String,
        value: Value,
    },
    /// Stores the preference `key`. Fails with `conflict` if another client has written other text than `base`.
    SetDraft {
        key: String,
        text: String,
        base: String,
    },
}
