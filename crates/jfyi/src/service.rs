//! The handle through which everything reaches the data.

use std::{collections::HashMap, net::Ipv4Addr, path::Path, sync::Arc};

use axum::Router;
use futures::future::BoxFuture;
use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;
use serde_json::Value;
use tokio::sync::Notify;

use crate::{
    arguments,
    caller::{Caller, Scope, SessionBinding},
    database::Database,
    error::{Error, Result},
    folder::LockedFolder,
    http::Server,
    rest,
    scripts::Scripts,
    session_tokens::{self, SessionToken, SessionTokens},
    settings::Settings,
    similarity::{Embeddings, Similarity},
    tokens,
};

/// An open data folder. Clones are cheap and share it.
#[derive(Clone)]
pub struct Jfyi(Arc<Shared>);

struct Shared {
    database: Database,
    settings: Settings,
    jwt_secret: String,
    session_tokens: SessionTokens,
    /// The key of each session's running turn.
    running_turns: Mutex<HashMap<String, String>>,
    recorded: Notify,
    scripts: Scripts,
    embeddings: Arc<Embeddings>,
}

impl Jfyi {
    /// Opens the folder, creating and migrating it as needed. Blocks.
    pub fn open(data_dir: &Path) -> Result<Self> {
        Self::open_with(data_dir, Settings::read(|name| std::env::var(name).ok())?)
    }

    pub(crate) fn open_with(data_dir: &Path, settings: Settings) -> Result<Self> {
        let folder = LockedFolder::acquire(data_dir)?;
        let database = Database::open(&folder)?;
        let jwt_secret = match &settings.jwt_secret {
            Some(secret) => secret.clone(),
            None => folder.secret("jwt-secret")?,
        };
        let session_tokens = SessionTokens::default();
        let recorded = Notify::new();
        let scripts = Scripts::new(settings.scripts.clone());
        let embeddings = Embeddings::new(settings.embeddings.clone());
        Ok(Self(Arc::new(Shared {
            scripts,
            embeddings,
            database,
            settings,
            jwt_secret,
            session_tokens,
            running_turns: Mutex::default(),
            recorded,
        })))
    }

    /// Serves on a free loopback port and runs the summarizer, on the current tokio runtime, until
    /// the [`Server`] is dropped.
    ///
    /// `extra` sits behind the same `Host` and `Origin` checks and needs a live session token. Its
    /// handlers find the [`SessionBinding`] in the request's extensions. `/mcp` and `/api` are taken.
    pub async fn embed(&self, extra: Router) -> Result<Server> {
        Server::start(self, &Ipv4Addr::LOCALHOST.to_string(), 0, extra).await
    }

    /// An agent's token for the local user, valid in this process until it is dropped. It supplies
    /// the default `session_id` and `project_context`, and the meaning of `current`.
    pub fn session_token(&self, binding: SessionBinding) -> Result<SessionToken> {
        arguments::line("session_id", &binding.session_id)?;
        self.0.session_tokens.issue(binding)
    }

    /// Sets who is asked before a session's script runs without a sandbox, which happens only if
    /// there is none and the user has opted out. Until this is called, such a run is refused.
    ///
    /// The approver gets the session and the script. Its future is dropped if the caller gives up.
    pub fn approve_scripts_with(
        &self,
        approver: impl Fn(SessionBinding, String) -> BoxFuture<'static, bool> + Send + Sync + 'static,
    ) {
        self.0.scripts.approve_with(Arc::new(approver));
    }

    /// Why scripts cannot run in a sandbox and how to get one, or `None` if they can.
    pub async fn sandbox_problem(&self) -> Option<String> {
        self.0.scripts.sandbox_status().await.reason
    }

    /// A number that is different after any process has changed the data. Reading leaves it as it is.
    /// Blocks.
    pub fn revision(&self) -> Result<i64> {
        self.0.database.revision()
    }

    /// Calls a REST route in this process as the local owner, and returns the status and the body
    /// (`null` if there is none). The path starts with `/api`.
    pub async fn request(
        &self,
        method: &str,
        path_and_query: &str,
        body: Option<Value>,
    ) -> (u16, Value) {
        rest::call(self, Caller::local(Scope::Owner), method, path_and_query, body).await
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.0.settings
    }

    pub(crate) fn session_tokens(&self) -> &SessionTokens {
        &self.0.session_tokens
    }

    pub(crate) fn running_turns(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.0.running_turns.lock()
    }

    pub(crate) fn scripts(&self) -> &Scripts {
        &self.0.scripts
    }

    pub(crate) fn embeddings(&self) -> &Arc<Embeddings> {
        &self.0.embeddings
    }

    /// Runs `work` with the best similarity to be had now, off the async threads.
    pub(crate) async fn compare<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Similarity) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let embeddings = self.embeddings().clone();
        unblock(move || work(&embeddings.similarity())).await
    }

    pub(crate) fn jwt_secret(&self) -> &str {
        &self.0.jwt_secret
    }

    /// Wakes the summarizer when this process has recorded an interaction that may need it.
    pub(crate) fn recorded(&self) -> &Notify {
        &self.0.recorded
    }

    pub(crate) fn database(&self) -> &Database {
        &self.0.database
    }

    /// Blocks.
    pub(crate) fn issue_named_token(
        &self,
        user_name: &str,
        scope: Scope,
        name: Option<String>,
    ) -> Result<String> {
        self.0.database.write_synced(|db| {
            let user = tokens::user_named(db, user_name)?;
            Ok(tokens::issue(db, self.jwt_secret(), user, scope, name)?.token)
        })
    }

    pub(crate) async fn authenticate(&self, token: String) -> Result<Caller> {
        if token.starts_with(session_tokens::PREFIX) {
            let binding = self.0.session_tokens.binding(&token);
            let binding = binding.ok_or(Error::Unauthorized("The token's session has ended."))?;
            return Ok(Caller { binding: Some(binding), ..Caller::local(Scope::Agent) });
        }
        let jfyi = self.clone();
        self.read(move |db| tokens::verify(db, jfyi.jwt_secret(), &token)).await
    }

    /// Runs `work` on a snapshot of the database, off the async threads.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        unblock(move || shared.database.read(work)).await
    }

    /// Runs `work` in one transaction, off the async threads.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        unblock(move || shared.database.write(work)).await
    }

    /// As [`write`](Self::write), for what the user decided. It is on the disk when this returns.
    pub(crate) async fn write_synced<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        unblock(move || shared.database.write_synced(work)).await
    }

    /// As [`write_synced`](Self::write_synced), and leaves no trace of what `work` deletes.
    pub(crate) async fn erase<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let shared = self.0.clone();
        unblock(move || {
            match shared.database.write_synced(work) {
                // What is gone already may have been deleted by a call that could not scrub.
                gone @ (Ok(_) | Err(Error::NotFound(_))) => shared.database.scrub().and(gone),
                failed => failed,
            }
        })
        .await
    }
}

/// Runs `work` off the async threads.
pub(crate) async fn unblock<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let finished = tokio::task::spawn_blocking(work).await;
    finished.map_err(|cause| Error::failed("finish the work", cause))?
}
