//! What each agent's shell and edit tools do, in the terms of guards.

use std::{
    fs,
    path::{Path, PathBuf},
};

use guards::Act;
use serde_json::Value;

use crate::quote::one_line;

const TITLE_LENGTH: usize = 200;
/// In bytes.
const NOTEBOOK_LIMIT: u64 = 16 << 20;

/// Empty for any other tool. Fails with the cause if the input lacks what the tool needs.
pub(super) fn acts(tool: &str, input: &Value, cwd: Option<&Path>) -> Result<Vec<Act>, String> {
    let path = || required(input, &["file_path", "filePath", "notebook_path"]).map(PathBuf::from);
    match &*tool.replace('_', "").to_ascii_lowercase() {
        // Claude's monitor can watch a socket in place of a command.
        "monitor" if input["command"].is_null() => Ok(Vec::new()),
        "bash" | "powershell" | "monitor" | "shell" | "shellcommand" | "execcommand"
        | "runshellcommand" => Ok(vec![command(input)?]),
        "write" | "writefile" => {
            Ok(vec![Act::Write { path: path()?, old: None, new: text(input, &["content"]) }])
        }
        "edit" | "replace" | "multiedit" => match input["edits"].as_array() {
            Some(edits) => edits.iter().map(|change| Ok(edit(path()?, change))).collect(),
            None => Ok(vec![edit(path()?, input)]),
        },
        "notebookedit" => {
            let path = path()?;
            // Without the old cells, lines that were there before would count as added.
            let old = notebook_sources(&cwd.unwrap_or(Path::new("")).join(&path));
            let new = old.as_ref().and_then(|_| text(input, &["new_source"]));
            Ok(vec![Act::Write { path, old, new }])
        }
        "applypatch" => Ok(Act::from_patch(&match input {
            Value::String(patch) => patch.clone(),
            _ => required(input, &["command", "patchText", "patch", "input"])?,
        })),
        _ => Ok(Vec::new()),
    }
}

pub(super) fn title(act: &Act) -> String {
    let title = match act {
        Act::Shell { line, .. } => line,
        Act::Exec { argv, .. } => &argv.join(" "),
        Act::Write { path, .. } => &format!("Edit {}", path.display()),
        Act::Move { from, .. } => &format!("Move {}", from.display()),
        Act::Delete { path } => &format!("Delete {}", path.display()),
    };
    one_line(title, TITLE_LENGTH)
}

fn command(input: &Value) -> Result<Act, String> {
    let cwd = text(input, &["workdir", "dir_path", "directory"]).map(PathBuf::from);
    Ok(match serde_json::from_value(input["command"].clone()) {
        Ok(argv) => Act::Exec { argv, cwd },
        Err(_) => Act::Shell { line: required(input, &["command", "cmd"])?, cwd },
    })
}

fn edit(path: PathBuf, change: &Value) -> Act {
    let old = text(change, &["old_string", "oldString"]);
    Act::Write { path, old, new: text(change, &["new_string", "newString"]) }
}

fn notebook_sources(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= NOTEBOOK_LIMIT)?;
    let notebook: Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let source = |cell: &Value| match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        whole => whole.as_str().unwrap_or_default().to_owned(),
    };
    Some(notebook["cells"].as_array()?.iter().map(source).collect::<Vec<String>>().join("\n"))
}

/// Agents have different names for one field.
fn text(input: &Value, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| input[name].as_str()).map(str::to_owned)
}

fn required(input: &Value, names: &[&str]) -> Result<String, String> {
    text(input, names).ok_or_else(|| format!("it has no {}", names[0]))
}
