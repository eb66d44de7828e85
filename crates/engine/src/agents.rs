//! Which agents there are, and the program that each name stands for.

use std::{path::Path, process::Command};

use acp::{Program, find_program};
use model::{AgentChoice, Agents, Error, Result};

use crate::{services::Services, settings::Settings};

pub(crate) const TOUR: &str = "Scripted tour";

struct Preset {
    name: &'static str,
    /// What a global npm install puts on the PATH.
    command: &'static str,
    args: &'static [&'static str],
    /// Pinned, because on an older Node npm silently picks an old release.
    package: &'static str,
    oldest_node: u32,
}

const PRESETS: &[Preset] = &[
    Preset {
        name: "Claude",
        command: "claude-agent-acp",
        args: &[],
        package: "@agentclientprotocol/claude-agent-acp@0.101.0",
        oldest_node: 22,
    },
    Preset {
        name: "Codex",
        command: "codex-acp",
        args: &[],
        package: "@agentclientprotocol/codex-acp@2.13.0",
        oldest_node: 20,
    },
    Preset {
        name: "Gemini",
        command: "gemini",
        args: &["--acp"],
        package: "@google/gemini-cli@0.72.0",
        oldest_node: 20,
    },
];

pub(crate) fn list(services: &Services) -> Agents {
    let path = services.home.settings();
    let (custom, settings_problem) = match Settings::read(&path) {
        Ok(settings) => (settings.agent_servers, None),
        Err(error) => (Default::default(), Some(error.message)),
    };
    let agents = PRESETS
        .iter()
        .filter(|preset| !custom.keys().any(|name| name.eq_ignore_ascii_case(preset.name)))
        .map(|preset| AgentChoice { name: preset.name.into(), installed: preset.is_installed(), note: preset.note() })
        .chain(custom.keys().map(|name| AgentChoice { name: name.clone(), installed: true, note: None }))
        .collect();
    Agents { agents, settings_path: path.display().to_string(), settings_problem }
}

/// The agent of the latest session that is still listed, else the first preset.
pub(crate) fn usual(services: &Services) -> Result<String> {
    let listed = list(services).agents;
    let sessions = services.store.read(|db| db.sessions(0))?;
    let latest =
        sessions.into_iter().find(|session| listed.iter().any(|agent| agent.name == session.agent));
    latest.map_or_else(|| listed_name(services, PRESETS[0].name), |session| Ok(session.agent))
}

/// The agent's name as it is listed, for a name in any letter case.
pub(crate) fn listed_name(services: &Services, name: &str) -> Result<String> {
    let Agents { agents, settings_path, settings_problem } = list(services);
    let names: Vec<String> = agents.into_iter().map(|agent| agent.name).collect();
    let exact = names.iter().find(|listed| *listed == name);
    exact.or_else(|| names.iter().find(|listed| listed.eq_ignore_ascii_case(name))).cloned().ok_or_else(|| {
        Error::new(settings_problem.unwrap_or_else(|| {
            format!("There is no agent named \"{name}\". Pick one of {}, or add it to {settings_path}.", names.join(", "))
        }))
    })
}

pub(crate) fn program(services: &Services, name: &str, dir: &Path) -> Result<Program> {
    let program =
        |command, args, env| Program { name: name.into(), command, args, env, dir: dir.into() };
    if name == TOUR {
        let frond = services.program("frond").display().to_string();
        return Ok(program(frond, vec!["scripted-agent".into()], vec![]));
    }
    let name = listed_name(services, name)?;
    // Unreadable settings may redefine a preset, so they stop presets too.
    if let Some(custom) = Settings::read(&services.home.settings())?.agent_servers.remove(&name) {
        return Ok(program(custom.command.clone(), custom.args(), custom.env()));
    }
    let preset = PRESETS.iter().find(|preset| preset.name == name);
    let (command, args) = preset
        .ok_or_else(|| Error::new(format!("{name} is no longer in your settings.")))?
        .command_line()?;
    Ok(program(command.into(), args.into_iter().map(Into::into).collect(), vec![]))
}

impl Preset {
    fn is_installed(&self) -> bool {
        find_program(self.command, None).is_ok()
    }

    fn note(&self) -> Option<String> {
        let Self { name, oldest_node, .. } = self;
        (!self.is_installed()).then(|| {
            format!("{name} is not installed. The first message fetches it with npx, which needs Node {oldest_node} or newer and can take a few minutes.")
        })
    }

    fn command_line(&self) -> Result<(&'static str, Vec<&'static str>)> {
        if self.is_installed() {
            return Ok((self.command, self.args.to_vec()));
        }
        let Self { name, command, package, oldest_node, .. } = self;
        let found = match node_version() {
            Some(version) if version >= *oldest_node => {
                return Ok(("npx", [&["--yes", package], self.args].concat()));
            }
            Some(version) => format!("Node {version}"),
            None => "no Node".into(),
        };
        Err(Error::new(format!(
            "{name} is not installed: there is no `{command}` on the PATH. Fetching it needs Node {oldest_node} or newer, and Frond found {found}. Install a current Node, then start Frond again."
        )))
    }
}

fn node_version() -> Option<u32> {
    let output = Command::new("node").arg("--version").output().ok()?;
    String::from_utf8(output.stdout).ok()?.strip_prefix('v')?.split('.').next()?.parse().ok()
}

/// A command line of the user's, run by the system's shell.
pub(crate) fn shell_program(_: &Services, command: String, dir: &Path) -> Program {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    Program {
        name: "the set-up command".into(),
        command: shell.into(),
        args: vec![flag.into(), command],
        env: Vec::new(),
        dir: dir.into(),
    }
}
