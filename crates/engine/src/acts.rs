//! What a tool call does, in the terms that guards judge.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use guards::{Act, Place};
use model::{ToolCall, ToolContent, ToolKind};
use serde_json::Value;

/// The id of a call that Frond makes itself begins with this. Guards are for the agent's calls.
pub(crate) const OWN_CALL: &str = "frond-";
/// What agents call the argument that moves a command to another folder.
const FOLDER_ARGUMENTS: [&str; 4] = ["cwd", "workdir", "directory", "dir_path"];
const MAX_FILE_BYTES: u64 = 20 << 20;

/// Empty for a call that neither runs a command nor changes files.
pub(crate) fn of(call: &ToolCall) -> Vec<Act> {
    if call.mcp.is_some() || call.call_id.starts_with(OWN_CALL) {
        return Vec::new();
    }
    let mut acts: Vec<_> = command(call).into_iter().collect();
    let mut written = Vec::new();
    for content in &call.content {
        let ToolContent::Diff { path, old, new } = content else { continue };
        acts.push(Act::Write { path: path.into(), old: old.clone(), new: Some(new.clone()) });
        written.push(path);
    }
    let others = call.locations.iter().filter(|location| !written.contains(&&location.path));
    acts.extend(others.map(|it| PathBuf::from(&it.path)).filter_map(|path| match call.tool_kind {
        ToolKind::Delete => Some(Act::Delete { path }),
        ToolKind::Edit | ToolKind::Move => Some(Act::Write { path, old: None, new: None }),
        _ => None,
    }));
    acts
}

/// What an `allow` guard would have to cover. Empty if a stricter guard has had its say.
pub(crate) fn allowable(call: &ToolCall) -> Vec<Act> {
    if call.guard.is_some() || leaves_sandbox(call) { Vec::new() } else { of(call) }
}

/// A rule that allows a command does not also let Claude run it outside its sandbox.
pub(crate) fn leaves_sandbox(call: &ToolCall) -> bool {
    disables_sandbox(&input(call))
}

pub(crate) fn disables_sandbox(input: &Value) -> bool {
    input["dangerouslyDisableSandbox"] == true
}

fn input(call: &ToolCall) -> Value {
    call.input.as_deref().and_then(|input| serde_json::from_str(input).ok()).unwrap_or_default()
}

fn command(call: &ToolCall) -> Option<Act> {
    // Gemini gives no input, and has the command as the title.
    let is_titled = call.tool_kind == ToolKind::Execute && call.input.is_none();
    let line = call.command.as_ref().or(is_titled.then_some(&call.title))?;
    let input = input(call);
    let folder = FOLDER_ARGUMENTS.iter().find_map(|name| input[name].as_str());
    (!line.is_empty()).then(|| Act::Shell { line: line.clone(), cwd: folder.map(PathBuf::from) })
}

/// Where a call is about to be made.
pub(crate) fn place(root: PathBuf, cwd: PathBuf) -> Place {
    Place { root, cwd, home: env::home_dir(), old_text }
}

fn old_text(path: &Path) -> Option<String> {
    let bytes = if path.exists() { read_file(path)? } else { Vec::new() };
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Adds what only the disk knows: where links lead, and the text that the write of a whole file
/// replaces, as lines that were there never count.
pub(crate) fn on_disk(acts: &mut [Act], Place { root, cwd, .. }: &Place) {
    for act in acts {
        paths(act).into_iter().for_each(|path| spell_from_root(path, root));
        if let Act::Write { path, old: old @ None, new: Some(_) } = act {
            *old = old_text(&cwd.join(path));
        }
    }
}

fn paths(act: &mut Act) -> Vec<&mut PathBuf> {
    match act {
        Act::Shell { cwd, .. } | Act::Exec { cwd, .. } => cwd.iter_mut().collect(),
        Act::Write { path, .. } | Act::Delete { path } => vec![path],
        Act::Move { from, to } => vec![from, to],
    }
}

/// Guards compare paths as text, and an agent may reach the project through a link.
fn spell_from_root(path: &mut PathBuf, root: &Path) {
    if path.is_relative() || path.starts_with(root) {
        return;
    }
    let inside = path.ancestors().filter_map(|above| {
        let real = dunce::canonicalize(above).ok().filter(|real| real.starts_with(root))?;
        Some(real.join(path.strip_prefix(above).ok()?))
    });
    if let Some(inside) = inside.last() {
        *path = inside;
    }
}

/// `None` unless it is an ordinary file of a moderate size. Reading a pipe would never end.
pub(crate) fn read_file(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?;
    fs::read(path).ok()
}

/// What makes two calls the same, whether a hook or the agent tells of them: their commands and
/// their files.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    commands: Vec<String>,
    paths: Vec<PathBuf>,
}

impl Signature {
    pub(crate) fn of(acts: &[Act], cwd: &Path) -> Self {
        let (mut commands, mut paths) = (Vec::new(), Vec::new());
        for act in acts {
            match act {
                Act::Shell { line, .. } => {
                    let words = shlex::split(line).unwrap_or_default();
                    commands.push(script(&words).unwrap_or(line).trim().into());
                }
                Act::Exec { argv, .. } => commands
                    .push(script(argv).map_or_else(|| argv.join(" "), |it| it.trim().into())),
                Act::Write { path, .. } | Act::Delete { path } => paths.push(cwd.join(path)),
                Act::Move { from, to } => paths.extend([cwd.join(from), cwd.join(to)]),
            }
        }
        paths.sort();
        paths.dedup();
        Self { commands, paths }
    }
}

/// Codex reports a command inside the shell that runs it.
fn script(words: &[String]) -> Option<&String> {
    let [shell, flag, script] = words else { return None };
    (shell.ends_with("sh") && ["-c", "-lc"].contains(&flag.as_str())).then_some(script)
}
