//! Serves connections, and lets none be held by a request that never finishes arriving.

use std::{pin::pin, time::Duration};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{StatusCode, header::CONNECTION},
    middleware::Next,
    response::{IntoResponse, Response},
    serve::Listener,
};
use futures::StreamExt;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, time::timeout};
use tokio_util::sync::CancellationToken;

/// This replaces `axum::serve`, which waits for a request's headers for ever.
pub(super) async fn serve(
    mut listener: TcpListener,
    app: Router,
    limit: Duration,
    stop: CancellationToken,
) {
    while let Some((stream, _)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await {
        if let Err(error) = stream.set_nodelay(true) {
            tracing::debug!(%error, "could not set TCP_NODELAY");
        }
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limit)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(app.clone()));
        let stop = stop.clone();
        tokio::spawn(async move {
            let mut connection = pin!(connection);
            let ended = match stop.run_until_cancelled(connection.as_mut()).await {
                Some(ended) => ended,
                None => {
                    connection.as_mut().graceful_shutdown();
                    connection.await
                }
            };
            if let Err(error) = ended {
                tracing::debug!(%error, "a connection ended early");
            }
        });
    }
}

/// Answers 408 if the body is still being read when the time is up. The work after that is not timed.
pub(super) async fn limit_body_time(
    State(limit): State<Duration>,
    request: Request,
    next: Next,
) -> Response {
    if request.body().is_end_stream() {
        return next.run(request).await;
    }
    let read = CancellationToken::new();
    let reading = read.clone().drop_guard();
    let request = request.map(|body| {
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _held_until_the_body_is_dropped = &reading;
        }))
    });
    tokio::select! {
        response = next.run(request) => response,
        Err(_) = timeout(limit, read.cancelled()) => {
            let detail = format!(
                "The request's body did not arrive within {} s (JFYI_REQUEST_TIMEOUT_S).",
                limit.as_secs()
            );
            (StatusCode::REQUEST_TIMEOUT, [(CONNECTION, "close")], detail).into_response()
        }
    }
}
