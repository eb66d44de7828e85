//! Which agents there are, and the program that each name stands for.

pub(crate) mod claude;
mod findings;
pub(crate) mod gemini;
mod identity;
mod install;
mod preset;
mod sign_in;
mod terminal;
pub(crate) mod trust;

use std::path::Path;

use acp::{Program, UserServer};
use model::{
    AgentChoice, AgentCommand, Agents, Error, Notice, NoticeLevel, Reply, Result, Section,
    SettingsView,
};

pub(crate) use crate::environment::Environment;
use crate::{
    Engine,
    services::Services,
    settings::{self, Launcher, Settings},
};
pub(crate) use findings::findings;
pub(crate) use identity::{preset_behind, preset_called};
pub(crate) use install::Installs;
use preset::{PRESETS, Preset};
pub(crate) use sign_in::SignIns;

pub(crate) const TOUR: &str = "Scripted tour";

impl Engine {
    pub(crate) fn on_agents(&self, command: AgentCommand) -> Result<Reply> {
        use AgentCommand::*;
        let (services, runtime) = (&*self.services, &self.runtime);
        let (installs, sign_ins) = (&services.installs, &services.sign_ins);
        let path = services.home.settings();
        match command {
            ListAgents => return Ok(Reply::ListAgents(list(services))),
            ReadSettings => return Ok(Reply::ReadSettings(view(services)?)),
            SaveEntry { section, previous, entry } => {
                settings::save_entry(&path, section, previous.as_deref(), &entry)?;
                if let Some(agent) = previous.filter(|_| section == Section::Agents) {
                    sign_ins.forget_key(&agent);
                }
            }
            RemoveEntry { section, name } => {
                settings::remove_entry(&path, section, &name)?;
                if section == Section::Agents {
                    sign_ins.forget_key(&name);
                }
            }
            SetEditor { command } => settings::set_editor(&path, &command)?,
            SetTrust { root, trusted } => trust::set(&services.store, &root, trusted)?,
            InstallAgent { agent, latest } => {
                runtime.block_on(install::install(
                    services,
                    Preset::named(&agent)?,
                    latest,
                    drop,
                ))?;
            }
            InstallProgress { agent } => {
                return Ok(Reply::InstallProgress(installs.progress(Preset::named(&agent)?)));
            }
            CancelInstall { agent } => installs.cancel(Preset::named(&agent)?),
            SignInMethods { agent } => {
                return sign_in::methods(services, runtime, &agent).map(Reply::SignInMethods);
            }
            SignIn { agent, method, key } => {
                sign_in::sign_in(services, runtime, &agent, &method, key.map(|key| key.0))?;
            }
            TerminalOutput { agent } => return Ok(Reply::TerminalOutput(sign_ins.output(&agent))),
            TerminalInput { agent, text } => sign_ins.input(&agent, &text.0)?,
            CancelSignIn { agent } => sign_ins.cancel(&agent),
        }
        Ok(Reply::Done)
    }

    /// Installs `agent` if it is a preset that is missing.
    pub(crate) fn ensure_installed(&self, agent: &str, report: impl FnMut(String)) -> Result<()> {
        let services = &self.services;
        if !list(services).agents.iter().any(|listed| listed.name == agent && !listed.installed) {
            return Ok(());
        }
        // Unreadable settings may redefine the preset, and then the download would be wasted.
        Settings::read(&services.home.settings())?;
        self.runtime.block_on(install::install(services, Preset::named(agent)?, false, report))
    }
}

/// The settings, or else none and the reason.
fn readable_settings(services: &Services) -> (Settings, Option<String>) {
    match Settings::read(&services.home.settings()) {
        Ok(settings) => (settings, None),
        Err(error) => (Settings::default(), Some(error.message)),
    }
}

/// The presets that no custom agent takes the place of.
fn presets(settings: &Settings) -> impl Iterator<Item = &'static Preset> {
    PRESETS.iter().filter(|preset| {
        !settings.usable_agents().any(|name| name.eq_ignore_ascii_case(preset.name))
    })
}

pub(crate) fn list(services: &Services) -> Agents {
    let (settings, settings_problem) = readable_settings(services);
    let presets = presets(&settings).map(|preset| {
        let installed = preset.locate(services).is_some();
        let note = (!installed).then(|| preset.offer());
        AgentChoice { name: preset.name.into(), installed, note }
    });
    let custom = |name: &String| AgentChoice { name: name.clone(), installed: true, note: None };
    Agents {
        agents: presets.chain(settings.usable_agents().map(custom)).collect(),
        settings_path: services.home.settings().display().to_string(),
        settings_problem,
    }
}

