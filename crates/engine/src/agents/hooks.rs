//! Has each agent that can do so ask Frond before its calls, and says which of them will.

use std::{env, sync::Arc};

use acp::{Agent, Hook, Program};
use model::{AgentEnforcement, Notice, NoticeLevel, Result};
use serde_json::{Value, json};
use store::Store;

use super::catalog::{AgentCatalog, preset_of};
use crate::{
    context::AppContext,
    environment,
    hook::{Dialect, command_line},
    presets::HookSupport,
};

const REFUSED: &str = "It did not take Frond's hook when it last started. Check that its settings allow hooks, and use the version that Frond installs.";

/// Finds out, once the agent has started, whether it runs the hook.
pub(crate) struct HookCheck {
    pub cx: Arc<AppContext>,
    pub agent: String,
    /// What [`install`] found.
    pub obstacle: Option<String>,
    /// A user without guards is not warned.
    pub has_guards: bool,
}

/// The part of the hook that goes over the protocol. Every agent gets it, because only its greeting
/// tells what a custom one is.
pub(crate) fn for_setup(agents: &AgentCatalog) -> Hook {
    let command = |dialect| command_line(&argv(agents, dialect));
    let (event, hook) = Dialect::Claude.call_hook(&command(Dialect::Claude));
    Hook {
        claude_settings: json!({"hooks": {event: [hook]}}),
        codex_command: command(Dialect::Codex),
    }
}

/// Adds the hook to the program's variables. Returns what keeps it from running, if anything does.
/// That is no reason not to start the agent.
pub(crate) fn install(
    agents: &AgentCatalog,
    support: HookSupport,
    program: &mut Program,
) -> Option<String> {
    if let Some(setting) = (support.switched_off_by)(program) {
        return Some(format!("Its hooks are switched off by {setting}."));
    }
    let frond = agents.own_program("frond");
    if !frond.is_file() {
        return Some(format!("The program {} is missing. Install Frond again.", frond.display()));
    }
    let error = (support.install)(program, &argv(agents, support.dialect), &agents.home).err()?;
    Some(format!("Frond cannot add its hook. {}.", error.message.trim_end_matches('.')))
}

impl HookCheck {
    /// Returns a warning if the user's guards cannot stop the agent as they should.
    pub(crate) fn finish(self, started: &Agent) -> Option<Notice> {
        let Self { cx, agent, obstacle, has_guards } = self;
        // An obstacle is looked for anew each time, so what follows from one is not remembered.
        let took_hook = started.takes_hook().filter(|&took| took || obstacle.is_none());
        remember(&cx.store, &agent, took_hook).unwrap_or_else(|error| cx.report(&error));
        let cause = obstacle.or_else(|| (took_hook == Some(false)).then(|| REFUSED.into()))?;
        let text = format!(
            "Guards cannot stop {agent} unless it asks for permission. Other breaches are found after the turn. {cause}"
        );
        has_guards.then(|| Notice::new(NoticeLevel::Warning, text))
    }
}

/// How guards hold for each agent, by the user's own settings. A project's may differ, and its
/// sessions then say so.
pub(crate) fn enforcement(store: &Store, agents: &AgentCatalog) -> Result<Vec<AgentEnforcement>> {
    let dir = env::home_dir().unwrap_or_default();
    let describe = |agent: String| {
        let preset = preset_of(&agents.home, &agent);
        let support = preset.and_then(|preset| preset.hook);
        let obstacle = support.and_then(|support| {
            // An agent that is not installed yet has no program, but may have settings.
            let bare = |_| environment::program(&agent, String::new(), Vec::new(), &dir);
            install(agents, support, &mut agents.program(&agent, &dir).unwrap_or_else(bare))
        });
        let (stops_before, remark) = match (obstacle, took_hook(store, &agent)?, support) {
            (Some(obstacle), ..) => (false, Some(obstacle)),
            (_, Some(false), _) => (false, Some(REFUSED.into())),
            (_, _, Some(support)) => (true, support.remark.map(Into::into)),
            (_, Some(true), _) => (true, None),
            _ if preset.is_some() => (false, Some("It runs no hooks inside Frond.".into())),
            _ => (false, Some("Frond knows no way to give it a hook.".into())),
        };
        Ok(AgentEnforcement { agent, stops_before, remark })
    };
    agents.list().agents.into_iter().map(|choice| describe(choice.name)).collect()
}

fn argv(agents: &AgentCatalog, dialect: Dialect) -> [String; 3] {
    [agents.own_program("frond").display().to_string(), "hook".into(), dialect.id().into()]
}

/// What the agent said of the hook when it last started.
fn took_hook(store: &Store, agent: &str) -> Result<Option<bool>> {
    Ok(store.read(|db| db.preference(&preference(agent)))?.as_ref().and_then(Value::as_bool))
}

fn remember(store: &Store, agent: &str, took: Option<bool>) -> Result<()> {
    if took_hook(store, agent)? == took {
        return Ok(());
    }
    store.write(|db| db.set_preference(&preference(agent), &json!(took)))
}

fn preference(agent: &str) -> String {
    format!("tookHook:{agent}")
}
