use model::{AgentCommand, Reply, Result, Section};

use crate::{
    agents::{install, registry, sign_in, sign_in_methods, trust},
    engine::Engine,
    presets::Preset,
    settings,
};

pub(super) fn handle(engine: &Engine, command: AgentCommand) -> Result<Reply> {
    use AgentCommand::*;
    let Engine { cx, agents, installs, sign_ins, runtime, .. } = engine;
    let path = cx.home.settings();
    match command {
        ListAgents => return Ok(Reply::ListAgents(agents.list())),
        ReadSettings => return Ok(Reply::ReadSettings(agents.settings_view(&cx.store)?)),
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
                registry::remove_unused(&cx.home)?;
            }
        }
        SetEditor { command } => settings::set_editor(&path, &command)?,
        SetTrust { root, trusted } => trust::set(&cx.store, &root, trusted)?,
        InstallAgent { agent, latest } => {
            let package = agents.package(Preset::named(&agent)?);
            runtime.block_on(install(installs, package, latest, drop))?;
        }
        ListRegistry => return runtime.block_on(registry::list(&cx.home)).map(Reply::ListRegistry),
        InstallFromRegistry { id, version } => {
            runtime.block_on(registry::install(&cx.home, installs, &id, &version))?
        }
        AddAccount { agent, name } => agents.add_account(Preset::named(&agent)?, &name)?,
        InstallProgress { agent } => {
            return Ok(Reply::InstallProgress(installs.progress(key(&agent))));
        }
        CancelInstall { agent } => installs.cancel(key(&agent)),
        SignInMethods { agent } => {
            return sign_in_methods(sign_ins, agents, runtime, &agent).map(Reply::SignInMethods);
        }
        SignIn { agent, method, key } => {
            sign_in(sign_ins, agents, runtime, &agent, &method, key.map(|key| key.0))?;
        }
        TerminalOutput { agent } => return Ok(Reply::TerminalOutput(sign_ins.output(&agent))),
        TerminalInput { agent, text } => sign_ins.input(&agent, &text.0)?,
        CancelSignIn { agent } => sign_ins.cancel(&agent),
    }
    Ok(Reply::Done)
}

fn key(agent: &str) -> &str {
    Preset::named(agent).map_or(agent, |preset| preset.name)
}
