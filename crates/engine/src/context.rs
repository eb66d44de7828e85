//! The few things that nearly every part of the engine needs.

use model::{Error, Result};
use snapshots::Snapshots;
use store::Store;

use crate::{environment::GIT, home::Home, signals::Signals};

pub(crate) struct AppContext {
    pub home: Home,
    pub store: Store,
    pub snapshots: Snapshots,
    pub signals: Signals,
}

impl AppContext {
    pub(crate) fn open(home: Home) -> Result<Self> {
        let signals = Signals::default();
        let on_commit = signals.clone();
        let store = Store::open(&home.database()?, move || on_commit.committed())?;
        let snapshots = Snapshots::new(home.folder("snapshots")?).with_git(GIT);
        Ok(Self { home, store, snapshots, signals })
    }

    /// Tells the user of an error that no command is waiting for.
    pub(crate) fn report(&self, error: &Error) {
        self.signals.report(error);
    }
}
