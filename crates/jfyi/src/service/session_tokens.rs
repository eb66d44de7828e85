//! Tokens that tie an agent to one session. They exist only in this process's memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::base::{Result, SessionBinding, folder::random_secret};

pub(crate) const PREFIX: &str = "jfyi_session_";

/// Grants are keyed by hash, so that the time a look-up takes says nothing about a secret.
type Grants = HashMap<[u8; 32], Grant>;

struct Grant {
    binding: SessionBinding,
    reached: HashSet<String>,
}

#[derive(Clone, Default)]
pub(crate) struct SessionTokens(Arc<Mutex<Grants>>);

impl SessionTokens {
    pub(crate) fn issue(&self, binding: SessionBinding) -> Result<SessionToken> {
        let secret = format!("{PREFIX}{}", random_secret()?);
        self.0.lock().insert(hash(&secret), Grant { binding, reached: HashSet::new() });
        Ok(SessionToken { secret, issuer: self.clone() })
    }

    pub(crate) fn binding(&self, secret: &str) -> Option<SessionBinding> {
        self.0.lock().get(&hash(secret)).map(|grant| grant.binding.clone())
    }

    /// Records that a POST succeeded. Anything but a live session token is ignored.
    pub(crate) fn record_reached(&self, secret: &str, path: String) {
        if let Some(grant) = self.0.lock().get_mut(&hash(secret)) {
            grant.reached.insert(path);
        }
    }
}

/// A bearer token that works until it is dropped.
pub struct SessionToken {
    secret: String,
    issuer: SessionTokens,
}

impl SessionToken {
    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// Whether a POST with this token to exactly this path, such as `/mcp`, has succeeded.
    pub fn has_reached(&self, path: &str) -> bool {
        let grants = self.issuer.0.lock();
        grants.get(&hash(&self.secret)).is_some_and(|grant| grant.reached.contains(path))
    }
}

impl Drop for SessionToken {
    fn drop(&mut self) {
        self.issuer.0.lock().remove(&hash(&self.secret));
    }
}

fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}
