//! The agents that Frond knows by name, and where each is installed.

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use acp::Program;
use model::{Error, ErrorCode, PresetStatus, Result};
use serde_json::Value;

use super::{Environment, install};
use crate::services::Services;

pub(super) struct Preset {
    pub name: &'static str,
    /// Its id in the ACP registry, which Zed's settings use.
    registry_id: &'static str,
    /// What a global npm install puts on the PATH.
    pub command: &'static str,
    args: &'static [&'static str],
    env: &'static [(&'static str, &'static str)],
    pub package: &'static str,
    /// Pinned, because on an older Node npm silently picks an old release.
    pub version: &'static str,
    /// `None` for a native program, which comes in a package for each platform.
    oldest_node: Option<u32>,
}

pub(super) const PRESETS: &[Preset] = &[
    Preset {
        name: "Claude",
        registry_id: "claude-acp",
        command: "claude-agent-acp",
        args: &[],
        env: &[],
        package: "@agentclientprotocol/claude-agent-acp",
        version: "0.101.0",
        oldest_node: Some(22),
    },
    Preset {
        name: "Codex",
        registry_id: "codex-acp",
        command: "codex-acp",
        args: &[],
        env: &[],
        package: "@agentclientprotocol/codex-acp",
        version: "2.13.0",
        oldest_node: Some(20),
    },
    Preset {
        name: "Gemini",
        registry_id: "gemini",
        command: "gemini",
        args: &["--acp"],
        env: &[],
        package: "@google/gemini-cli",
        version: "0.72.0",
        oldest_node: Some(20),
    },
    Preset {
        name: "OpenCode",
        registry_id: "opencode",
        command: "opencode",
        args: &["acp"],
        env: &[],
        package: "opencode-ai",
        version: "1.19.5",
        oldest_node: None,
    },
    Preset {
        name: "Qwen",
        registry_id: "qwen-code",
        command: "qwen",
        args: &["--acp"],
        // Otherwise its first prompt does not wait for Frond's MCP servers.
        env: &[("QWEN_CODE_LEGACY_MCP_BLOCKING", "1")],
        package: "@qwen-code/qwen-code",
        version: "0.24.4",
        oldest_node: Some(22),
    },
];

pub(super) enum Location {
    OnPath(PathBuf),
    /// Frond installed it.
    Managed {
        entry: PathBuf,
        version: String,
    },
}

impl Preset {
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        let preset = PRESETS.iter().find(|preset| {
            [preset.name, preset.registry_id].iter().any(|it| it.eq_ignore_ascii_case(name))
        });
        preset.ok_or_else(|| Error::new(format!("{name} is not an agent that Frond can install.")))
    }

    pub(super) fn locate(&self, services: &Services) -> Option<Location> {
        if let Ok(program) = services.environment.find(self.command) {
            return Some(Location::OnPath(program));
        }
        let (entry, version) = self.contents(&install::current(services, self)?)?;
        Some(Location::Managed { entry, version })
    }

    /// The file to run and its version, in a folder that npm has installed the package into.
    pub(super) fn contents(&self, folder: &Path) -> Option<(PathBuf, String)> {
        let modules = folder.join("node_modules");
        let package = modules.join(self.package);
        let manifest = self.manifest(&package)?;
        let entry = if self.oldest_node.is_some() {
            // Not through `.bin`, which on Windows holds shims.
            package.join(manifest["bin"][self.command].as_str().or(manifest["bin"].as_str())?)
        } else {
            self.native_program(&modules)?
        };
        entry.is_file().then_some((entry, manifest["version"].as_str()?.into()))
    }

    /// The package's own launcher is put in place by a script, and scripts are not run.
    fn native_program(&self, modules: &Path) -> Option<PathBuf> {
        let os = if OS == "macos" { "darwin" } else { OS };
        let arch = if ARCH == "aarch64" { "arm64" } else { "x64" };
        let name = self.command;
        // The baseline build also runs on processors without AVX2.
        ["-baseline", ""]
            .map(|build| modules.join(format!("{name}-{os}-{arch}{build}/bin/{name}{EXE_SUFFIX}")))
            .into_iter()
            .find(|program| program.is_file())
    }

    fn manifest(&self, package: &Path) -> Option<Value> {
        let text = fs::read(package.join("package.json")).ok()?;
        serde_json::from_slice(&text).ok().filter(|it: &Value| it["name"] == self.package)
    }

    pub(super) fn status(&self, services: &Services) -> PresetStatus {
        let (found_at, version) = match self.locate(services) {
            Some(Location::OnPath(program)) => {
                let real = program.canonicalize().unwrap_or_default();
                let manifest = real.ancestors().find_map(|folder| self.manifest(folder));
                let version = manifest.and_then(|it| it["version"].as_str().map(Into::into));
                (Some(program.display().to_string()), version)
            }
            Some(Location::Managed { version, .. }) => (None, Some(version)),
            None => (None, None),
        };
        PresetStatus { name: self.name.into(), found_at, version, pinned: self.version.into() }
    }

    pub(super) fn program(&self, services: &Services, dir: &Path) -> Result<Program> {
        let Self { name, command, .. } = self;
        let mut words = match self.locate(services) {
            Some(Location::OnPath(program)) => vec![program.display().to_string()],
            Some(Location::Managed { entry, .. }) => {
                self.check_node(&services.environment)?;
                let node = self.oldest_node.map(|_| "node".to_owned());
                node.into_iter().chain([entry.display().to_string()]).collect()
            }
            None => {
                let message = format!(
                    "{name} is not installed: {command} is not on the PATH. Frond can install it for you."
                );
                return Err(Error::coded(ErrorCode::NotInstalled, message));
            }
        };
        words.extend(self.args.iter().map(ToString::to_string));
        let mut program = services.environment.program(name, words.remove(0), words, dir);
        program.env.extend(self.env.iter().map(|&(name, value)| (name.into(), value.into())));
        Ok(program)
    }

    /// What to know before installing it.
    pub(super) fn offer(&self) -> String {
        let node = self.oldest_node.map(|oldest| format!(" and Node {oldest} or newer"));
        let node = node.unwrap_or_default();
        format!("{} is not installed yet. Frond can install it, given npm{node}.", self.name)
    }

    pub(super) fn check_node(&self, environment: &Environment) -> Result<()> {
        let Some(oldest) = self.oldest_node else { return Ok(()) };
        let needs = format!("{} needs Node {oldest} or newer", self.name);
        let node = environment.find("node").map_err(|_| {
            let path = environment.variable("PATH").unwrap_or_default();
            Error::new(format!("{needs}, and Frond found none. Install a current Node from nodejs.org, then start Frond again. Folders searched: {path}."))
        })?;
        let output = Command::new(&node).arg("--version").envs(environment.added()).output();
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
