//! What Frond does: sessions and their turns, card effects, lineage and the `frond` MCP tools.
//!
//! This is the only crate that joins the others. It knows neither Tauri nor the ACP crate's types.
//! Its API blocks, so callers keep it off async and UI threads.

mod agents;
mod briefing;
mod cards;
mod changes;
mod check;
mod client;
mod commands;
mod corrections;
mod diff;
mod doctor;
mod editor;
mod environment;
mod export;
mod feed;
mod files;
mod home;
mod knowledge;
mod lineage;
mod quote;
mod reading;
mod rule_files;
mod run;
mod search;
mod services;
mod session;
mod settings;
mod signals;
mod tools;
mod workspace;
mod worktree;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use model::{Context, Result};
use tokio::runtime::{self, Runtime};

pub use check::{Checked, Verdict, check};
pub use client::Client;
pub use doctor::{Finding, Health, examine};
pub use export::{Archive, actions_json, summary};
pub use home::Home;
pub use run::{Progress, Ran, Run, RunOptions, Target};
pub use scripted_agent::play as play_script;
use services::Services;
use session::Drivers;

pub struct Engine {
    services: Arc<Services>,
    drivers: Drivers,
    /// The view of the client that [`Self::listen`] makes.
    own_view: parking_lot::Mutex<Option<Arc<feed::View>>>,
    first_client: std::sync::Once,
    _server: jfyi::Server,
    runtime: Runtime,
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
        let services = Arc::new(Services::open(home, programs)?);
        let server = runtime
            .block_on(services.jfyi.embed(tools::router(services.clone())))
            .context("Cannot start the JFYI service")?;
        session::recover_abandoned(&services)?;
        changes::undo::recover_at_start(&services)?;
        if let Err(error) = workspace::bring_back_rules(&services) {
            services.report(&error);
        }
        corrections::record::catch_up(&services);
        let drivers = Drivers::new(services.clone(), runtime.handle().clone(), server.url());
        Ok(Self { services, drivers, own_view: Default::default(), first_client: std::sync::Once::new(), _server: server, runtime })
    }

    /// How long a session that wakes from now on may be idle before it gives up its agent and lock.
    #[doc(hidden)]
    pub fn set_idle_limit(&self, limit: Duration) {
        *locked(&self.drivers.idle_limit) = limit;
    }

    /// The titles of the sessions whose turn [`Self::close`] would stop.
    pub fn sessions_in_a_turn(&self) -> Result<Vec<String>> {
        self.drivers.in_a_turn()
    }

    /// Saves what is streaming and ends every agent.
    pub fn close(&self) {
        self.drivers.close();
        self.services.signals.close();
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.close();
    }
}

/// No mutex here guards an invariant that a panic could leave broken.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
