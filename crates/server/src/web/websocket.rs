//! Makes a WebSocket a [`Link`] for threads that block. It holds one message in each direction.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::{Message, WebSocket};
use futures::{SinkExt, StreamExt};
use model::{Error, Result};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, mpsc, watch},
    time::{Instant, sleep_until, timeout},
};

use crate::link::Link;

/// A browser answers a ping even while its page sleeps. One that has not for so long is gone.
const PING_EVERY: Duration = Duration::from_secs(20);
const MAX_SILENCE: Duration = Duration::from_mins(2);
/// Further ones wait for the next second.
const MAX_MESSAGES_A_SECOND: u32 = 1000;

struct Channels {
    outgoing: mpsc::Sender<String>,
    incoming: Mutex<mpsc::Receiver<Vec<u8>>>,
    closed: Arc<Notify>,
}

/// Runs until either end closes, or `revoked` fails.
pub(super) async fn relay(
    socket: WebSocket,
    mut revoked: watch::Receiver<()>,
    serve: &(dyn Fn(Arc<dyn Link>) -> Result<()> + Send + Sync),
) {
    let ((outgoing, mut to_send), (received, incoming)) = (mpsc::channel(1), mpsc::channel(1));
    let closed = Arc::new(Notify::new());
    if let Err(error) =
        serve(Arc::new(Channels { outgoing, incoming: incoming.into(), closed: closed.clone() }))
    {
        return tracing::warn!("{error}");
    }
    let (mut sink, mut stream) = socket.split();
    let write = async {
        let mut pings = tokio::time::interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        loop {
            let message = tokio::select! {
                Some(text) = to_send.recv() => Message::text(text),
                _ = pings.tick() => Message::Ping(Default::default()),
            };
            if sink.send(message).await.is_err() {
                break;
            }
        }
    };
    let read = async {
        let (mut second_ends, mut count) = (Instant::now(), 0);
        while let Ok(Some(Ok(message))) = timeout(MAX_SILENCE, stream.next()).await {
            if count == MAX_MESSAGES_A_SECOND {
                sleep_until(second_ends).await;
                (second_ends, count) = (Instant::now() + Duration::from_secs(1), 0);
            }
            count += 1;
            if let Message::Text(text) = message
                && received.send(text.as_bytes().into()).await.is_err()
            {
                break;
            }
        }
    };
    tokio::select! {
        biased;
        _ = revoked.changed() => {}
        () = write => {}
        () = read => {}
        () = closed.notified() => {}
    }
}

impl Link for Channels {
    fn send_text(&self, message: &str) -> Result<()> {
        self.outgoing.blocking_send(message.into()).map_err(|_| Error::new("The browser has gone."))
    }

    /// What a revoked device had sent just before is not carried out.
    fn receive(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.incoming.lock().blocking_recv().filter(|_| !self.outgoing.is_closed()))
    }

    fn close(&self) {
        self.closed.notify_one();
    }
}
