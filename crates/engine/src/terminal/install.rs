//! Puts Frond's hook into the agents' own settings, and takes it out again.

use std::{
    collections::BTreeMap,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use documents::File;
use model::{Context, Error, Result, TerminalHook};
use serde::{Deserialize, Serialize};

use super::{
    agents, command,
    entries::{Containers, Entries},
};
use crate::{
    diff, environment,
    home::Home,
    hook::{self, Dialect},
};

const RECEIPTS: &str = "terminal-hooks.json";
const PLUGIN_HEADER: &str =
    "// Written by `frond hooks install`, and deleted by `frond hooks remove`.";
const BOM: &str = "\u{feff}";

/// Frond's hook in the settings of some agents.
pub struct TerminalHooks {
    home: Home,
    program: PathBuf,
    files: Vec<(Dialect, PathBuf)>,
}

/// What installing made around the hook, so that removing takes that away and no more.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Receipt {
    /// Innermost first.
    folders: Vec<PathBuf>,
    file: bool,
    containers: Containers,
}

/// One agent's file, as it is and as it would be with the hook.
struct Plan {
    /// With links followed, so that a link into someone's dotfiles stays a link.
    path: PathBuf,
    file: Option<File>,
    bom: &'static str,
    before: String,
    after: String,
    made: Containers,
    is_installed: bool,
    /// `None` for a plugin, where the whole file is Frond's.
    entries: Option<Entries>,
}

impl TerminalHooks {
    /// For the command line. `program` is `frond`. Without `agents`, it takes those on this machine.
    pub fn open(home: &Home, program: &Path, agents: &[String]) -> Result<Self> {
        environment::skip_login_shell();
        Self::new(home, program, agents)
    }

    pub(crate) fn new(home: &Home, program: &Path, agents: &[String]) -> Result<Self> {
        let named = agents.iter().map(|name| Dialect::named(name)).collect::<Result<Vec<_>>>()?;
        let mut files = Vec::new();
        for agent in Dialect::ALL {
            let folder = agents::folder(agent)?;
            let is_here = || folder.exists() || environment::find(agent.id()).is_ok();
            if named.contains(&agent) || (named.is_empty() && is_here()) {
                files.push((agent, folder.join(agents::file(agent))));
            }
        }
        Ok(Self { home: home.clone(), program: command::lasting_path(program), files })
    }

    /// It changes nothing.
    pub fn list(&self) -> Vec<TerminalHook> {
        let describe = |(agent, path): &(Dialect, PathBuf)| {
            let (plan, path) = (self.plan(*agent, path), path.display().to_string());
            let problem = plan.as_ref().err().map(|error| error.message.clone());
            let plan = plan.ok();
            let remark = plan.as_ref().and_then(|plan| agents::remark(*agent, &plan.after));
            TerminalHook {
                agent: agent.name().into(),
                installed: plan.as_ref().is_some_and(|plan| plan.is_installed),
                preview: (plan.filter(|plan| plan.before != plan.after))
                    .map(|plan| diff::between(&path, &plan.before, &plan.after)),
                remark: remark.map(Into::into),
                problem,
                path,
            }
        };
        self.files.iter().map(describe).collect()
    }

    /// A file for which [`Self::list`] gives a problem is left alone. One that cannot be written does
    /// not keep the others from being changed.
    pub fn set(&self, installed: bool) -> Result<()> {
        hook::refuse_agents()?;
        let _lock = self.home.lock(RECEIPTS)?;
        let plans = self.files.iter().filter_map(|(agent, path)| self.plan(*agent, path).ok());
        let outcomes = plans.map(|it| if installed { self.install(it) } else { self.remove(it) });
        let failures: Vec<_> = outcomes.filter_map(Result::err).map(|it| it.message).collect();
        if failures.is_empty() { Ok(()) } else { Err(Error::new(failures.join("\n"))) }
    }

    fn plan(&self, agent: Dialect, path: &Path) -> Result<Plan> {
        let file = read(path)?;
        let plan = command::arguments(&self.program, agent, &self.home)
            .and_then(|arguments| Plan::new(agent, &arguments, path, file));
        plan.context(format_args!("Frond leaves {} alone", path.display()))
    }

