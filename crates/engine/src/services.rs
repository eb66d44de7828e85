use std::{env::consts::EXE_SUFFIX, path::PathBuf};

use jfyi::Jfyi;
use model::{Context, Error, Project, ProjectId, Result};
use snapshots::Snapshots;
use store::Store;

use crate::{
    Home,
    agents::{Environment, Installs, SignIns},
    environment::GIT,
    files::mentions::FileFinder,
    knowledge::Library,
    signals::Signals,
};

/// What commands, sessions, tools and the feed all work with.
pub(crate) struct Services {
    pub home: Home,
    pub store: Store,
    pub jfyi: Jfyi,
    pub snapshots: Snapshots,
    pub library: Library,
    pub files: FileFinder,
    pub signals: Signals,
    pub environment: Environment,
    pub installs: Installs,
    pub sign_ins: SignIns,
    programs: PathBuf,
}

impl Services {
    pub(crate) fn open(home: Home, programs: PathBuf) -> Result<Self> {
        let signals = Signals::default();
        let store = Store::open(&home.database()?, {
            let signals = signals.clone();
            move || signals.committed()
        })?;
        let jfyi = Jfyi::open(&home.folder("jfyi")?).context("Cannot open the profile")?;
        Ok(Self {
            snapshots: Snapshots::new(home.folder("snapshots")?).with_git(GIT),
            home,
            store,
            jfyi,
            library: Library::default(),
            files: FileFinder::default(),
            signals,
            environment: Environment,
            installs: Installs::default(),
            sign_ins: SignIns::default(),
            programs,
        })
    }

    /// The path of one of Frond's own programs.
    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }

    /// A project whose documents the window is about to show.
    pub(crate) fn watched_project(&self, id: ProjectId) -> Result<Project> {
        let project = self.store.read(|db| db.project(id))?;
        // A page that does not refresh by itself is better than none.
        if let Err(error) = self.library.watch(&project, &self.signals) {
            self.report(&error);
        }
        Ok(project)
    }

    /// Tells the user of an error that no command is waiting for.
    pub(crate) fn report(&self, error: &Error) {
        self.signals.report(error);
    }
}
