//! Installs a preset with npm, into `agents/COMMAND/VERSION` among Frond's data. The file `current`
//! beside it names the version in use, so an update removes no file that a running agent uses.

use std::{
    collections::HashMap,
    fs::{self, File},
    io,
    path::Path,
    pin::pin,
    sync::Arc,
    time::Duration,
};

use model::{Context, Error, Result};
use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep};

use super::package::Package;
use crate::{environment, profile::redact};

const MEASURE_EVERY: Duration = Duration::from_secs(2);

/// The installations that are under way.
#[derive(Default)]
pub(crate) struct Installs(Mutex<HashMap<String, Install>>);

struct Install {
    progress: String,
    cancel: Arc<Notify>,
}

/// `agent` is a preset's name, or an id in the registry.
impl Installs {
    pub(crate) fn progress(&self, agent: &str) -> Option<String> {
        Some(self.0.lock().get(agent)?.progress.clone())
    }

    pub(crate) fn cancel(&self, agent: &str) {
        if let Some(install) = self.0.lock().get(agent) {
            install.cancel.notify_one();
        }
    }

    /// Gives what [`Self::cancel`] notifies.
    pub(super) fn begin(&self, agent: &str, progress: String) -> Arc<Notify> {
        let cancel = Arc::<Notify>::default();
        self.0.lock().insert(agent.into(), Install { progress, cancel: cancel.clone() });
        cancel
    }

    pub(super) fn end(&self, agent: &str) {
        self.0.lock().remove(agent);
    }
}

/// `report` receives each new line of progress.
pub(crate) async fn install(
    installs: &Installs,
    package: Package<'_>,
    latest: bool,
    mut report: impl FnMut(String),
) -> Result<()> {
    let (preset, name) = (package.preset, package.preset.name);
    package.check_node()?;
    let attempt = format!("Cannot install {name}");
    environment::find("npm").map_err(|error| {
        Error::new(format!(
            "{attempt}: Frond found no npm. Install Node with npm from nodejs.org, then start Frond again."
        ))
        .caused_by(error)
    })?;
    let folder = package.folder()?;
    fs::create_dir_all(&folder).context(&attempt)?;
    let lock = File::create(folder.join("lock")).context(&attempt)?;
    lock.try_lock().map_err(|error| match error {
        fs::TryLockError::WouldBlock => {
            Error::new(format!("{name} is already being installed. Wait for that to end."))
        }
        fs::TryLockError::Error(error) => {
            Error::new(format!("{attempt}: {error}")).caused_by(error)
        }
    })?;

    let staging = folder.join("staging");
    // A staging folder may be left over if Frond was killed.
    remove(&staging).and_then(|()| fs::create_dir(&staging)).context(&attempt)?;
    let version = if latest { "latest" } else { preset.version };
    let (prefix, release) =
        (staging.display().to_string(), format!("{}@{version}", preset.package));
    let args =
        ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", &prefix, &release];
    let npm = environment::program("npm", "npm".into(), args.map(Into::into).into(), &staging);

    let cancel = Arc::new(Notify::new());
    let mut running = pin!(acp::run_unless(npm, cancel.notified()));
    let mut shown = None;
    let ran = loop {
        let megabytes = size(&staging) / 1_000_000;
        if shown.replace(megabytes) != Some(megabytes) {
            let so_far = if megabytes > 0 { format!(" {megabytes} MB") } else { String::new() };
            let progress = format!("Installing {name} {version}…{so_far}");
            report(progress.clone());
            installs.0.lock().insert(name.into(), Install { progress, cancel: cancel.clone() });
        }
        tokio::select! {
            ran = &mut running => break ran,
            () = sleep(MEASURE_EVERY) => {}
        }
    };
    let outcome = ran.context(&attempt).and_then(|finished| match finished {
        None => Err(Error::new(format!("The installation of {name} was cancelled."))),
        Some(npm) if npm.succeeded => {
            put_in_use(package, &folder, &staging).context(&attempt)
        }
        Some(npm) => Err(Error::new(format!(
            "{attempt}: npm {}. Nothing was changed. Check your network and what npm says below, then try again.\n{}",
            npm.status,
            redact(&npm.output)
        ))),
    });
    let cleared = remove(&staging).context(format_args!("Cannot remove {prefix}"));
    installs.end(name);
    outcome.and(cleared)
}

fn put_in_use(package: Package, folder: &Path, staging: &Path) -> io::Result<()> {
    let (_, version) = package
        .contents(staging)
        .filter(|(_, version)| {
            version.starts_with(char::is_numeric) && !version.contains(['/', '\\'])
        })
        .ok_or_else(|| io::Error::other("its package has no program for this system."))?;
    let (before, installed) = (package.current(), folder.join(&version));
    if package.contents(&installed).is_none() {
        remove(&installed)?;
        fs::rename(staging, &installed)?;
    }
    if before.as_ref() == Some(&installed) {
        return Ok(());
    }
    fs::write(folder.join("next"), version)?;
    fs::rename(folder.join("next"), folder.join("current"))?;
    // Sessions may still be running the previous version.
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir()
            && path != installed
            && Some(&path) != before.as_ref()
            && let Err(error) = remove(&path)
        {
            tracing::warn!(%error, path = %path.display(), "cannot remove an old version of an agent");
        }
    }
    Ok(())
}

fn remove(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

/// npm reports no progress when it has no terminal, but its folder grows.
fn size(folder: &Path) -> u64 {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}
