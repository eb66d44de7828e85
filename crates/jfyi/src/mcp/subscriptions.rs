//! Telling a client that telemetry has changed.
//!
//! After a commit by any process, each followed resource is read again, which is three indexed
//! look-ups. Nothing runs for a client that has no subscription or is not listening.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::{Stream, StreamExt, stream};
use parking_lot::Mutex;
use rmcp::ErrorData;
use serde_json::{Value, json};
use tokio::{sync::Notify, time::sleep};

use super::resources::{protocol_error, session_in};
use crate::base::{Caller, Result};
use crate::{areas::telemetry, service::Jfyi};

const GATHER_COMMITS: Duration = Duration::from_millis(100);
pub(super) const MAX_SUBSCRIPTIONS: usize = 100;

/// The resources that one client follows.
pub(crate) struct Subscriptions {
    jfyi: Jfyi,
    caller: Caller,
    by_uri: Mutex<BTreeMap<String, Subscription>>,
    added: Notify,
}

struct Subscription {
    session: String,
    last_seen: Value,
}

impl Subscriptions {
    pub(super) fn new(jfyi: Jfyi, caller: Caller) -> Arc<Self> {
        Arc::new(Self { jfyi, caller, by_uri: Mutex::default(), added: Notify::new() })
    }

    pub(super) async fn add(&self, uri: String) -> Result<(), ErrorData> {
        let session = session_in(&uri)?;
        let (caller, id) = (self.caller.clone(), session.clone());
        let seen = self.jfyi.read(move |db| telemetry::read(db, &caller, &id)).await;
        let last_seen = json!(seen.map_err(protocol_error)?);

        let mut by_uri = self.by_uri.lock();
        if by_uri.len() >= MAX_SUBSCRIPTIONS && !by_uri.contains_key(&uri) {
            let message = format!("The limit is {MAX_SUBSCRIPTIONS} subscriptions. End one first.");
            return Err(ErrorData::invalid_request(message, None));
        }
        by_uri.entry(uri).or_insert(Subscription { session, last_seen });
        self.added.notify_waiters();
        // This leaves a permit for a stream that is not waiting just now.
        self.added.notify_one();
        Ok(())
    }

    pub(super) fn remove(&self, uri: &str) {
        self.by_uri.lock().remove(uri);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_uri.lock().is_empty()
    }

    /// The URI of each resource that changes, or that changed while nobody was listening.
    pub(crate) fn updates(self: Arc<Self>) -> impl Stream<Item = String> + Send + 'static {
        stream::unfold((self, None), |(this, commits)| async move {
            this.until_any().await;
            let mut commits = commits.unwrap_or_else(|| this.jfyi.commits());
            // A resource may have changed while its subscription was being added.
            tokio::select! {
                committed = commits.changed() => committed.ok()?,
                () = this.added.notified() => {}
            }
            sleep(GATHER_COMMITS).await;
            commits.mark_unchanged();
            let changed = this.changed().await.unwrap_or_else(|error| {
                tracing::warn!(%error, "could not check telemetry for its subscribers");
                Vec::new()
            });
            Some((stream::iter(changed), (this, Some(commits))))
        })
        .flatten()
    }

    async fn until_any(&self) {
        let added = self.added.notified();
        if self.is_empty() {
            added.await;
        }
    }

    async fn changed(&self) -> Result<Vec<String>> {
        let caller = self.caller.clone();
        let followed: Vec<(String, String)> =
            self.by_uri.lock().iter().map(|(uri, it)| (uri.clone(), it.session.clone())).collect();
        let fresh = self.jfyi.read(move |db| {
            let read = |session: &str| telemetry::read(db, &caller, session);
            followed.into_iter().map(|(uri, session)| Ok((uri, json!(read(&session)?)))).collect()
        });
        let fresh: Vec<(String, Value)> = fresh.await?;

        let mut by_uri = self.by_uri.lock();
        let changed = fresh.into_iter().filter_map(|(uri, telemetry)| {
            let last_seen = &mut by_uri.get_mut(&uri)?.last_seen;
            (std::mem::replace(last_seen, telemetry) != *last_seen).then_some(uri)
        });
        Ok(changed.collect())
    }
}
