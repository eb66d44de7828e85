//! Where each of a project's entries stands: what is on disk, what the user accepted, what agents get.

pub(crate) mod decisions;
pub(crate) mod page;
pub(crate) mod search;

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
};

use documents::{Catalogue, Checker, Entry, File, Folder, Freshness, Listed, Version, Watcher};
use jiff::Timestamp;
use model::{Project, ProjectId, Result};
use store::{Db, EntryDecision};

use crate::{locked, signals::Signals};

/// What has been read of each project's entries, so that only changes are read again.
#[derive(Default)]
pub(crate) struct Library {
    shelves: Mutex<HashMap<Location, Arc<Mutex<Shelf>>>>,
}

/// A project and its root, which changes when the folder is moved.
type Location = (ProjectId, String);

struct Shelf {
    catalogue: Catalogue,
    checker: Checker,
    /// Accepted versions that are not the one on disk, by name.
    earlier: HashMap<String, Arc<Version>>,
    watcher: Option<Watcher>,
}

pub(crate) struct Standing {
    pub name: String,
    pub on_disk: Result<Arc<Version>>,
    /// Whether the version on disk was accepted or declined, if the user has decided.
    pub accepted: Option<bool>,
    pub by_agent: bool,
    /// What agents get: the version on disk if it is accepted, else the one accepted last.
    pub served: Option<(Arc<Version>, Freshness)>,
}

impl Standing {
    pub(crate) fn served_entry(&self) -> Option<(&Entry, &Freshness)> {
        let (version, freshness) = self.served.as_ref()?;
        Some((version.entry.as_ref().ok()?, freshness))
    }
}

/// The entries' files at one moment, by name.
pub(crate) type EntryFiles = HashMap<String, File>;

impl Library {
    /// By name. An entry whose file is gone, as on another branch, is not among them.
    pub(crate) fn standings(&self, db: &Db, project: &Project) -> Result<Vec<Standing>> {
        let mut decisions: HashMap<String, Vec<EntryDecision>> = HashMap::new();
        for decision in db.entry_decisions(project.id)? {
            decisions.entry(decision.name.clone()).or_default().push(decision);
        }
        let agent_writes = db.agent_writes(project.id)?;

        let shelf = self.shelf(project);
        let Shelf { catalogue, checker, earlier, watcher } = &mut *locked(&shelf);
        let mut check = checker.begin(Timestamp::now());
        let mut standings = Vec::new();
        for Listed { name, version: on_disk } in catalogue.entries()? {
            let decisions = decisions.remove(&name).unwrap_or_default();
            let hash = on_disk.as_ref().ok().map(|version| version.file.hash());
            let accepted =
                decisions.iter().rfind(|it| Some(it.hash.as_str()) == hash).map(|it| it.accepted);
            let version = match (&on_disk, decisions.iter().rfind(|it| it.accepted)) {
                (Ok(version), _) if accepted == Some(true) => Some(version.clone()),
                (_, Some(latest)) => Some(stored_version(db, earlier, latest)?),
                (_, None) => None,
            };
            let served = version.map(|version| {
                let freshness =
                    version.entry.as_ref().map(|entry| check.entry(entry)).unwrap_or_default();
                (version, freshness)
            });
            let by_agent = accepted != Some(true) && agent_writes.contains_key(&name);
            standings.push(Standing { name, on_disk, accepted, by_agent, served });
        }
        if let Some(watcher) = watcher {
            watcher.follow(check.consulted());
        }
        Ok(standings)
    }

    pub(crate) fn entry_files(&self, project: &Project) -> Result<EntryFiles> {
        let entries = locked(&self.shelf(project)).catalogue.entries()?;
        Ok(entries
            .into_iter()
            .filter_map(|listed| Some((listed.name, listed.version.ok()?.file.clone())))
            .collect())
    }

    /// From now on, changes to the project's documents reach the window.
    pub(crate) fn watch(&self, project: &Project, signals: &Signals) -> Result<()> {
        let shelf = self.shelf(project);
        let watcher = &mut locked(&shelf).watcher;
        if watcher.is_none() {
            let signals = signals.clone();
            *watcher = Some(Watcher::new(Path::new(&project.root), move || signals.changed(model::Topic::Documents))?);
        }
        Ok(())
    }

    fn shelf(&self, project: &Project) -> Arc<Mutex<Shelf>> {
        let new = || {
            let (catalogue, checker) =
                (Catalogue::new(Folder::new(&project.root)), Checker::new(&project.root));
            Arc::new(Mutex::new(Shelf {
                catalogue,
                checker,
                earlier: HashMap::new(),
                watcher: None,
            }))
        };
        locked(&self.shelves).entry((project.id, project.root.clone())).or_insert_with(new).clone()
    }
}

fn stored_version(
    db: &Db,
    kept: &mut HashMap<String, Arc<Version>>,
    EntryDecision { name, hash, .. }: &EntryDecision,
) -> Result<Arc<Version>> {
    if let Some(version) = kept.get(name).filter(|version| version.file.hash() == hash) {
        return Ok(version.clone());
    }
    let version = Arc::new(Version::new(name, File::from_bytes(db.version(hash)?)));
    kept.insert(name.clone(), version.clone());
    Ok(version)
}
