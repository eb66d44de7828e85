//! Guards in a session: at the hook, at a permission request, and after the turn.

mod breaches;
#[cfg(unix)]
mod checks;
mod command_line;
#[cfg(unix)]
mod hooks;
mod requests;

use serde_json::{Value, json};

use crate::{
    rules::add_rule,
    scene::{Chat, Scene, text},
};

const PNPM: &str = "Use pnpm, never npm install";

fn guard(scene: &Scene, rule: &str, guard: Value) -> String {
    add_rule(scene, json!({"text": rule, "guards": [guard]}))
}

pub(crate) fn forbid_npm(scene: &Scene) -> String {
    guard(scene, PNPM, json!({"kind": "command", "pattern": "npm install|i"}))
}

fn ask_before_push(scene: &Scene) -> String {
    guard(
        scene,
        "Ask before a push",
        json!({"kind": "command", "pattern": "git push", "effect": "ask"}),
    )
}

/// A command that is followed by "ran" or "refused".
pub(crate) fn command(line: &str, asks: bool) -> Value {
    json!({"command": line, "ask": asks, "allowed": [{"say": "ran"}], "denied": [{"say": "refused"}]})
}

fn edit(path: &str, text: &str) -> Value {
    json!({"edit": {"path": path, "text": text}})
}

/// The stops, breaches and overrides of all rules together.
pub(crate) fn counts(scene: &Scene) -> [u64; 3] {
    let records = scene.ask(json!({"type": "ruleRecords"}));
    ["stops", "breaches", "overrides"].map(|kind| {
        records.as_array().unwrap().iter().map(|record| record[kind].as_u64().unwrap()).sum()
    })
}

fn calls(chat: &Chat) -> Vec<Value> {
    let items = chat.export()["items"].as_array().unwrap().clone();
    items.into_iter().filter(|item| item["kind"] == "tool").collect()
}

/// What a guard did about each call, or "-".
fn guard_states(chat: &Chat) -> Vec<String> {
    calls(chat).iter().map(|call| call["guard"]["state"].as_str().unwrap_or("-").into()).collect()
}

pub(crate) fn said(chat: &Chat) -> Vec<String> {
    chat.lines().iter().filter_map(|line| line.strip_prefix("agent: ")).map(Into::into).collect()
}

/// One line for each breach of the session.
fn breaches(chat: &Chat) -> Vec<String> {
    let line = |breach: &Value| {
        let at = breach["line"].as_u64().map(|line| format!("{}:{line} ", text(&breach["path"])));
        format!(
            "{}: {}{}",
            text(&breach["state"]),
            at.unwrap_or_default(),
            text(&breach["subject"])
        )
    };
    chat.export()["breaches"].as_array().unwrap().iter().map(line).collect()
}

/// Picks an option of the request that waits, once there is one.
fn answer(scene: &Scene, chat: &Chat, name: &str) {
    let (item, call) = waiting(chat);
    let options = call.permission.unwrap().options;
    let option = options.iter().find(|option| option.name == name).unwrap();
    scene.ask(json!({"type": "answerPermission", "item": item, "option": option.id}));
}

fn waiting(chat: &Chat) -> (model::ItemId, model::ToolCall) {
    let find = |screen: &crate::feed::Screen| {
        screen.items.values().find_map(|item| match &item.body {
            model::BodyView::Tool { call, .. }
                if call.permission.as_ref()?.answer == model::PermissionAnswer::Waiting =>
            {
                Some((item.id, (**call).clone()))
            }
            _ => None,
        })
    };
    let mut screen = chat.watch(None);
    screen.wait(|screen| find(screen).is_some());
    find(&screen).unwrap()
}