    fn install(&self, plan: Plan) -> Result<()> {
        if plan.before == plan.after {
            return Ok(());
        }
        let folder = plan.path.parent().unwrap_or(&plan.path);
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        let new = Receipt {
            folders: missing.map(Into::into).collect(),
            file: plan.file.is_none(),
            containers: Containers::new(),
        };
        fs::create_dir_all(folder).context(format_args!("Cannot create {}", folder.display()))?;
        let earlier = self.receipts()?.1.remove(&resolved(&plan.path));
        let mut receipt = earlier.filter(|_| plan.is_installed).unwrap_or(new);
        receipt.containers.extend(plan.made.iter().cloned());
        // The receipt comes first, so that no crash leaves a hook without one.
        self.save_receipt(&plan.path, Some(receipt))?;
        plan.write(&plan.after)
    }

    fn remove(&self, plan: Plan) -> Result<()> {
        if !plan.is_installed {
            return Ok(());
        }
        let receipt = self.receipts()?.1.remove(&plan.path);
        let mut text = String::new();
        if let Some(entries) = &plan.entries {
            text.clone_from(&plan.before);
            entries.remove(&mut text, receipt.as_ref().map(|it| &it.containers))?;
        }
        let Receipt { folders, file, .. } = receipt.unwrap_or_default();
        if text.is_empty() && (file || plan.entries.is_none()) {
            fs::remove_file(&plan.path)
                .context(format_args!("Cannot delete {}", plan.path.display()))?;
        } else {
            plan.write(&text)?;
        }
        self.save_receipt(&plan.path, None)?;
        // This fails, as it should, at the first folder that the agent has put something in.
        let _in_use = folders.iter().try_for_each(fs::remove_dir);
        Ok(())
    }

    fn receipts(&self) -> Result<(Option<File>, BTreeMap<PathBuf, Receipt>)> {
        let path = self.home.path(RECEIPTS);
        let Some(file) = read(&path)? else { return Ok((None, BTreeMap::new())) };
        let receipts = serde_json::from_slice(file.bytes())
            .context(format_args!("Delete {} and try again. It is damaged", path.display()))?;
        Ok((Some(file), receipts))
    }

    fn save_receipt(&self, path: &Path, receipt: Option<Receipt>) -> Result<()> {
        let (file, mut receipts) = self.receipts()?;
        match receipt {
            Some(receipt) => receipts.insert(resolved(path), receipt),
            None => receipts.remove(path),
        };
        let bytes = serde_json::to_vec(&receipts).context("Cannot record where the hook is")?;
        File::from_bytes(bytes).write_over(&self.home.path(RECEIPTS), file.as_ref())
    }
}

impl Plan {
    fn new(agent: Dialect, arguments: &[String], path: &Path, file: Option<File>) -> Result<Self> {
        let text = str::from_utf8(file.as_ref().map_or(&[][..], File::bytes))
            .map_err(|_| Error::new("it is not UTF-8, which is all that the agent reads"))?;
        let (bom, before) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
        let (mut after, mut made) = (before.to_owned(), Containers::new());
        let entries = (agent != Dialect::OpenCode)
            .then(|| Entries::new(agent, &command::shell_line(arguments)));
        let is_installed = if let Some(entries) = &entries {
            entries.add(&mut after, &mut made)?;
            entries.are_in(before)?
        } else if file.is_none() || before.starts_with(PLUGIN_HEADER) {
            after = format!("{PLUGIN_HEADER}\n{}", hook::opencode_plugin(arguments));
            file.is_some()
        } else {
            return Err(Error::new("it is a plugin that Frond did not write"));
        };
        if !is_installed && path.metadata().is_ok_and(|it| it.permissions().readonly()) {
            return Err(Error::new("it is read-only"));
        }
        let (path, before) = (resolved(path), before.to_owned());
        Ok(Self { path, file, bom, before, after, made, is_installed, entries })
    }

    fn write(&self, text: &str) -> Result<()> {
        let bytes = [self.bom, text].concat().into_bytes();
        File::from_bytes(bytes).write_over(&self.path, self.file.as_ref())
    }
}

fn read(path: &Path) -> Result<Option<File>> {
    if path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        return Ok(None);
    }
    let real = dunce::canonicalize(path).context(format_args!("Cannot read {}", path.display()))?;
    File::read(&real).map(Some)
}

/// The path with its links followed, also if only its folder exists yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    dunce::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.into())
}
