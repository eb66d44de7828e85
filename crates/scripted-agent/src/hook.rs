//! Claude's `PreToolUse` hooks: commands that the client names, and that are asked before a call.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, ensure};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// The commands in the `_meta` of the request that opened a session.
pub(crate) fn commands(meta: &Value) -> Vec<String> {
    let groups = meta["claudeCode"]["options"]["settings"]["hooks"]["PreToolUse"].as_array();
    let hooks = groups.into_iter().flatten().filter_map(|group| group["hooks"].as_array());
    hooks.flatten().filter_map(|hook| Some(hook["command"].as_str()?.to_owned())).collect()
}

/// What the hook printed, or null if it printed nothing.
pub(crate) async fn run(command: &str, folder: &Path, event: &Value) -> anyhow::Result<Value> {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
    // A cancelled turn ends a hook that still waits.
    let mut child = shell.kill_on_drop(true).spawn().context("it did not start")?;
    let mut input = child.stdin.take().context("it has no input")?;
    input.write_all(event.to_string().as_bytes()).await.context("it did not read the event")?;
    drop(input);
    let output = child.wait_with_output().await?;
    ensure!(output.status.success(), "it ended with {}", output.status);
    if output.stdout.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&output.stdout).context("its answer is not JSON")
}
