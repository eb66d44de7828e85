//! Gives Codex the hook through `CODEX_CONFIG`, which holds for one process.

use std::fs;

use acp::Program;
use model::Result;
use serde_json::{Value, json};

use super::support::{append, entry, read_variable, settings_folder, sha256};
use crate::{
    home::Home,
    hook::{Dialect, command_line},
};

const VARIABLE: &str = "CODEX_CONFIG";
/// The file that Codex takes such hooks to come from.
const SOURCE: &str =
    if cfg!(windows) { r"C:\<session-flags>\config.toml" } else { "/<session-flags>/config.toml" };

/// Codex runs a hook only if its configuration holds the hook's hash. Giving it here vouches for
/// this one hook in this one process, and leaves the user's configuration as it is.
pub(super) fn install_hook(program: &mut Program, argv: &[String], _: &Home) -> Result<()> {
    let (event, hook) = Dialect::Codex.call_hook(&command_line(argv));
    let state = json!({"enabled": true, "trusted_hash": hash(hook.clone())});
    let mut config = read_variable(program, VARIABLE)?;
    let index = append(&mut config, &["hooks", event], hook)?;
    *entry(&mut config, &["hooks", "state", &format!("{SOURCE}:pre_tool_use:{index}:0")])? = state;
    program.env.push((VARIABLE.into(), config.to_string()));
    Ok(())
}

/// As Codex computes it. Each start asks Codex whether it agrees.
fn hash(mut hook: Value) -> String {
    hook["event_name"] = "pre_tool_use".into();
    hook["hooks"][0]["async"] = false.into();
    hook.sort_all_objects();
    format!("sha256:{}", sha256(&hook.to_string()))
}

pub(super) fn hooks_switched_off_by(program: &Program) -> Option<String> {
    let switch = |config: Value| {
        ["hooks", "codex_hooks"].into_iter().find_map(|name| {
            let key = format!("features.{name}");
            Some((config["features"][name].as_bool().or(config[&key].as_bool())?, key))
        })
    };
    let in_variable = || Some((switch(read_variable(program, VARIABLE).ok()?)?, VARIABLE.into()));
    let in_file = || {
        let path = settings_folder(program, "CODEX_HOME", ".codex")?.join("config.toml");
        let config = toml::from_str(&fs::read_to_string(&path).ok()?).ok()?;
        Some((switch(config)?, path.display().to_string()))
    };
    let ((is_on, key), source): (_, String) = in_variable().or_else(in_file)?;
    (!is_on).then(|| format!("{key} in {source}"))
}
