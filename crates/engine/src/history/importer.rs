//! The imports of one engine: those that the user asks for, and those that keep sessions current.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
};

use model::{
    Activity, Context, Error, ImportProgress, ImportState, ImportSummary, Result, SessionCounts,
    SessionId, Topic,
};
use parking_lot::Mutex;

use super::{
    follow::{self, Following},
    import::{self, Imported},
    source::{self, usual_places},
};
use crate::{context::AppContext, profile::Profile, session::Drivers};

const FOLLOWS: &str = "followHistory";

pub(crate) struct Importer {
    parts: Parts,
    state: Mutex<ImportState>,
    cancelled: AtomicBool,
    follower: Mutex<Option<Follower>>,
}

#[derive(Clone)]
struct Parts {
    cx: Arc<AppContext>,
    profile: Arc<Profile>,
    drivers: Arc<Drivers>,
}

struct Follower {
    following: Following,
    stopped: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Importer {
    pub(crate) fn new(cx: Arc<AppContext>, profile: Arc<Profile>, drivers: Arc<Drivers>) -> Self {
        let parts = Parts { cx, profile, drivers };
        Self { parts, state: Mutex::default(), cancelled: false.into(), follower: Mutex::default() }
    }

    pub(crate) fn find(&self) -> Result<SessionCounts> {
        import::count(&self.parts.cx, &usual_places()?)
    }

    pub(crate) fn state(&self) -> Result<ImportState> {
        Ok(ImportState { following: self.should_follow()?, ..self.state.lock().clone() })
    }

    /// Without `paths`, it reads the agents' own folders.
    pub(crate) fn import(
        &self,
        paths: &[PathBuf],
        mut report: impl FnMut(ImportProgress),
    ) -> Result<ImportSummary> {
        let real = |path: &PathBuf| {
            dunce::canonicalize(path).context(format_args!("Cannot read {}", path.display()))
        };
        let paths = if paths.is_empty() {
            usual_places()?
        } else {
            paths.iter().map(real).collect::<Result<_>>()?
        };
        {
            let mut state = self.state.lock();
            if state.progress.is_some() {
                return Err(Error::new("An import is running already."));
            }
            state.progress = Some(ImportProgress::default());
            self.cancelled.store(false, Ordering::Relaxed);
        }
        let publish = |progress, summary| {
            *self.state.lock() = ImportState { progress, summary, following: false };
            self.parts.cx.signals.changed(Topic::Import);
        };
        publish(Some(ImportProgress::default()), None);
        let summary = self.parts.run(&paths, |progress| {
            publish(Some(progress), None);
            report(progress);
            unless(&self.cancelled)
        });
        self.parts.profile.flush();
        publish(None, summary.as_ref().ok().cloned());
        summary
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Reads what was said in a terminal since the last import, so that it comes before the next turn.
    /// A failure is only reported, because it is no reason to hold that turn up.
    pub(crate) fn catch_up(&self, session: SessionId) {
        let caught_up = self.parts.cx.store.read(|db| db.sources_of(session)).and_then(|names| {
            let paths: Vec<_> = names.iter().map(|name| source::path_of(name)).collect();
            if paths.is_empty() { Ok(()) } else { self.parts.catch_up(&paths, names) }
        });
        caught_up.unwrap_or_else(|error| self.parts.cx.report(&error));
    }

    pub(crate) fn set_following(&self, on: bool) -> Result<()> {
        if on {
            self.start_following()?;
        } else {
            self.stop_following();
        }
        self.parts.cx.store.write_synced(|db| db.set_preference(FOLLOWS, &on.into()))?;
        self.parts.cx.signals.changed(Topic::Import);
        Ok(())
    }

    pub(crate) fn follow_if_wanted(&self) -> Result<()> {
        if self.should_follow()? { self.start_following() } else { Ok(()) }
    }

    pub(crate) fn close(&self) {
        self.cancel();
        self.stop_following();
    }

    fn should_follow(&self) -> Result<bool> {
        Ok(self.parts.cx.store.read(|db| db.preference(FOLLOWS))? == Some(true.into()))
    }

    fn start_following(&self) -> Result<()> {
        let mut follower = self.follower.lock();
        if follower.is_some() {
            return Ok(());
        }
        let (following, mut changes) = follow::channel()?;
        let stopped = Arc::new(AtomicBool::new(false));
        let (parts, is_stopped) = (self.parts.clone(), stopped.clone());
        let follow = move || {
            // Finding the places may wait for the login shell, which must not delay the start.
            let mut changed = Some(usual_places().and_then(|places| changes.watch(places)));
            while let Some(paths) = changed {
                match paths.and_then(|paths| parts.run(&paths, |_| unless(&is_stopped))) {
                    Ok(summary) => summary
                        .problems
                        .iter()
                        .for_each(|it| tracing::info!("{}: {}", it.path, it.message)),
                    Err(error) => parts.cx.report(&error),
                }
                changed = changes.next();
            }
        };
        let thread = thread::Builder::new().name("follow".into()).spawn(follow);
        *follower = Some(Follower {
            following,
            stopped,
            thread: thread.context("Cannot follow the agents' sessions")?,
        });
        Ok(())
    }

    fn stop_following(&self) {
        let Some(Follower { following, stopped, thread }) = self.follower.lock().take() else {
            return;
        };
        stopped.store(true, Ordering::Relaxed);
        drop(following);
        if thread.join().is_err() {
            tracing::error!("the thread that follows the agents' sessions panicked");
        }
    }
}

impl Parts {
    fn run(
        &self,
        paths: &[PathBuf],
        on_progress: impl FnMut(ImportProgress) -> ControlFlow<()>,
    ) -> Result<ImportSummary> {
        self.finish(import::run(&self.cx, &self.profile, paths, None, on_progress)?)
    }

    /// Reads only the sources of these names, although a database holds others too.
    fn catch_up(&self, paths: &[PathBuf], names: Vec<String>) -> Result<()> {
        self.finish(import::run(&self.cx, &self.profile, paths, Some(&names), |_| Continue(()))?)
            .map(drop)
    }

    /// An agent reads its session only when it starts, so one that has missed turns is ended.
    fn finish(&self, Imported { summary, mut overtaken }: Imported) -> Result<ImportSummary> {
        self.cx.store.read(|db| {
            overtaken.retain(|id| db.session(*id).is_ok_and(|it| it.activity == Activity::Idle));
            Ok(())
        })?;
        self.drivers.close(&overtaken);
        Ok(summary)
    }
}

fn unless(stopped: &AtomicBool) -> ControlFlow<()> {
    if stopped.load(Ordering::Relaxed) { Break(()) } else { Continue(()) }
}
