//! Tokens that tie an agent to one session. They exist only in this process's memory.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use sha2::{Digest, Sha256};

use crate::{caller::SessionBinding, error::Result, folder::random_secret};

pub(crate) const PREFIX: &str = "jfyi_session_";

/// Keyed by hash, so that the time a look-up takes says nothing about a secret.
type Bindings = HashMap<[u8; 32], SessionBinding>;

/// The paths that each live token has reached, by the token's hash.
static REACHED: Mutex<BTreeMap<[u8; 32], BTreeSet<String>>> = Mutex::new(BTreeMap::new());

/// Notes that a POST succeeded. Any but a live session token is ignored.
pub(crate) fn note_reached(secret: &str, path: String) {
    if let Some(paths) = reached().get_mut(&hash(secret)) {
        paths.insert(path);
    }
}

fn reached() -> MutexGuard<'static, BTreeMap<[u8; 32], BTreeSet<String>>> {
    REACHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Default)]
pub(crate) struct SessionTokens(Arc<Mutex<Bindings>>);

impl SessionTokens {
    pub(crate) fn issue(&self, binding: SessionBinding) -> Result<SessionToken> {
        let secret = format!("{PREFIX}{}", random_secret()?);
        self.bindings().insert(hash(&secret), binding);
        reached().insert(hash(&secret), BTreeSet::new());
        Ok(SessionToken { secret, issuer: self.clone() })
    }

    pub(crate) fn binding(&self, secret: &str) -> Option<SessionBinding> {
        self.bindings().get(&hash(secret)).cloned()
    }

    fn bindings(&self) -> MutexGuard<'_, Bindings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
        reached().get(&hash(&self.secret)).is_some_and(|paths| paths.contains(path))
    }
}

impl Drop for SessionToken {
    fn drop(&mut self) {
        self.issuer.bindings().remove(&hash(&self.secret));
        reached().remove(&hash(&self.secret));
    }
}

fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}
