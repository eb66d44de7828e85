//! What Frond has to know of Claude's own files. It never writes them.

use std::{
    env,
    fs::{self, File},
    io::{BufRead, BufReader},
    path::PathBuf,
};

use acp::Program;
use serde_json::Value;

/// The cost that Claude counts on from when it restores its session of that id. It saves the cost
/// only when it has time to as it exits, and the protocol does not tell whether it did.
pub(super) fn saved_cost(program: &Program, session: &str) -> Option<f64> {
    let home = || program.variable("HOME").map(PathBuf::from).or_else(env::home_dir);
    let folder = program.variable("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    let folder = folder.or_else(|| Some(home()?.join(".claude")))?;
    let transcript = (fs::read_dir(folder.join("projects")).ok()?.flatten())
        .find_map(|project| File::open(project.path().join(format!("{session}.jsonl"))).ok())?;
    let lines = BufReader::new(transcript).lines().map_while(Result::ok);
    lines
        .filter(|line| line.contains("\"cost-state\""))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok()?["totalCostUSD"].as_f64())
        .last()
}
