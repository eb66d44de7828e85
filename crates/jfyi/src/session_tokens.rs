//! Tokens that tie an agent to one session. They exist only in this process's memory.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use sha2::{Digest, Sha256};

use crate::{caller::SessionBinding, error::Result, folder::random_secret};

pub(crate) const PREFIX: &str = "jfyi_session_";

/// Keyed by hash, so that the time a look-up takes says nothing about a secret.
type Bindings = HashMap<[u8; 32], SessionBinding>;

#[derive(Clone, Default)]
pub(crate) struct SessionTokens(Arc<Mutex<Bindings>>);

impl SessionTokens {
    pub(crate) fn issue(&self, binding: SessionBinding) -> Result<SessionToken> {
        let secret = format!("{PREFIX}{}", random_secret()?);
        self.bindings().insert(hash(&secret), binding);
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
}

impl Drop for SessionToken {
    fn drop(&mut self) {
        self.issuer.bindings().remove(&hash(&self.secret));
    }
}

fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}
