//! The MCP sessions of streamable HTTP, which exist only to join a subscription, made in one
//! request, to the event stream of another.
//!
//! An id is just a name that the client keeps. Nothing is stored until it subscribes or listens, and
//! no id is ever refused, so an idle agent has nothing to lose, even when the server restarts.

use std::sync::Arc;

use axum::http::HeaderMap;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::subscriptions::Subscriptions;
use crate::base::{Caller, SessionBinding, UserId};
use crate::service::Jfyi;

pub(crate) const SESSION_HEADER: &str = "mcp-session-id";
/// The limit applies to each user, on each HTTP transport.
pub(crate) const MAX_SESSIONS: usize = 256;
pub(crate) const TOO_MANY_SESSIONS: &str = "This user has too many MCP sessions open. Close some.";
const MAX_ID_LENGTH: usize = 128;

/// A session id together with its caller, so that no other caller can use it.
#[derive(Clone, PartialEq)]
pub(crate) struct SessionKey {
    pub user: UserId,
    binding: Option<SessionBinding>,
    id: String,
}

impl SessionKey {
    pub(crate) fn new(caller: &Caller, id: &str) -> Self {
        Self { user: caller.user, binding: caller.binding.clone(), id: id.to_owned() }
    }

    pub(crate) fn in_headers(caller: &Caller, headers: &HeaderMap) -> Option<Self> {
        let id = headers.get(SESSION_HEADER)?.to_str().ok()?;
        (id.len() <= MAX_ID_LENGTH).then(|| Self::new(caller, id))
    }
}

/// The open sessions, least recently used first.
#[derive(Clone, Default)]
pub(crate) struct Sessions(Arc<Mutex<Vec<Session>>>);

struct Session {
    key: SessionKey,
    subscriptions: Arc<Subscriptions>,
    ended: CancellationToken,
}

impl Session {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.subscriptions) > 1
    }
}

impl Sessions {
    /// The session's subscriptions, or `None` if the user is using all the sessions allowed.
    pub(crate) fn subscriptions(
        &self,
        jfyi: &Jfyi,
        caller: &Caller,
        key: &SessionKey,
    ) -> Option<Arc<Subscriptions>> {
        let mut sessions = self.0.lock();
        sessions.retain(|session| session.is_in_use() || !session.subscriptions.is_empty());
        let session = match sessions.iter().position(|session| session.key == *key) {
            Some(index) => sessions.remove(index),
            None => {
                let own = |session: &Session| session.key.user == key.user;
                if sessions.iter().filter(|session| own(session)).count() >= MAX_SESSIONS {
                    let left = sessions.iter().position(|it| own(it) && !it.is_in_use())?;
                    sessions.remove(left);
                }
                let subscriptions = Subscriptions::new(jfyi.clone(), caller.clone());
                Session { key: key.clone(), subscriptions, ended: CancellationToken::new() }
            }
        };
        let subscriptions = session.subscriptions.clone();
        sessions.push(session);
        Some(subscriptions)
    }

    /// Ends the session's event stream, if it has one, and says when to end the next. A client that
    /// reconnects must not lose updates to a stream that it has abandoned.
    pub(crate) fn replace_stream(&self, key: &SessionKey) -> CancellationToken {
        let next = CancellationToken::new();
        match self.0.lock().iter_mut().find(|session| session.key == *key) {
            Some(session) => std::mem::replace(&mut session.ended, next.clone()).cancel(),
            None => next.cancel(),
        }
        next
    }

    pub(crate) fn end(&self, key: &SessionKey) {
        for session in self.0.lock().extract_if(.., |session| session.key == *key) {
            session.ended.cancel();
        }
    }
}
