//! What Frond has to know of Claude's own files. It never writes them.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::PathBuf,
};

use acp::Program;
use serde_json::Value;

use super::support::{set_in, settings_folder, started_with};

const MANAGED_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// The cost that Claude counts on from when it restores its session of that id. It saves the cost
/// only when it has time to as it exits, and the protocol does not tell whether it did.
pub(super) fn saved_cost(program: &Program, session: &str) -> Option<f64> {
    let transcript = (fs::read_dir(folder(program)?.join("projects")).ok()?.flatten())
        .find_map(|project| File::open(project.path().join(format!("{session}.jsonl"))).ok())?;
    let lines = BufReader::new(transcript).lines().map_while(Result::ok);
    lines
        .filter(|line| line.contains("\"cost-state\""))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok()?["totalCostUSD"].as_f64())
        .last()
}

/// Frond could overrule some of these, but that would also wake the hooks that the user meant.
pub(super) fn hooks_switched_off_by(program: &Program) -> Option<String> {
    let project = |name| program.dir.join(".claude").join(name);
    let files = [MANAGED_SETTINGS.into(), project("settings.local.json"), project("settings.json")];
    let own = folder(program).map(|folder| folder.join("settings.json"));
    started_with(program, &["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"])
        .or_else(|| set_in([MANAGED_SETTINGS.into()], "allowManagedHooksOnly"))
        .or_else(|| set_in(files.into_iter().chain(own), "disableAllHooks"))
}

fn folder(program: &Program) -> Option<PathBuf> {
    settings_folder(program, "CLAUDE_CONFIG_DIR", ".claude")
}
