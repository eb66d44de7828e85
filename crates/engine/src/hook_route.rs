//! Where `frond hook` brings the calls of a session's agent. The session's token says which it is.

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, request::Parts},
    routing::post,
};

use crate::{
    hook::{Answer, EVENT_LIMIT, Forwarded, ROUTE},
    profile,
    session::HookGate,
};

pub(crate) fn router(gate: HookGate) -> Router {
    // A call may grow on its way here, as by a notebook's old cells.
    let limit = DefaultBodyLimit::max(4 * EVENT_LIMIT);
    Router::new().route(ROUTE, post(answer)).layer(limit).with_state(gate)
}

async fn answer(
    State(gate): State<HookGate>,
    request: Parts,
    Json(forwarded): Json<Forwarded>,
) -> Result<Json<Answer>, StatusCode> {
    let session = profile::session_of(&request).ok_or(StatusCode::FORBIDDEN)?;
    Ok(Json(match forwarded {
        Forwarded::Call(call) => gate.judge(session, call).await,
        Forwarded::Failure(cause) => {
            gate.report_failure(session, cause.clone()).await;
            Answer::NotWorking(cause)
        }
    }))
}
