//! Finds the project of a session that ran outside Frond, whose folder may be gone or unknown.

use std::{
    collections::HashMap,
    env, fs,
    path::{Path, PathBuf},
};

use model::{ErrorCode, Project, ProjectId, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};
use transcripts::About;

use super::{report::Report, source::Source};
use crate::{
    context::AppContext,
    profile::{Profile, project_key},
    workspace,
};

#[derive(Clone)]
pub(super) struct Place {
    pub project: ProjectId,
    pub dir: String,
}

/// Asks git about each folder only once.
pub(super) struct Projects<'a> {
    cx: &'a AppContext,
    profile: &'a Profile,
    known: HashMap<String, Place>,
}

impl<'a> Projects<'a> {
    pub(super) fn new(cx: &'a AppContext, profile: &'a Profile) -> Self {
        Self { cx, profile, known: HashMap::new() }
    }

    pub(super) fn place(
        &mut self,
        source: &Source,
        about: &About,
        report: &Report,
    ) -> Result<Place> {
        let hash = about.dir_hash.as_deref().unwrap_or_default();
        let named = about.dir.clone().or_else(|| gemini_folder(&source.path));
        let named = named.map_or_else(|| self.folder_with_hash(hash), |dir| Ok(Some(dir)))?;
        // Sessions with one hash share a project, so that Relink moves them all.
        let unknown =
            || format!("Unknown folder {}", hash.get(..8).unwrap_or_default()).trim().into();
        let dir = named.clone().unwrap_or_else(unknown);
        if let Some(place) = self.known.get(&dir) {
            return Ok(place.clone());
        }
        let opened =
            Path::new(&dir).is_absolute().then(|| workspace::open(self.cx, self.profile, &dir));
        let place = match opened {
            Some(Ok(workspace)) => Place { project: workspace.project.id, dir: workspace.dir },
            Some(Err(error)) if error.code == Some(ErrorCode::Storage) => return Err(error),
            _ => {
                match named {
                    Some(dir) => report.update(|summary| summary.missing_folders.push(dir)),
                    None => report.problem(&source.path, "It names no folder. The session is imported, and Relink lets you continue it."),
                }
                Place {
                    project: self.of_missing(&dir, about.remote.as_deref())?.id,
                    dir: dir.clone(),
                }
            }
        };
        Ok(self.known.entry(dir).or_insert(place).clone())
    }

    fn folder_with_hash(&self, hash: &str) -> Result<Option<String>> {
        let projects = self.cx.store.read(|db| db.projects())?.into_iter().map(|it| it.root);
        let mut folders = self.known.keys().cloned().chain(projects);
        Ok(folders.find(|folder| hex::encode(Sha256::digest(folder)) == hash))
    }

    fn of_missing(&self, dir: &str, remote: Option<&str>) -> Result<Project> {
        if let Some(root) = repository_around(dir.as_ref())
            && let Ok(workspace) = workspace::open(self.cx, self.profile, &root.to_string_lossy())
        {
            return Ok(workspace.project);
        }
        let remote = remote.map(project_key).filter(|key| !key.is_empty());
        let key = remote.map(|key| self.profile.project_keys().current(&key)).transpose()?;
        self.cx.store.write(|db| {
            let is_it = |it: &Project| it.root == dir || Some(&it.key) == key.as_ref();
            let name = dir.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(dir);
            match db.projects()?.into_iter().find(is_it) {
                Some(project) => Ok(project),
                None => db.put_project(dir, key.as_deref().unwrap_or(dir), name),
            }
        })
    }
}

/// A removed worktree or subfolder still belongs to the repository that it was in. A home folder that
/// is kept in git does not count.
fn repository_around(dir: &Path) -> Option<PathBuf> {
    let root = dir.ancestors().find(|above| above.is_absolute() && above.join(".git").exists())?;
    Some(root.to_owned()).filter(|root| env::home_dir().is_none_or(|home| !home.starts_with(root)))
}

/// For a file in `tmp/PROJECT/chats`.
fn gemini_folder(file: &Path) -> Option<String> {
    let project = file.ancestors().nth(2)?;
    let read = |path: PathBuf| path.is_file().then(|| fs::read_to_string(path).ok())?;
    if let Some(root) = read(project.join(".project_root")) {
        return Some(root.trim().into());
    }
    let registry: Value =
        serde_json::from_str(&read(file.ancestors().nth(4)?.join("projects.json"))?).ok()?;
    let name = project.file_name()?.to_str()?;
    let is_it =
        |folder: &str, short: &Value| short == name || hex::encode(Sha256::digest(folder)) == name;
    registry["projects"]
        .as_object()?
        .iter()
        .find(|(folder, short)| is_it(folder, short))
        .map(|it| it.0.clone())
}
