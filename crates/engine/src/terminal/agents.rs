//! Where each agent's own program looks for hooks, and what keeps it from running them.

use std::{
    env,
    path::{self, PathBuf},
};

use model::{Context, Error, Result};
use serde_json::Value;

use super::entries;
use crate::{environment, hook::Dialect};

/// The folder of the user's own settings. It need not exist.
pub(crate) fn folder(agent: Dialect) -> Result<PathBuf> {
    let given = |name| environment::variable(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let below = |name, folder| Some(given(name)?.join(folder));
    let (chosen, usual) = match agent {
        Dialect::Claude => (given("CLAUDE_CONFIG_DIR"), ".claude"),
        Dialect::Codex => (given("CODEX_HOME"), ".codex"),
        Dialect::Gemini => (below("GEMINI_CLI_HOME", ".gemini"), ".gemini"),
        Dialect::Qwen => (given("QWEN_HOME"), ".qwen"),
        Dialect::OpenCode => (
            given("OPENCODE_CONFIG_DIR").or_else(|| below("XDG_CONFIG_HOME", "opencode")),
            ".config/opencode",
        ),
    };
    let home = env::home_dir().ok_or_else(|| Error::new("Cannot find your home folder."))?;
    let folder = chosen.unwrap_or_else(|| home.join(usual));
    let folder = folder.strip_prefix("~").map_or(folder.clone(), |rest| home.join(rest));
    path::absolute(&folder).context(format_args!("Cannot use {}", folder.display()))
}

/// The file within that folder.
pub(super) fn file(agent: Dialect) -> &'static str {
    match agent {
        Dialect::Claude | Dialect::Gemini | Dialect::Qwen => "settings.json",
        Dialect::Codex => "hooks.json",
        Dialect::OpenCode => "plugins/frond.js",
    }
}

/// What the user still has to do, or to know, before the agent runs the hook.
pub(super) fn remark(agent: Dialect, text: &str) -> Option<&'static str> {
    let settings = entries::settings(text).unwrap_or_default();
    Some(match agent {
        Dialect::Claude | Dialect::Codex if serde_json::from_str::<Value>(text).is_err() => {
            "It ignores this file, and so the hook, until you take its comments and trailing commas out."
        }
        Dialect::Claude | Dialect::Qwen if settings["disableAllHooks"] == true => {
            "It runs no hooks until you take disableAllHooks out of this file."
        }
        Dialect::Gemini if settings["hooksConfig"]["enabled"] == false => {
            "It runs no hooks until you set hooksConfig.enabled to true in this file."
        }
        Dialect::Gemini => "Gemini runs hooks only in folders that it trusts.",
        Dialect::Codex => {
            "Codex runs a new or changed hook only once you trust it. It asks at its next start, and under /hooks."
        }
        _ => return None,
    })
}
