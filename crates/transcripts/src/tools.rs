//! What each agent's tools do, in the terms in which Frond shows a call.

use model::{Location, McpCall, ToolCall, ToolContent, ToolKind};
use serde_json::Value;

use crate::{
    json::{list, text},
    patch,
};

const TITLE_LENGTH: usize = 200;
const PATH: &[&str] =
    &["file_path", "filePath", "absolute_path", "notebook_path", "path", "dir_path"];

/// A call that has yet to end.
pub(crate) fn call(id: &str, tool: &str, input: &Value) -> ToolCall {
    let field = |names: &[&str]| names.iter().find_map(|name| input[name].as_str());
    let path = field(PATH).unwrap_or_default();
    let titled = |kind, title: &str| ToolCall {
        input: input.as_object().filter(|it| !it.is_empty()).map(|_| format!("{input:#}")),
        ..bare(id, kind, title)
    };
    let at_path = |call| ToolCall { locations: location(path).into_iter().collect(), ..call };
    let change = |edit: &Value| {
        let side = |names: [&str; 2]| names.iter().find_map(|name| edit[name].as_str());
        let new = side(["new_string", "newString"]).or(side(["content", "new_source"]));
        let old =
            side(["old_string", "oldString"]).filter(|old| !old.is_empty()).map(str::to_owned);
        ToolContent::Diff { path: path.into(), old, new: new.unwrap_or_default().into() }
    };
    match &*tool.replace(['_', '.'], "").to_ascii_lowercase() {
        "bash" | "powershell" | "shell" | "localshell" | "shellcommand" | "execcommand"
        | "containerexec" | "runshellcommand" => {
            let line =
                field(&["cmd"]).map_or_else(|| command_line(&input["command"]), str::to_owned);
            let folder = field(&["workdir", "dir_path", "directory"]);
            let input = folder.map(|folder| format!("{:#}", serde_json::json!({ "cwd": folder })));
            ToolCall { input, ..command(id, line) }
        }
        "edit" | "replace" | "write" | "writefile" | "notebookedit" => {
            edit(id, vec![change(input)])
        }
        "multiedit" => edit(id, list(&input["edits"]).iter().map(change).collect()),
        "applypatch" | "patch" => {
            edit(id, patch::files(field(&["input", "patchText", "patch"]).unwrap_or(text(input))))
        }
        "read" | "readfile" | "viewimage" => {
            at_path(bare(id, ToolKind::Read, &format!("Read {path}")))
        }
        "ls" | "list" | "listdir" | "listdirectory" => {
            at_path(bare(id, ToolKind::Search, &format!("List {path}")))
        }
        "grep" | "glob" | "grepsearch" | "grepfiles" | "searchfilecontent" => {
            at_path(titled(ToolKind::Search, &format!("Search for {}", text(&input["pattern"]))))
        }
        "webfetch" | "websearch" | "googlewebsearch" => {
            titled(ToolKind::Fetch, field(&["url", "query", "prompt"]).unwrap_or(tool))
        }
        "todowrite" | "writetodos" | "updateplan" | "taskcreate" | "taskupdate" => {
            titled(ToolKind::Think, "Update the to-do list")
        }
        "task" | "agent" => titled(ToolKind::Other, field(&["description"]).unwrap_or(tool)),
        "exitplanmode" => titled(ToolKind::SwitchMode, "Leave plan mode"),
        _ => {
            let names = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
            let mcp =
                names.map(|(server, tool)| McpCall { server: server.into(), tool: tool.into() });
            let call = titled(ToolKind::Other, tool);
            ToolCall {
                mcp,
                input: input.as_str().map(str::to_owned).or(call.input.clone()),
                ..call
            }
        }
    }
}

pub(crate) fn command(id: &str, line: String) -> ToolCall {
    let call = bare(id, ToolKind::Execute, &line);
    ToolCall { command: Some(line), ..call }
}

/// From a line, or from a program's arguments.
pub(crate) fn command_line(command: &Value) -> String {
    match list(command).iter().map(text).collect::<Vec<_>>().as_slice() {
        [] => text(command).into(),
        [_shell, "-c" | "-lc" | "-Command", script] => (*script).into(),
        words => words.join(" "),
    }
}

pub(crate) fn edit(id: &str, diffs: Vec<ToolContent>) -> ToolCall {
    let path_of = |diff: &ToolContent| match diff {
        ToolContent::Diff { path, .. } => location(path),
        ToolContent::Image(_) | ToolContent::Text { .. } => None,
    };
    let mut locations: Vec<_> = diffs.iter().filter_map(path_of).collect();
    locations.dedup();
    let title = match locations.as_slice() {
        [only] => format!("Edit {}", only.path),
        all => format!("Edit {} files", all.len()),
    };
    ToolCall { content: diffs, locations, ..bare(id, ToolKind::Edit, &title) }
}

fn location(path: &str) -> Option<Location> {
    (!path.is_empty()).then(|| Location { path: path.into(), line: None })
}

fn bare(id: &str, tool_kind: ToolKind, title: &str) -> ToolCall {
    let line = title.trim().lines().next().unwrap_or_default();
    let title = line[..line.floor_char_boundary(TITLE_LENGTH)].into();
    ToolCall { call_id: id.into(), title, tool_kind, ..ToolCall::default() }
}