fn view(services: &Services) -> Result<SettingsView> {
    let (settings, problem) = readable_settings(services);
    Ok(SettingsView {
        path: services.home.settings().display().to_string(),
        problem,
        environment_problem: services.environment.problem(),
        presets: presets(&settings).map(|preset| preset.status(services)).collect(),
        agents: settings.listed(Section::Agents),
        servers: settings.listed(Section::Servers),
        editor: settings.editor.unwrap_or_default(),
        trust: trust::list(&services.store)?,
    })
}

/// The agent of the latest session that is still listed, else the first preset that is installed,
/// else the first preset.
pub(crate) fn usual(services: &Services) -> Result<String> {
    let listed = list(services).agents;
    let sessions = services.store.read(|db| db.sessions(0))?;
    let latest =
        sessions.iter().find_map(|session| listed.iter().find(|agent| agent.name == session.agent));
    let installed =
        || listed.iter().find(|agent| agent.installed && Preset::named(&agent.name).is_ok());
    match latest.or_else(installed) {
        Some(agent) => Ok(agent.name.clone()),
        None => listed_name(services, PRESETS[0].name),
    }
}

/// The agent's name as it is listed, for a name in any letter case.
pub(crate) fn listed_name(services: &Services, name: &str) -> Result<String> {
    let Agents { agents, settings_path, .. } = list(services);
    let names: Vec<String> = agents.into_iter().map(|agent| agent.name).collect();
    let exact = names.iter().find(|listed| *listed == name);
    let named = |name: &str| names.iter().find(|it| it.eq_ignore_ascii_case(name));
    if let Some(name) = exact.or_else(|| named(name)).or_else(|| named(preset_called(name)?)) {
        return Ok(name.clone());
    }
    let entries = Settings::read(&services.home.settings())?.agents;
    let broken = entries.into_iter().find(|(listed, _)| listed.eq_ignore_ascii_case(name));
    Err(broken.and_then(|(_, entry)| entry.err()).unwrap_or_else(|| {
        Error::new(format!(
            "There is no agent named \"{name}\". Pick one of {}, or add it to {settings_path}.",
            names.join(", ")
        ))
    }))
}

pub(crate) fn program(services: &Services, name: &str, dir: &Path) -> Result<Program> {
    let environment = &services.environment;
    if name == TOUR {
        let frond = services.program("frond").display().to_string();
        return Ok(environment.program(name, frond, vec!["scripted-agent".into()], dir));
    }
    let name = listed_name(services, name)?;
    // Unreadable settings may redefine a preset, so they stop presets too.
    let mut settings = Settings::read(&services.home.settings())?;
    let (mut program, values) = if let Some(Ok(custom)) = settings.agents.remove(&name) {
        let Launcher { target, args, values, .. } = custom.expanded(&name, environment)?;
        (environment.program(&name, target, args, dir), values)
    } else {
        let mut program = Preset::named(&name)?.program(services, dir)?;
        let Some(added) = settings.preset_additions.remove(&*name) else { return Ok(program) };
        let Launcher { args, values, .. } = added.expanded(&name, environment)?;
        program.args.extend(args);
        (program, values)
    };
    program.env.extend(values);
    Ok(program)
}

/// The user's own MCP servers, and a notice for each one that has to be left out.
pub(crate) fn user_servers(services: &Services) -> Result<(Vec<UserServer>, Vec<Notice>)> {
    let (mut servers, mut notices) = (Vec::new(), Vec::new());
    for (name, entry) in Settings::read(&services.home.settings())?.servers {
        if entry.as_ref().is_ok_and(|launcher| !launcher.enabled) {
            continue;
        }
        match entry.and_then(|launcher| user_server(services, name.clone(), launcher)) {
            Ok(server) => servers.push(server),
            Err(error) => notices.push(Notice::new(
                NoticeLevel::Warning,
                format!("The MCP server {name} was left out. {error}"),
            )),
        }
    }
    Ok((servers, notices))
}

fn user_server(services: &Services, name: String, launcher: Launcher) -> Result<UserServer> {
    let environment = &services.environment;
    let Launcher { remote, target, args, values, .. } = launcher.expanded(&name, environment)?;
    Ok(if remote {
        UserServer::Http { name, url: target, headers: values }
    } else {
        UserServer::Stdio { name, command: environment.find(&target)?, args, env: values }
    })
}

/// A command line of the user's, run by the system's shell.
pub(crate) fn shell_program(services: &Services, command: String, dir: &Path) -> Program {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let args = vec![flag.into(), command];
    services.environment.program("the set-up command", shell.into(), args, dir)
}
