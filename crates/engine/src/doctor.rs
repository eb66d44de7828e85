//! What works on this machine, and how to mend the rest.

use std::{env, path::PathBuf};

use acp::UserServer;
use model::{Context, Error, Result, Section};

use crate::{
    agents::{AgentCatalog, Package, servers},
    engine::Engine,
    environment::{self, GIT},
    home::Home,
    terminal::TerminalHooks,
};

pub struct Finding {
    pub subject: String,
    pub health: Health,
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Works,
    /// Frond runs without it.
    Absent,
    Broken,
}

impl Finding {
    fn of(subject: &str, outcome: Result<String>, otherwise: Health) -> Self {
        let (health, detail) = outcome
            .map_or_else(|error| (otherwise, error.message), |detail| (Health::Works, detail));
        Self { subject: subject.into(), health, detail }
    }
}

/// It starts no agent, so it cannot tell whether one is signed in.
pub fn examine(home: Home, programs: PathBuf) -> Vec<Finding> {
    let data =
        home.folder("").map(|data| data.components().collect::<PathBuf>().display().to_string());
    let engine = match Engine::open(home, programs) {
        Ok(engine) => engine,
        Err(error) => return vec![Finding::of("Data", Err(error), Health::Broken)],
    };
    let jfyi = program(&engine.agents, "jfyi", "some agents reach Frond's tools through it");
    let window = program(&engine.agents, "frond-window", "only the commands work without it");
    let mut findings = vec![
        Finding::of("Data", data, Health::Broken),
        Finding::of("jfyi", jfyi, Health::Broken),
        Finding::of("Window", window, Health::Absent),
        Finding::of("Git", git_version(), Health::Absent),
        Finding::of("Sandbox", sandbox(&engine), Health::Absent),
        Finding::of("Terminal", terminal_hooks(&engine.agents), Health::Absent),
    ];
    findings.extend(of_agents(&engine.agents));
    findings
}

fn program(agents: &AgentCatalog, name: &str, need: &str) -> Result<String> {
    let path = agents.own_program(name);
    if !path.is_file() {
        let path = path.display();
        return Err(Error::new(format!(
            "There is no {path}. Keep `{name}` beside `frond`: {need}."
        )));
    }
    Ok(path.display().to_string())
}

fn git_version() -> Result<String> {
    GIT.run(&env::temp_dir(), &["--version"]).map_err(|error| {
        Error::new(format!(
            "{error}. Install Git for worktrees, and to have clones share their rules."
        ))
        .caused_by(error)
    })
}

fn sandbox(engine: &Engine) -> Result<String> {
    let problem = engine.profile.sandbox_problem();
    problem.map_or(Ok("Agents' scripts run in one.".into()), |problem| Err(Error::new(problem)))
}

fn terminal_hooks(agents: &AgentCatalog) -> Result<String> {
    let hooks = TerminalHooks::new(&agents.home, &agents.own_program("frond"), &[])?.list();
    if let Some(problem) = hooks.iter().find_map(|hook| hook.problem.as_ref()) {
        return Err(Error::new(problem));
    }
    let names = |is_current: bool| {
        let hooks = hooks.iter().filter(|hook| hook.preview.is_none() == is_current);
        hooks.map(|hook| hook.agent.as_str()).collect::<Vec<_>>().join(", ")
    };
    match (names(true).as_str(), names(false).as_str()) {
        ("", _) => Err(Error::new(
            "Your rules do not hold for agents in a terminal. Run `frond hooks install`.",
        )),
        (current, "") => Ok(format!("Frond's hook is in the settings of {current}.")),
        (_, lacking) => Err(Error::new(format!(
            "The hook is missing or outdated for {lacking}. Run `frond hooks install`."
        ))),
    }
}

fn of_agents(agents: &AgentCatalog) -> Vec<Finding> {
    let (settings, problem) = agents.settings_or_problem();
    let path = agents.home.settings().display().to_string();
    let mut findings = vec![
        Finding::of("Settings", problem.map_or(Ok(path), |it| Err(Error::new(it))), Health::Broken),
        Finding::of("Node", node(), Health::Absent),
    ];
    let shell = environment::problem();
    findings
        .extend(shell.map(|it| Finding::of("Login shell", Err(Error::new(it)), Health::Absent)));
    findings.extend(agents.packages(&settings).map(|package| of_preset(agents, package)));
    for entry in settings.listed(Section::Agents) {
        let found =
            entry.problem.map_or_else(|| custom(agents, &entry.name), |it| Err(Error::new(it)));
        findings.push(Finding::of(&entry.name, found, Health::Broken));
    }
    for (name, server) in servers::enabled(settings) {
        let found = server.map(|it| match it {
            UserServer::Stdio { command, .. } => command.display().to_string(),
            // The address is not shown, because it may hold a key.
            UserServer::Http { .. } => "A remote server, which was not contacted.".into(),
        });
        findings.push(Finding::of(&format!("MCP {name}"), found, Health::Broken));
    }
    findings
}

fn node() -> Result<String> {
    let node = environment::find("node")?;
    let output =
        model::background_command(&node).arg("--version").output().context("Cannot run Node")?;
    Ok(format!("{} at {}", String::from_utf8_lossy(&output.stdout).trim(), node.display()))
}

fn of_preset(agents: &AgentCatalog, package: Package) -> Finding {
    let (preset, node) = (package.preset, package.check_node());
    if !package.is_installed() {
        let advice = node.err().map_or("Install it in Settings.".into(), |error| error.message);
        return Finding::of(
            preset.name,
            Err(Error::new(format!("Not installed. {advice}"))),
            Health::Absent,
        );
    }
    let status = package.status();
    let version = status.version.unwrap_or_else(|| "An unknown version".into());
    let place = status.found_at.map_or(", installed by Frond".into(), |path| format!(" at {path}"));
    // Unreadable settings have a line of their own.
    let startable = if agents.settings_or_problem().1.is_some() {
        package.program(&env::temp_dir())
    } else {
        agents.program(preset.name, &env::temp_dir())
    };
    Finding::of(preset.name, startable.map(|_| format!("{version}{place}")), Health::Broken)
}

fn custom(agents: &AgentCatalog, name: &str) -> Result<String> {
    let command = agents.program(name, &env::temp_dir())?.command;
    Ok(environment::find(&command)?.display().to_string())
}
