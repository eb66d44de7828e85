//! The one kind of resource: a session's telemetry.

use percent_encoding::percent_decode_str;
use rmcp::ErrorData;

use crate::base::Error;

pub(super) const TELEMETRY_DESCRIPTION: &str = include_str!("telemetry.md").trim_ascii_end();
pub(super) const TELEMETRY_TEMPLATE: &str = "jfyi://sessions/{session_id}/telemetry";
pub(super) const CURRENT_TELEMETRY: &str = "jfyi://sessions/current/telemetry";

pub(super) fn session_in(uri: &str) -> Result<String, ErrorData> {
    let id = uri.strip_prefix("jfyi://sessions/").and_then(|rest| rest.strip_suffix("/telemetry"));
    let id = id.and_then(|id| percent_decode_str(id).decode_utf8().ok());
    id.map(Into::into).ok_or_else(|| {
        let message = format!("There is no such resource. Use {TELEMETRY_TEMPLATE}.");
        ErrorData::resource_not_found(message, None)
    })
}

pub(super) fn protocol_error(error: Error) -> ErrorData {
    match error {
        Error::Invalid(message) => ErrorData::invalid_params(message, None),
        other => ErrorData::internal_error(other.to_string(), None),
    }
}
