use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, OnceLock},
};

use futures::future::BoxFuture;
use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;
use sqlite_file::CommitListener;
use tokio::sync::{Notify, Semaphore, watch};

use super::session_tokens::{self, SessionToken, SessionTokens};
use super::settings::Settings;
use crate::areas::{tokens, transfer::Import};
use crate::base::{
    Caller, Database, Error, Result, Scope, SessionBinding, arguments, folder::LockedFolder,
    unblock,
};
use crate::scripts::Scripts;
use crate::similarity::{Embeddings, Similarity};

const MAX_CONCURRENT_READS: usize = 2;

/// An open data folder. Clones are cheap and share it.
#[derive(Clone)]
pub struct Jfyi(Arc<Shared>);

struct Shared {
    database: Arc<Database>,
    /// Each concurrent read opens a connection, which then stays open, so their number is limited.
    reads: Semaphore,
    settings: Settings,
    jwt_secret: String,
    session_tokens: SessionTokens,
    /// The key of each session's running turn.
    running_turns: Mutex<HashMap<String, String>>,
    summarizer_wakeup: Notify,
    commits: OnceLock<(CommitListener, watch::Receiver<()>)>,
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
        let database = Arc::new(Database::open(&folder)?);
        let jwt_secret = match &settings.jwt_secret {
            Some(secret) => secret.clone(),
            None => folder.secret("jwt-secret")?,
        };
        Ok(Self(Arc::new(Shared {
            database,
            reads: Semaphore::new(MAX_CONCURRENT_READS),
            jwt_secret,
            session_tokens: SessionTokens::default(),
            running_turns: Mutex::default(),
            summarizer_wakeup: Notify::new(),
            commits: OnceLock::new(),
            scripts: Scripts::new(settings.scripts.clone()),
            embeddings: Embeddings::new(settings.embeddings.clone()),
            settings,
        })))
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

    /// Calls `on_commit` after any process may have changed the data.
    pub fn listen(&self, on_commit: impl Fn() + Send + Sync + 'static) -> CommitListener {
        CommitListener::start(self.0.database.pool.path(), on_commit)
    }

    /// It counts as changed at first, and again whenever [`Self::listen`] would call.
    pub(crate) fn commits(&self) -> watch::Receiver<()> {
        let (_, commits) = self.0.commits.get_or_init(|| {
            let (sender, commits) = watch::channel(());
            (self.listen(move || sender.send_replace(())), commits)
        });
        let mut commits = commits.clone();
        commits.mark_changed();
        commits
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
    pub(crate) fn summarizer_wakeup(&self) -> &Notify {
        &self.0.summarizer_wakeup
    }

    pub(crate) fn database(&self) -> &Arc<Database> {
        &self.0.database
    }

    /// Issues a token to the user of this name, who is added if new. Blocks.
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

    /// Stores all of a file or nothing, and says for each user what was added. Blocks.
    pub(crate) fn import(&self, import: &Import, user_name: &str) -> Result<Vec<String>> {
        let store_excerpts = self.settings().store_excerpts;
        self.0.database.write_synced(|db| import.store(db, user_name, store_excerpts))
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
        let _permit = self.0.reads.acquire().await;
        let shared = self.0.clone();
        unblock(move || shared.database.read(work)).await
    }

    /// Runs `work` in one transaction, off the async threads.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.database.clone().write_async(work).await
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
                // Scrub even if nothing was found, because an earlier call may have deleted it and
                // then failed to scrub.
                gone @ (Ok(_) | Err(Error::NotFound(_))) => shared.database.scrub().and(gone),
                failed => failed,
            }
        })
        .await
    }
}
