//! A project's knowledge entries: what is on disk, what the user accepted, and what agents get.

pub(crate) mod decisions;
pub(crate) mod page;
pub(crate) mod search;

use std::{collections::HashMap, path::Path, sync::Arc};

use documents::{Catalogue, Checker, Entry, File, Folder, Freshness, Listed, Version, Watcher};
use jiff::Timestamp;
use model::{Project, ProjectId, Result, Topic};
use parking_lot::Mutex;
use store::{Db, EntryDecision};

use crate::context::AppContext;

/// What has been read of each project's entries, so that only changes are read again.
pub(crate) struct Library {
    cx: Arc<AppContext>,
    caches: Mutex<HashMap<Location, Arc<Mutex<ProjectCache>>>>,
}

/// A project and its root, which changes when the folder is moved.
type Location = (ProjectId, String);

struct ProjectCache {
    catalogue: Catalogue,
    checker: Checker,
    /// Accepted versions that are not the one on disk, by name.
    earlier: HashMap<String, Arc<Version>>,
    watcher: Option<Watcher>,
}

pub(crate) struct EntryState {
    pub name: String,
    pub on_disk: Result<Arc<Version>>,
    /// Whether the version on disk was accepted or declined, if the user has decided.
    pub accepted: Option<bool>,
    pub by_agent: bool,
    /// What agents get: the version on disk if it is accepted, else the one accepted last.
    pub served: Option<(Arc<Version>, Freshness)>,
}

impl EntryState {
    pub(crate) fn served_entry(&self) -> Option<(&Entry, &Freshness)> {
        let (version, freshness) = self.served.as_ref()?;
        Some((version.entry.as_ref().ok()?, freshness))
    }
}

/// The entries' files at one moment, by name.
pub(crate) type EntryFiles = HashMap<String, File>;

impl Library {
    pub(crate) fn new(cx: Arc<AppContext>) -> Self {
        Self { cx, caches: Mutex::default() }
    }

    /// They are sorted by name. An entry whose file is gone, as on another branch, is not among them.
    pub(crate) fn entries(&self, project: &Project) -> Result<Vec<EntryState>> {
        self.cx.store.read(|db| self.read_entries(db, project))
    }

    fn read_entries(&self, db: &Db, project: &Project) -> Result<Vec<EntryState>> {
        let mut decisions: HashMap<String, Vec<EntryDecision>> = HashMap::new();
        for decision in db.entry_decisions(project.id)? {
            decisions.entry(decision.name.clone()).or_default().push(decision);
        }
        let agent_writes = db.agent_writes(project.id)?;

        let cache = self.cache(project);
        let ProjectCache { catalogue, checker, earlier, watcher } = &mut *cache.lock();
        let mut check = checker.begin(Timestamp::now());
        let mut states = Vec::new();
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
            states.push(EntryState { name, on_disk, accepted, by_agent, served });
        }
        if let Some(watcher) = watcher {
            watcher.follow(check.consulted());
        }
        Ok(states)
    }

    pub(crate) fn entry_files(&self, project: &Project) -> Result<EntryFiles> {
        let entries = self.cache(project).lock().catalogue.entries()?;
        Ok(entries
            .into_iter()
            .filter_map(|listed| Some((listed.name, listed.version.ok()?.file.clone())))
            .collect())
    }

    /// Looks up a project whose documents a client is about to show, and from now on reports
    /// changes to them.
    pub(crate) fn watch(&self, id: ProjectId) -> Result<Project> {
        let project = self.cx.store.read(|db| db.project(id))?;
        let cache = self.cache(&project);
        let watcher = &mut cache.lock().watcher;
        if watcher.is_none() {
            let signals = self.cx.signals.clone();
            let started =
                Watcher::new(Path::new(&project.root), move || signals.changed(Topic::Documents));
            // A page that does not refresh by itself is better than none.
            *watcher = started.inspect_err(|error| self.cx.report(error)).ok();
        }
        Ok(project)
    }

    fn cache(&self, project: &Project) -> Arc<Mutex<ProjectCache>> {
        let new = || {
            let (catalogue, checker) =
                (Catalogue::new(Folder::new(&project.root)), Checker::new(&project.root));
            Arc::new(Mutex::new(ProjectCache {
                catalogue,
                checker,
                earlier: HashMap::new(),
                watcher: None,
            }))
        };
        self.caches.lock().entry((project.id, project.root.clone())).or_insert_with(new).clone()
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
