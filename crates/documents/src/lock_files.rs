//! The package versions that a checkout's Cargo, npm, pnpm and uv lock files hold.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use model::{Error, Result};
use serde::Deserialize;

use crate::{
    Anchor,
    cache::Cache,
    disk, encoding,
    yaml::{self, Value},
};

/// Deep enough for `apps/web/` and the like, and shallow enough to stay quick in a large tree.
const MAX_DEPTH: usize = 3;
/// These hold other projects, with lock files of their own.
const SKIPPED_FOLDERS: [&str; 4] = ["node_modules", "target", "vendor", "venv"];
const MAX_FILE_BYTES: u64 = 64 * disk::MIB;

/// Names, each with a version.
pub(crate) type Packages = Vec<(String, String)>;
type Parser = fn(&str) -> io::Result<Packages>;

const FORMATS: [(&str, Parser); 5] = [
    ("Cargo.lock", cargo_or_uv),
    ("uv.lock", cargo_or_uv),
    ("package-lock.json", npm),
    ("npm-shrinkwrap.json", npm),
    ("pnpm-lock.yaml", pnpm),
];

#[derive(Default)]
pub(crate) struct LockFiles {
    pub paths: Vec<PathBuf>,
    versions: BTreeMap<String, BTreeSet<String>>,
    /// A broken lock file matters only to the packages that no other one holds.
    unreadable: Vec<String>,
}

impl LockFiles {
    pub(crate) fn under(root: &Path, parsed: &mut Cache<Arc<Packages>>) -> Self {
        let mut lock_files = Self::default();
        lock_files.visit(root, 0, parsed);
        lock_files
    }

    /// Every locked version of `package`. If no package has that exact name, other spellings count:
    /// Cargo and Python treat `-` and `_` alike, and Python also ignores case and dots.
    pub(crate) fn versions(&self, package: &str) -> Result<&BTreeSet<String>> {
        let fold = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
        let respelled = || self.versions.iter().find(|(name, _)| fold(name) == fold(package));
        self.versions.get(package).or_else(|| Some(respelled()?.1)).ok_or_else(|| {
            Error::new(format!(
                "No Cargo, npm, pnpm or uv lock file of this project holds the package \
                 {package:?}. Check its name, or leave it out.{}",
                self.unreadable.concat()
            ))
        })
    }

    /// The anchor for `name` or `name@version`.
    pub(crate) fn anchor(&self, request: &str) -> Result<Anchor> {
        let (package, wanted) = split_version(request).unzip();
        let package = package.unwrap_or(request);
        let locked = self.versions(package)?;
        let mut matching = locked.iter().filter(|it| wanted.is_none_or(|wanted| wanted == *it));
        if let (Some(version), None) = (matching.next(), matching.next()) {
            return Ok(Anchor::Package {
                package: package.to_owned(),
                version: Some(version.clone()),
            });
        }
        let choices: Vec<_> = locked.iter().map(|version| format!("{package}@{version}")).collect();
        Err(Error::new(format!(
            "The package {request:?} does not name one locked version. Use {}.",
            choices.join(" or ")
        )))
    }

    fn visit(&mut self, folder: &Path, depth: usize, parsed: &mut Cache<Arc<Packages>>) {
        let children = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for child in self.or_record_error(folder, children) {
            let (name, path) = (child.file_name(), child.path());
            let name = name.to_string_lossy();
            if let Some((_, parse)) = FORMATS.iter().find(|(known, _)| *known == name) {
                let packages = parsed.get(&path, || {
                    parse(&encoding::decode(&disk::read(&path, MAX_FILE_BYTES)?)).map(Arc::new)
                });
                for (package, version) in self.or_record_error(&path, packages).iter().cloned() {
                    self.versions.entry(package).or_default().insert(version);
                }
                self.paths.push(path);
            } else if depth < MAX_DEPTH
                && child.file_type().is_ok_and(|kind| kind.is_dir())
                && !name.starts_with('.')
                && !SKIPPED_FOLDERS.contains(&&*name)
                && !path.join(".git").exists()
            {
                self.visit(&path, depth + 1, parsed);
            }
        }
    }

    fn or_record_error<T: Default>(&mut self, path: &Path, found: io::Result<T>) -> T {
        found.unwrap_or_else(|cause| {
            self.unreadable.push(format!("\n{} could not be read: {cause}", path.display()));
            T::default()
        })
    }
}

/// Splits `name@version`, where the name may start with the `@` of a scope.
fn split_version(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.match_indices('@').find(|&(at, _)| at > 0)?;
    Some((&text[..at], &text[at + 1..]))
}

fn cargo_or_uv(text: &str) -> io::Result<Packages> {
    #[derive(Deserialize)]
    struct Lock {
        #[serde(default)]
        package: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        version: Option<String>,
    }
    let lock: Lock = toml::from_str(text).map_err(io::Error::other)?;
    Ok(lock.package.into_iter().filter_map(|it| Some((it.name, it.version?))).collect())
}

fn npm(text: &str) -> io::Result<Packages> {
    #[derive(Deserialize)]
    struct Lock {
        /// Since lock file version 2, by path.
        #[serde(default)]
        packages: BTreeMap<String, Package>,
        /// In version 1, by name.
        #[serde(default)]
        dependencies: BTreeMap<String, Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        version: Option<String>,
    }
    let lock: Lock = serde_json::from_str(text)?;
    if lock.packages.is_empty() {
        let hoisted = lock.dependencies.into_iter();
        return Ok(hoisted.filter_map(|(name, it)| Some((name, it.version?))).collect());
    }
    let installed = |(path, package): (String, Package)| {
        Some((path.rsplit_once("node_modules/")?.1.to_owned(), package.version?))
    };
    Ok(lock.packages.into_iter().filter_map(installed).collect())
}

fn pnpm(text: &str) -> io::Result<Packages> {
    let mut keys = Vec::new();
    for document in yaml::read_documents(text).map_err(io::Error::other)? {
        if let Value::Map(fields) = document.value
            && let Some(field) = fields.0.into_iter().find(|field| field.key == "packages")
            && let Value::Map(packages) = field.node.value
        {
            keys.extend(packages.0.into_iter().map(|package| package.key));
        }
    }
    let mut packages = Vec::new();
    for key in keys {
        // Version 9 has `name@1.0.0`, version 6 `/name@1.0.0(peer@2)`, version 5 `/name/1.0.0_peer@2`.
        let key = key.trim_start_matches('/').split('(').next().unwrap_or_default();
        let scope = if key.starts_with('@') { key.find('/').map_or(0, |at| at + 1) } else { 0 };
        if let Some(at) = key[scope..].find(['@', '/']).map(|at| scope + at) {
            let version = key[at + 1..].split('_').next().unwrap_or_default();
            packages.push((key[..at].to_owned(), version.to_owned()));
        }
    }
    Ok(packages)
}
