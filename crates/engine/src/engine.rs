//! Builds the parts, and hands each what it needs.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

use model::{Context, Error, ImportProgress, ImportSummary, Result, Topic};
use parking_lot::Mutex;
use sqlite_file::CommitListener;
use tokio::runtime::{self, Runtime};

use crate::{
    agents::{AgentCatalog, Installs, SignIns},
    changes::{LatestBranch, RunningTurns, undo},
    context::AppContext,
    environment,
    feed::View,
    files::mentions::FileFinder,
    history::Importer,
    home::Home,
    hook_route,
    knowledge::Library,
    profile::Profile,
    repository::Steps,
    session::{self, Drivers, HookGate, Launcher, create::Starter},
    shells::Shells,
    tools, workspace,
};

pub struct Engine {
    pub(crate) cx: Arc<AppContext>,
    pub(crate) agents: AgentCatalog,
    pub(crate) installs: Installs,
    pub(crate) sign_ins: Arc<SignIns>,
    pub(crate) files: FileFinder,
    pub(crate) library: Arc<Library>,
    pub(crate) profile: Arc<Profile>,
    pub(crate) drivers: Arc<Drivers>,
    pub(crate) importer: Importer,
    pub(crate) running_turns: RunningTurns,
    pub(crate) latest_branch: LatestBranch,
    pub(crate) git_steps: Steps,
    pub(crate) shells: Shells,
    /// For commands that come from no [`Client`](crate::Client).
    pub(crate) starter: Starter,
    /// The view of the client that [`Self::listen`] makes.
    pub(crate) own_view: Mutex<Option<Arc<View>>>,
    /// They bring news from other processes, from when the first client connects.
    pub(crate) listeners: OnceLock<[CommitListener; 2]>,
    /// It comes last, so that it is dropped after the parts that run on it.
    pub(crate) runtime: Runtime,
}

impl Engine {
    /// Opens the data in `home` and starts the embedded JFYI service. `programs` is the folder that
    /// holds `frond` and `jfyi`, which serve as the tour's agent and as the stdio bridge.
    pub fn open(home: Home, programs: PathBuf) -> Result<Self> {
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
            .context("Cannot start Frond's threads")?;
        let agents = AgentCatalog { home: home.clone(), programs };
        let cx = Arc::new(AppContext::open(home)?);
        let library = Arc::new(Library::new(cx.clone()));
        let gate = HookGate::default();
        let tools =
            tools::router(cx.clone(), library.clone()).merge(hook_route::router(gate.clone()));
        let profile = Arc::new(Profile::open(cx.clone(), runtime.handle().clone(), tools)?);

        session::recover_abandoned(&cx)?;
        undo::recover_at_start(&cx)?;
        workspace::recover_stranded_rules(&cx, &profile).unwrap_or_else(|error| cx.report(&error));

        let sign_ins = Arc::<SignIns>::default();
        let launcher = Launcher {
            cx: cx.clone(),
            profile: profile.clone(),
            library: library.clone(),
            agents: agents.clone(),
            sign_ins: sign_ins.clone(),
        };
        let drivers = Arc::new(Drivers::new(launcher, runtime.handle().clone(), &gate));
        Ok(Self {
            starter: Starter::new(drivers.clone()),
            importer: Importer::new(cx.clone(), profile.clone(), drivers.clone()),
            cx,
            agents,
            installs: Installs::default(),
            sign_ins,
            files: FileFinder::default(),
            library,
            profile,
            drivers,
            running_turns: RunningTurns::default(),
            latest_branch: LatestBranch::default(),
            git_steps: Steps::default(),
            shells: Shells::default(),
            own_view: Mutex::default(),
            listeners: OnceLock::new(),
            runtime,
        })
    }

    /// How long a session that wakes from now on may be idle before it gives up its agent and lock.
    #[doc(hidden)]
    pub fn set_idle_limit(&self, limit: Duration) {
        self.drivers.set_idle_limit(limit);
    }

    /// The titles of the sessions whose turn [`Self::close`] would stop.
    pub fn sessions_in_a_turn(&self) -> Result<Vec<String>> {
        self.drivers.in_a_turn()
    }

    /// Tells every client of a change that the engine's host has made.
    pub fn announce(&self, topic: Topic) {
        self.cx.signals.changed(topic);
    }

    /// Shows the user an error of the engine's host that no command is waiting for.
    pub fn report(&self, error: &Error) {
        self.cx.report(error);
    }

    /// Imports the sessions in these files and folders, or without any in the agents' own folders.
    pub fn import(
        &self,
        paths: &[PathBuf],
        report: impl FnMut(ImportProgress),
    ) -> Result<ImportSummary> {
        environment::skip_login_shell();
        self.importer.import(paths, report)
    }

    /// Saves what is streaming and ends every agent.
    pub fn close(&self) {
        self.importer.close();
        self.shells.close_all();
        self.drivers.close_all();
        self.profile.flush();
        self.cx.signals.close();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.close();
    }
}
