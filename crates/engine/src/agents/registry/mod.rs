//! Agents from the ACP registry. One that is installed is a custom agent in `settings.json` whose
//! program lies in `agents/registry`, and needs the registry no more.

mod download;
mod index;
mod packages;

use std::{
    fs,
    path::{Path, PathBuf},
};

use model::{Context, Entry, Error, RegistryAgent, Result, Section};

use super::install::Installs;
use crate::{
    home::Home,
    presets::Preset,
    settings::{self, Settings},
};
use index::{Listed, Source};
use packages::{with_npm, with_uv};

const LOCK: &str = "registry";
/// It says which agent and version a folder holds.
const LABEL: &str = "frond-version";

pub(crate) async fn list(home: &Home) -> Result<Vec<RegistryAgent>> {
    let settings = Settings::read(&home.settings())?;
    let others = index::fetch().await?.into_iter().filter(|it| Preset::named(&it.id).is_err());
    let describe = |listed: Listed| RegistryAgent {
        installed: installed(home, &settings, &listed.id).map(|(_, version)| version),
        installation: listed.source().map(|source| source.describe()),
        id: listed.id,
        name: listed.name,
        version: listed.version,
        description: listed.description,
    };
    Ok(others.map(describe).collect())
}

pub(crate) async fn install(
    home: &Home,
    installs: &Installs,
    id: &str,
    version: &str,
) -> Result<()> {
    let _lock = home
        .try_lock(LOCK)?
        .ok_or_else(|| Error::new("Another agent is being installed. Wait for that to end."))?;
    let cancel = installs.begin(id, "Installing…".into());
    let outcome = tokio::select! {
        outcome = fetch_and_add(home, id, version) => outcome,
        () = cancel.notified() => Err(Error::new("The installation was cancelled.")),
    };
    installs.end(id);
    outcome
}

async fn fetch_and_add(home: &Home, id: &str, version: &str) -> Result<()> {
    let mut listed = index::fetch().await?.into_iter();
    let listed = listed.find(|it| it.id == id && it.version == version).ok_or_else(|| {
        Error::new("The registry has changed since it was listed. List it again.")
    })?;
    let attempt = format!("Cannot install {}", listed.name);
    let source = listed.source().ok_or("it has no build for this system").context(&attempt)?;
    let folder =
        tempfile::Builder::new().prefix("agent-").tempdir_in(root(home)?).context(&attempt)?;
    let (program, launch) = match source {
        Source::Npm(it) => (with_npm(&it.package, folder.path()).await, &it.launch),
        Source::Uv(it) => (with_uv(&it.package, folder.path()).await, &it.launch),
        Source::Archive(it) => (download::unpack(it, folder.path()).await, &it.launch),
    };
    let mut entry = Entry {
        name: listed.name.clone(),
        remote: false,
        target: program.context(&attempt)?.display().to_string(),
        args: launch.args.clone(),
        values: launch.env.iter().map(|(name, value)| format!("{name}={value}")).collect(),
    };
    fs::write(folder.path().join(LABEL), format!("{id}\n{version}")).context(&attempt)?;

    // An update keeps the name and the variables that the user has given it.
    let previous = installed(home, &Settings::read(&home.settings())?, id).map(|(entry, _)| entry);
    if let Some(previous) = &previous {
        entry.name.clone_from(&previous.name);
        entry.values.extend_from_slice(&previous.values);
    }
    // The version that this replaces may still be running, so it goes with a later clean-up.
    remove_folders_but(home, Some(folder.path()))?;
    let previous = previous.as_ref().map(|it| it.name.as_str());
    settings::save_entry(&home.settings(), Section::Agents, previous, &entry).context(&attempt)?;
    let _in_use = folder.keep();
    Ok(())
}

/// Removes the installations that the settings do not name.
pub(crate) fn remove_unused(home: &Home) -> Result<()> {
    home.try_lock(LOCK)?.map_or(Ok(()), |_lock| remove_folders_but(home, None))
}

fn remove_folders_but(home: &Home, kept: Option<&Path>) -> Result<()> {
    const ATTEMPT: &str = "Cannot remove an agent that is no longer used";
    // The text also has entries that are commented out, or have a mistake in them.
    let settings = documents::File::from_bytes(fs::read(home.settings()).unwrap_or_default());
    let settings = settings.text();
    for folder in fs::read_dir(root(home)?).context(ATTEMPT)? {
        let folder = folder.context(ATTEMPT)?;
        if kept != Some(&folder.path())
            && !settings.contains(&*folder.file_name().to_string_lossy())
        {
            fs::remove_dir_all(folder.path()).context(ATTEMPT)?;
        }
    }
    Ok(())
}

fn root(home: &Home) -> Result<PathBuf> {
    home.folder("agents/registry")
}

/// The agent's entry in the settings, and its version.
fn installed(home: &Home, settings: &Settings, id: &str) -> Option<(Entry, String)> {
    let root = root(home).ok()?;
    settings.listed(Section::Agents).into_iter().filter_map(|it| it.entry).find_map(|entry| {
        let folder = Path::new(&entry.target).strip_prefix(&root).ok()?.iter().next()?;
        let label = fs::read_to_string(root.join(folder).join(LABEL)).ok()?;
        let version = label.strip_prefix(id)?.strip_prefix('\n')?.to_owned();
        Some((entry, version))
    })
}
