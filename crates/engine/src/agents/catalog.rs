//! Which agents there are, and the program that each name stands for.

use std::{
    env::consts::EXE_SUFFIX,
    path::{Path, PathBuf},
};

use acp::Program;
use model::{AgentChoice, Agents, Context, Entry, Error, Result, Section, SettingsView};
use store::Store;

use super::{package::Package, trust};
use crate::{
    environment,
    home::Home,
    presets::{PRESETS, Preset, TOUR},
    settings::{self, Endpoint, Settings},
};

/// It reads the settings anew for each call, so the user's edits apply at once.
#[derive(Clone)]
pub(crate) struct AgentCatalog {
    pub home: Home,
    /// The folder that holds `frond` and `jfyi`.
    pub programs: PathBuf,
}

impl AgentCatalog {
    pub(crate) fn own_program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }

    pub(crate) fn package(&self, preset: &'static Preset) -> Package<'_> {
        Package { home: &self.home, preset }
    }

    /// The presets that no custom agent takes the place of.
    pub(crate) fn packages(&self, settings: &Settings) -> impl Iterator<Item = Package<'_>> {
        let is_replaced = |preset: &Preset| {
            settings.usable_agents().any(|name| name.eq_ignore_ascii_case(preset.name))
        };
        PRESETS.iter().filter(move |it| !is_replaced(it)).map(|preset| self.package(preset))
    }

    /// The settings, or else empty ones and the reason.
    pub(crate) fn settings_or_problem(&self) -> (Settings, Option<String>) {
        match Settings::read(&self.home.settings()) {
            Ok(settings) => (settings, None),
            Err(error) => (Settings::default(), Some(error.message)),
        }
    }

    pub(crate) fn list(&self) -> Agents {
        let (settings, settings_problem) = self.settings_or_problem();
        let presets = self.packages(&settings).map(|package| {
            let installed = package.is_installed();
            let note = (!installed).then(|| package.install_note());
            AgentChoice { name: package.preset.name.into(), installed, note }
        });
        let custom =
            |name: &String| AgentChoice { name: name.clone(), installed: true, note: None };
        Agents {
            agents: presets.chain(settings.usable_agents().map(custom)).collect(),
            settings_path: self.home.settings().display().to_string(),
            settings_problem,
        }
    }

    pub(crate) fn settings_view(&self, store: &Store) -> Result<SettingsView> {
        let (settings, problem) = self.settings_or_problem();
        let presets = self.packages(&settings).map(|package| package.status()).collect();
        Ok(SettingsView {
            path: self.home.settings().display().to_string(),
            problem,
            environment_problem: environment::problem(),
            presets,
            agents: settings.listed(Section::Agents),
            servers: settings.listed(Section::Servers),
            editor: settings.editor.unwrap_or_default(),
            trust: trust::list(store)?,
        })
    }

    /// The package that has to be installed before the agent can start, if there is one.
    pub(crate) fn missing_package(&self, agent: &str) -> Result<Option<Package<'_>>> {
        if !self.list().agents.iter().any(|listed| listed.name == agent && !listed.installed) {
            return Ok(None);
        }
        // Unreadable settings may redefine the preset, and then the download would be wasted.
        Settings::read(&self.home.settings())?;
        Ok(Some(self.package(Preset::named(agent)?)))
    }

    /// The agent of the latest session that is still listed, else the first preset that is installed,
    /// else the first preset.
    pub(crate) fn default_agent(&self, store: &Store) -> Result<String> {
        let listed = self.list().agents;
        let sessions = store.read(|db| db.sessions(0))?;
        let latest = sessions
            .iter()
            .filter(|session| !session.imported)
            .find_map(|session| listed.iter().find(|agent| agent.name == session.agent));
        let installed =
            || listed.iter().find(|agent| agent.installed && Preset::named(&agent.name).is_ok());
        match latest.or_else(installed) {
            Some(agent) => Ok(agent.name.clone()),
            None => self.listed_name(PRESETS[0].name),
        }
    }

    /// The agent's name as it is listed, for a name in any letter case.
    pub(crate) fn listed_name(&self, name: &str) -> Result<String> {
        let Agents { agents, settings_path, .. } = self.list();
        let names: Vec<String> = agents.into_iter().map(|agent| agent.name).collect();
        let exact = names.iter().find(|listed| *listed == name);
        let named = |name: &str| names.iter().find(|it| it.eq_ignore_ascii_case(name));
        let by_registry_id = || named(Preset::named(name).ok()?.name);
        if let Some(name) = exact.or_else(|| named(name)).or_else(by_registry_id) {
            return Ok(name.clone());
        }
        let entries = Settings::read(&self.home.settings())?.agents;
        let broken = entries.into_iter().find(|(listed, _)| listed.eq_ignore_ascii_case(name));
        Err(broken.and_then(|(_, entry)| entry.err()).unwrap_or_else(|| {
            Error::new(format!(
                "There is no agent named \"{name}\". Pick one of {}, or add it to {settings_path}.",
                names.join(", ")
            ))
        }))
    }

    /// Lists a preset once more under `name`, with a folder of its own for its login and settings.
    pub(crate) fn add_account(&self, preset: &Preset, name: &str) -> Result<()> {
        if Preset::named(name.trim()).is_ok() {
            return Err(Error::new(format!("The name {name} is taken. Pick another.")));
        }
        let accounts = self.home.folder("agents/accounts")?;
        let folder =
            tempfile::Builder::new().prefix(&format!("{}-", preset.name)).tempdir_in(accounts);
        let folder = folder.context("Cannot make a folder for the account")?;
        let entry = Entry {
            name: name.into(),
            remote: false,
            target: preset.command.into(),
            args: preset.args.iter().map(ToString::to_string).collect(),
            values: vec![format!("{}={}", preset.account_variable, folder.path().display())],
        };
        settings::save_entry(&self.home.settings(), Section::Agents, None, &entry)?;
        let _in_use = folder.keep();
        Ok(())
    }

    pub(crate) fn program(&self, name: &str, dir: &Path) -> Result<Program> {
        if name == TOUR {
            let frond = self.own_program("frond").display().to_string();
            return Ok(environment::program(name, frond, vec!["scripted-agent".into()], dir));
        }
        let name = self.listed_name(name)?;
        // Unreadable settings may redefine a preset, so they stop presets too.
        let mut settings = Settings::read(&self.home.settings())?;
        let (mut program, values) = if let Some(Ok(custom)) = settings.agents.remove(&name) {
            let Endpoint { target, args, values, .. } = custom.expanded(&name)?;
            // A preset's program is found wherever Frond has installed it, as a second account needs.
            let preset = PRESETS.iter().find(|preset| preset.command == target);
            let program = match preset.filter(|preset| args.iter().eq(preset.args)) {
                Some(preset) => Program { name, ..self.package(preset).program(dir)? },
                None => environment::program(&name, target, args, dir),
            };
            (program, values)
        } else {
            let mut program = self.package(Preset::named(&name)?).program(dir)?;
            let Some(added) = settings.preset_additions.remove(&*name) else { return Ok(program) };
            let Endpoint { args, values, .. } = added.expanded(&name)?;
            program.args.extend(args);
            (program, values)
        };
        program.env.extend(values);
        Ok(program)
    }
}

/// The preset of that name. For a custom agent, whatever it is called, it is the preset whose program
/// the agent runs, also through a launcher such as `npx`.
pub(crate) fn preset_of(home: &Home, agent: &str) -> Option<&'static Preset> {
    let mut custom = Settings::read(&home.settings()).ok()?.agents.into_iter();
    let Some((_, entry)) = custom.find(|(listed, _)| listed.eq_ignore_ascii_case(agent)) else {
        return Preset::named(agent).ok();
    };
    let Endpoint { target, args, .. } = entry.ok()?.expanded(agent).ok()?;
    let program = Path::new(&target).file_stem()?;
    PRESETS
        .iter()
        .find(|it| program == it.command || args.iter().any(|arg| arg.contains(it.package)))
}
