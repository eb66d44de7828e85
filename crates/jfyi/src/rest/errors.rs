//! Every HTTP error is `{"detail": "…"}`.

use aide::OperationOutput;
use axum::{
    Json,
    body::to_bytes,
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Error, arguments::BODY_LIMIT};

/// The body of every error.
#[derive(Serialize, JsonSchema)]
pub(super) struct Problem {
    pub detail: String,
}

/// Errors are described once for all operations, by `openapi::doc`.
impl OperationOutput for Error {
    type Inner = ();
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self {
            Self::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::Unauthorized(_) => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) => StatusCode::FORBIDDEN,
            Self::System { .. }
            | Self::Failed { .. }
            | Self::NewerDatabase { .. }
            | Self::OlderDatabase { .. }
            | Self::Database(_) => {
                tracing::error!(error = %self, "a JFYI request failed");
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        let mut response = (status, Json(Problem { detail: self.to_string() })).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Rewrites the plain-text errors of axum and rmcp. JSON, and so a JSON-RPC error, passes as it is.
pub(crate) async fn as_json_error(response: Response) -> Response {
    let status = response.status();
    let content_type = response.headers().get(CONTENT_TYPE);
    let is_json = content_type.is_some_and(|name| name.as_bytes().starts_with(b"application/json"));
    if status.as_u16() < 400 || is_json {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let detail = match to_bytes(body, BODY_LIMIT).await {
        _ if status == StatusCode::PAYLOAD_TOO_LARGE => {
            format!("The request body is over the limit of {} MiB.", BODY_LIMIT >> 20)
        }
        Ok(text) if !text.is_empty() => String::from_utf8_lossy(&text).into_owned(),
        _ => status.canonical_reason().unwrap_or("Error").to_owned(),
    };
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.remove(CONTENT_TYPE);
    (parts, Json(Problem { detail })).into_response()
}
