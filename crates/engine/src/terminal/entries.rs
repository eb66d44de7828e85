//! Frond's entries under `hooks` in an agent's settings, where each event has a list of groups.

use std::collections::BTreeSet;

use model::{Error, Result};
use serde_json::{Value, json};

use super::{command, json};
use crate::hook::Dialect;

const SESSION_START: &str = "SessionStart";

/// The JSON pointers of the objects and lists that were made to hold the entries.
pub(super) type Containers = BTreeSet<String>;

pub(super) struct Entries {
    /// Each event, and its group.
    wanted: [(&'static str, Value); 2],
}

impl Entries {
    pub(super) fn new(agent: Dialect, line: &str) -> Self {
        let start = json!({"hooks": [{"type": "command", "command": line}]});
        Self { wanted: [agent.call_hook(line), (SESSION_START, start)] }
    }

    pub(super) fn are_in(&self, text: &str) -> Result<bool> {
        let settings = settings(text)?;
        Ok(self.wanted.iter().any(|(event, _)| own_hooks(&settings, event).next().is_some()))
    }

    /// Entries that are up to date stay as they are. New ones go last, because Codex remembers the
    /// hooks that it trusts by their position.
    pub(super) fn add(&self, text: &mut String, made: &mut Containers) -> Result<()> {
        if json::value(text)?.is_none() {
            json::add_root(text);
            made.insert(String::new());
        }
        for (event, wanted) in &self.wanted {
            let is_current = |own: OwnHook| {
                own.group["matcher"] == wanted["matcher"]
                    && own.hook["command"] == wanted["hooks"][0]["command"]
            };
            if own_hooks(&settings(text)?, event).map(is_current).eq([true]) {
                continue;
            }
            cut_own_hooks(text, event)?;
            for (parent, name, empty) in [("", "hooks", json!({})), ("/hooks", event, json!([]))] {
                let pointer = format!("{parent}/{name}");
                match settings(text)?.pointer(&pointer) {
                    Some(Value::Object(_)) if empty.is_object() => {}
                    Some(Value::Array(_)) if empty.is_array() => {}
                    Some(_) => {
                        let kind = if empty.is_array() { "a list" } else { "an object" };
                        return Err(Error::new(format!("its \"{name}\" is not {kind}")));
                    }
                    None => {
                        json::append(text, parent, Some(name), &empty)?;
                        made.insert(pointer);
                    }
                }
            }
            json::append(text, &format!("/hooks/{event}"), None, wanted)?;
        }
        Ok(())
    }

    /// Without a record of what was `made`, the lists that end up empty go too.
    pub(super) fn remove(&self, text: &mut String, made: Option<&Containers>) -> Result<()> {
        let mut containers = Vec::new();
        for (event, _) in self.wanted.iter().rev() {
            cut_own_hooks(text, event)?;
            containers.push(format!("/hooks/{event}"));
        }
        containers.extend(["/hooks".into(), String::new()]);
        containers.retain(|pointer| made.map_or(!pointer.is_empty(), |it| it.contains(pointer)));
        containers.iter().try_for_each(|pointer| json::cut_if_empty(text, pointer))
    }
}

pub(super) fn settings(text: &str) -> Result<Value> {
    let settings = json::value(text)?.unwrap_or_else(|| json!({}));
    settings.is_object().then_some(settings).ok_or_else(|| Error::new("it is not a JSON object"))
}

struct OwnHook<'a> {
    /// That of its whole group, unless the user has put another hook in it.
    pointer: String,
    group: &'a Value,
    hook: &'a Value,
}

fn own_hooks<'a>(settings: &'a Value, event: &'a str) -> impl Iterator<Item = OwnHook<'a>> {
    let numbered = |list: &'a Value| list.as_array().into_iter().flatten().enumerate();
    numbered(&settings["hooks"][event]).flat_map(move |(number, group)| {
        let is_shared = numbered(&group["hooks"]).nth(1).is_some();
        let is_own = |hook: &Value| hook["command"].as_str().is_some_and(command::is_hook);
        numbered(&group["hooks"]).filter(move |(_, hook)| is_own(hook)).map(move |(index, hook)| {
            let inside = if is_shared { format!("/hooks/{index}") } else { String::new() };
            OwnHook { pointer: format!("/hooks/{event}/{number}{inside}"), group, hook }
        })
    })
}

fn cut_own_hooks(text: &mut String, event: &str) -> Result<()> {
    let settings = settings(text)?;
    let pointers: Vec<String> = own_hooks(&settings, event).map(|own| own.pointer).collect();
    pointers.iter().rev().try_for_each(|pointer| json::cut(text, pointer))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "/opt/frond hook claude";

    fn installed(original: &str) -> (Entries, String, Containers) {
        let (entries, mut text) = (Entries::new(Dialect::Claude, LINE), original.to_owned());
        let mut made = Containers::new();
        entries.add(&mut text, &mut made).unwrap();
        (entries, text, made)
    }

    /// Each `~` stands for whatever may come between two tokens.
    #[test]
    fn removing_restores_every_layout() {
        let shapes = [
            "~",
            "~{~}~",
            r#"~{~"model":~"é"~}~"#,
            r#"{~"model": "x"~,~}"#,
            r#"{~"hooks": {~}~,~"z": [~]~}"#,
            r#"{"hooks": 1,~"hooks": {~"PreToolUse": [~]~}~}"#,
            r#"{~"hooks": {"SessionStart": [~{"hooks": [{"command": "date"}]}~,~]~}~}"#,
            r#"{~"hooks": {~"PreToolUse": [~{"hooks": []}~]~}}"#,
        ];
        let gaps = ["", " ", "\n", "\r\n\t", "\n\n    ", " // a, b \n", "/* , */", "\n/**/\n  "];
        for shape in shapes {
            for choice in (0..gaps.len().pow(3)).step_by(7) {
                let gap =
                    |index: usize| gaps[choice / gaps.len().pow(index as u32 % 3) % gaps.len()];
                let parts = shape.split('~').enumerate();
                let original: String = parts
                    .flat_map(|(index, part)| [if index == 0 { "" } else { gap(index) }, part])
                    .collect();

                let (entries, mut text, mut made) = installed(&original);
                let value = settings(&text).unwrap();
                for event in ["PreToolUse", SESSION_START] {
                    assert_eq!(own_hooks(&value, event).count(), 1, "{text}");
                }
                let once = text.clone();
                entries.add(&mut text, &mut made).unwrap();
                assert_eq!(text, once);
                entries.remove(&mut text, Some(&made)).unwrap();
                assert_eq!(text, original, "{once}");
            }
        }
    }

    #[test]
    fn entries_are_indented_as_the_file_is() {
        let (_, text, _) = installed("{\r\n\t\"model\": \"x\" // Fast\r\n}\r\n");
        let start = "{\r\n\t\"model\": \"x\", // Fast\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{\r\n";
        assert!(text.starts_with(start), "{text}");
        assert!(text.ends_with("\t\t\t}\r\n\t\t]\r\n\t}\r\n}\r\n"), "{text}");
    }

    #[test]
    fn what_the_user_put_beside_an_entry_stays() {
        let (entries, _, made) = installed("{}");
        let own = json!({"command": LINE});
        let mut text = format!(
            "{{\"hooks\": {{\"PreToolUse\": [{{\"hooks\": [ // Mine\n{own}, {{\"command\": \"date\"}}]}}],\n\
             \"SessionStart\": [ // Later\n{{\"hooks\": [{own}]}}]}}}}"
        );
        entries.remove(&mut text, Some(&made)).unwrap();
        assert_eq!(
            text,
            "{\"hooks\": {\"PreToolUse\": [{\"hooks\": [ // Mine\n {\"command\": \"date\"}]}],\n\
             \"SessionStart\": [ // Later\n]}}"
        );
    }
}
