//! Where a preset's npm package is installed, and how to run it from there.

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
};

use acp::Program;
use model::{Error, ErrorCode, PresetStatus, Result};
use serde_json::Value;

use crate::{environment, home::Home, presets::Preset};

enum Location {
    OnPath(PathBuf),
    /// Frond installed it.
    Managed {
        entry: PathBuf,
        version: String,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Package<'a> {
    pub home: &'a Home,
    pub preset: &'static Preset,
}

impl Package<'_> {
    /// The folder among Frond's data that holds the versions which it has installed.
    pub(super) fn folder(&self) -> Result<PathBuf> {
        Ok(self.home.folder("agents")?.join(self.preset.command))
    }

    /// The folder of the version in use.
    pub(super) fn current(&self) -> Option<PathBuf> {
        let folder = self.folder().ok()?;
        Some(folder.join(fs::read_to_string(folder.join("current")).ok()?.trim()))
    }

    pub(crate) fn is_installed(&self) -> bool {
        self.locate().is_some()
    }

    fn locate(&self) -> Option<Location> {
        if let Ok(program) = environment::find(self.preset.command) {
            return Some(Location::OnPath(program));
        }
        let (entry, version) = self.contents(&self.current()?)?;
        Some(Location::Managed { entry, version })
    }

    /// The file to run and its version, in a folder that npm has installed the package into.
    pub(super) fn contents(&self, folder: &Path) -> Option<(PathBuf, String)> {
        let modules = folder.join("node_modules");
        let package = modules.join(self.preset.package);
        let manifest = self.manifest(&package)?;
        let entry = if self.preset.oldest_node.is_some() {
            // `.bin` is not used, because on Windows it holds shims.
            package
                .join(manifest["bin"][self.preset.command].as_str().or(manifest["bin"].as_str())?)
        } else {
            self.native_program(&modules)?
        };
        entry.is_file().then_some((entry, manifest["version"].as_str()?.into()))
    }

    /// Finds the platform's binary directly, because the package's launcher is made by an install
    /// script, and Frond runs none.
    fn native_program(&self, modules: &Path) -> Option<PathBuf> {
        let os = if OS == "macos" { "darwin" } else { OS };
        let arch = if ARCH == "aarch64" { "arm64" } else { "x64" };
        let name = self.preset.command;
        // The baseline build also runs on processors without AVX2.
        ["-baseline", ""]
            .map(|build| modules.join(format!("{name}-{os}-{arch}{build}/bin/{name}{EXE_SUFFIX}")))
            .into_iter()
            .find(|program| program.is_file())
    }

    fn manifest(&self, package: &Path) -> Option<Value> {
        let text = fs::read(package.join("package.json")).ok()?;
        serde_json::from_slice(&text).ok().filter(|it: &Value| it["name"] == self.preset.package)
    }

    pub(crate) fn status(&self) -> PresetStatus {
        let (found_at, version) = match self.locate() {
            Some(Location::OnPath(program)) => {
                let real = program.canonicalize().unwrap_or_default();
                let manifest = real.ancestors().find_map(|folder| self.manifest(folder));
                let version = manifest.and_then(|it| it["version"].as_str().map(Into::into));
                (Some(program.display().to_string()), version)
            }
            Some(Location::Managed { version, .. }) => (None, Some(version)),
            None => (None, None),
        };
        PresetStatus {
            name: self.preset.name.into(),
            found_at,
            version,
            pinned: self.preset.version.into(),
        }
    }

    pub(crate) fn program(&self, dir: &Path) -> Result<Program> {
        let Preset { name, command, .. } = self.preset;
        let mut words = match self.locate() {
            Some(Location::OnPath(program)) => vec![program.display().to_string()],
            Some(Location::Managed { entry, .. }) => {
                self.check_node()?;
                let node = self.preset.oldest_node.map(|_| "node".to_owned());
                node.into_iter().chain([entry.display().to_string()]).collect()
            }
            None => {
                let message = format!(
                    "{name} is not installed: {command} is not on the PATH. Frond can install it for you."
                );
                return Err(Error::coded(ErrorCode::NotInstalled, message));
            }
        };
        words.extend(self.preset.args.iter().map(ToString::to_string));
        let mut program = environment::program(name, words.remove(0), words, dir);
        program
            .env
            .extend(self.preset.env.iter().map(|&(name, value)| (name.into(), value.into())));
        Ok(program)
    }

    /// What the user should know before installing it.
    pub(super) fn install_note(&self) -> String {
        let node = self.preset.oldest_node.map(|oldest| format!(" and Node {oldest} or newer"));
        let node = node.unwrap_or_default();
        format!("{} is not installed yet. Frond can install it, given npm{node}.", self.preset.name)
    }

    pub(crate) fn check_node(&self) -> Result<()> {
        let Some(oldest) = self.preset.oldest_node else { return Ok(()) };
        let needs = format!("{} needs Node {oldest} or newer", self.preset.name);
        let node = environment::find("node").map_err(|error| {
            let path = environment::variable("PATH").unwrap_or_default();
            Error::new(format!("{needs}, and Frond found none. Install a current Node from nodejs.org, then start Frond again. Folders searched: {path}.")).caused_by(error)
        })?;
        let output =
            model::background_command(&node).arg("--version").envs(environment::added()).output();
        let printed = output.map(|output| output.stdout).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);
        let version = printed.trim().trim_start_matches('v');
        let found = match version.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
            Some(major) if major >= oldest => return Ok(()),
            Some(_) => format!("is Node {version}"),
            None => "does not tell its version".into(),
        };
        Err(Error::new(format!(
            "{needs}, and {} {found}. Install a current Node from nodejs.org, then start Frond again.",
            node.display()
        )))
    }
}
