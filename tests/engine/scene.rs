//! A scratch home and project, with a scripted agent named "Test".

use std::{
    fs,
    path::{Path, PathBuf},
    process,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use engine::{Archive, Engine, Home};
use model::{Activity, Command, Document, ItemId, Reply, Result, Session, SessionId};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const FROND: &str = env!("CARGO_BIN_EXE_frond");

pub(crate) struct Scene {
    engine: Option<Arc<Engine>>,
    pub archive: Archive,
    root: PathBuf,
    _scratch: Option<TempDir>,
}

impl Scene {
    /// `script` is a whole script, or just its turns.
    pub(crate) fn new(script: Value) -> Self {
        Self::within(tempfile::tempdir().unwrap(), script)
    }

    /// `scratch` may already hold a `home`.
    pub(crate) fn within(scratch: TempDir, script: Value) -> Self {
        let archive = Archive::open(&Home::at(scratch.path().join("home"))).unwrap();
        let mut scene =
            Self { engine: None, archive, root: scratch.path().into(), _scratch: Some(scratch) };
        fs::create_dir(scene.path("project")).unwrap();
        scene.set_script(script);
        let agent =
            json!({"command": FROND, "args": ["scripted-agent", scene.path("script.json")]});
        scene.write("home/settings.json", &json!({"agent_servers": {"Test": agent}}).to_string());
        scene.restart();
        scene
    }

    /// Opens a scene that is laid out already, and that outlives this process.
    pub(crate) fn reopen(root: &Path) -> Self {
        let archive = Archive::open(&Home::at(root.join("home"))).unwrap();
        let mut scene = Self { engine: None, archive, root: root.into(), _scratch: None };
        scene.restart();
        scene
    }

    pub(crate) fn set_script(&self, script: Value) {
        let mut script = if script.is_array() { json!({"turns": script}) } else { script };
        script["log"] = json!(self.path("agent.log"));
        self.write("script.json", &script.to_string());
    }

    pub(crate) fn restart(&mut self) {
        self.engine = None;
        let programs = Path::new(FROND).parent().unwrap().into();
        self.engine = Some(Engine::open(Home::at(self.path("home")), programs).unwrap().into());
    }

    pub(crate) fn engine(&self) -> &Arc<Engine> {
        self.engine.as_ref().unwrap()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Takes a command in the form that the window sends.
    pub(crate) fn try_ask(&self, command: Value) -> Result<Reply> {
        let command: Command = serde_json::from_value(command).unwrap();
        assert_round_trip(&command);
        let reply = self.engine().handle(command);
        assert_round_trip(&reply);
        reply
    }

    #[track_caller]
    pub(crate) fn ask(&self, command: Value) -> Value {
        json!(self.try_ask(command).unwrap())["value"].take()
    }

    #[track_caller]
    pub(crate) fn refusal(&self, command: Value) -> String {
        self.try_ask(command).unwrap_err().message
    }

    pub(crate) fn project(&self) -> Value {
        self.ask(json!({"type": "openWorkspace", "dir": self.path("project")}))["project"]["id"]
            .take()
    }

    pub(crate) fn begin(&self, text: &str) -> Chat<'_> {
        let id = self.ask(json!({"type": "startSession", "dir": self.path("project"), "agent": "Test", "text": text}));
        self.chat(serde_json::from_value(id).unwrap())
    }

    /// A new session whose first turn has ended.
    pub(crate) fn start(&self, text: &str) -> Chat<'_> {
        let chat = self.begin(text);
        chat.wait_for_turns(1);
        chat
    }

    pub(crate) fn chat(&self, id: SessionId) -> Chat<'_> {
        Chat { scene: self, id }
    }

    pub(crate) fn frond(&self, args: &[&str]) -> process::Command {
        let mut command = process::Command::new(FROND);
        command.args(args).env("FROND_HOME", self.path("home")).current_dir(self.path("project"));
        command
    }

    /// Everything that the agent received, and the results of its MCP calls.
    pub(crate) fn agent_log(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.path("agent.log")).unwrap_or_default();
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub(crate) fn received(&self, method: &str) -> Vec<Value> {
        let of_method = self.agent_log().into_iter().filter(|message| message["method"] == method);
        of_method.map(|mut message| message["params"].take()).collect()
    }

    /// The text blocks of each prompt that reached the agent.
    pub(crate) fn prompts(&self) -> Vec<Vec<String>> {
        let blocks = |params: &Value| {
            params["prompt"].as_array().unwrap().iter().map(|block| text(&block["text"])).collect()
        };
        self.received("session/prompt").iter().map(blocks).collect()
    }

    pub(crate) fn last_prompt(&self) -> String {
        self.prompts().last().unwrap().join("\n")
    }

    pub(crate) fn tool_results(&self) -> Vec<String> {
        let calls = self.agent_log().into_iter().filter(|line| line["mcp"].is_string());
        calls
            .map(|call| {
                format!(
                    "{}{}",
                    if call["isError"] == true { "error: " } else { "" },
                    text(&call["result"])
                )
            })
            .collect()
    }
}

pub(crate) struct Chat<'a> {
    scene: &'a Scene,
    pub id: SessionId,
}

impl Chat<'_> {
    pub(crate) fn session(&self) -> Session {
        self.scene
            .archive
            .sessions(None)
            .unwrap()
            .into_iter()
            .find(|session| session.id == self.id)
            .unwrap()
    }

    pub(crate) fn export(&self) -> Value {
        self.scene.archive.json(self.id).unwrap()
    }

    /// One line an item, with its state in brackets unless that is the usual one.
    pub(crate) fn lines(&self) -> Vec<String> {
        let line = |item: &Value| {
            let states =
                ["delivery", "status", "permission", "state"].map(|key| item[key].as_str());
            let unusual = states
                .into_iter()
                .flatten()
                .filter(|state| !["delivered", "completed"].contains(state));
            let shown = item["label"]
                .as_str()
                .or(item["error"].as_str())
                .or(item["text"].as_str())
                .unwrap();
            format!(
                "{}{}: {}",
                text(&item["kind"]),
                unusual.map(|state| format!(" [{state}]")).collect::<String>(),
                shown.trim()
            )
        };
        self.export()["items"].as_array().unwrap().iter().map(line).collect()
    }

    pub(crate) fn enqueue(&self, text: &str) {
        self.scene.ask(json!({"type": "send", "session": self.id, "text": text}));
    }

    /// Sends a message and waits for its turn to end.
    pub(crate) fn send(&self, text: &str) {
        self.after_turn(|| self.enqueue(text));
    }

    pub(crate) fn after_turn<T>(&self, act: impl FnOnce() -> T) {
        let turns = self.turns();
        act();
        self.wait_for_turns(turns + 1);
    }

    pub(crate) fn stop(&self) {
        self.scene.ask(json!({"type": "stop", "session": self.id}));
    }

    pub(crate) fn turns(&self) -> usize {
        self.lines().iter().filter(|line| line.starts_with("user")).count()
    }

    #[track_caller]
    pub(crate) fn wait_for_turns(&self, turns: usize) {
        wait(
            || self.turns() >= turns && self.session().activity == Activity::Idle,
            || self.lines(),
        );
    }

    #[track_caller]
    pub(crate) fn wait_for_line(&self, line: &str) {
        wait(|| self.lines().iter().any(|it| it.starts_with(line)), || self.lines());
    }

    /// The id of the item whose line starts so, found as the window finds it.
    #[track_caller]
    pub(crate) fn item(&self, line: &str) -> ItemId {
        let position = self.lines().iter().position(|it| it.starts_with(line));
        let position = position.unwrap_or_else(|| panic!("no {line:?} in {:#?}", self.lines()));
        self.item_at(position)
    }

    pub(crate) fn item_at(&self, position: usize) -> ItemId {
        let mut screen = self.watch(Some(position as u32));
        screen.wait(|screen| screen.items.contains_key(&(position as u32)));
        screen.items[&(position as u32)].id
    }

    /// The session's turn with that index, as the window gets it.
    pub(crate) fn turn(&self, index: usize) -> model::TurnView {
        let mut screen = self.watch(Some(0));
        screen.wait(|screen| screen.turns.len() > index);
        screen.turns.into_values().nth(index).unwrap()
    }

    pub(crate) fn watch(&self, around: Option<u32>) -> crate::feed::Screen {
        let screen = crate::feed::Screen::listen(self.scene.engine());
        self.scene.ask(json!({"type": "view", "session": self.id, "around": around}));
        screen
    }

    #[track_caller]
    pub(crate) fn open(&self, card: ItemId) -> Document {
        match self.scene.try_ask(json!({"type": "openCard", "card": card})).unwrap() {
            Reply::OpenCard(document) => document,
            other => panic!("{other:?}"),
        }
    }
}

#[track_caller]
pub(crate) fn wait<T: std::fmt::Debug>(mut condition: impl FnMut() -> bool, state: impl Fn() -> T) {
    let deadline = Instant::now() + Duration::from_secs(40);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting at {:#?}", state());
        thread::sleep(Duration::from_millis(10));
    }
}

/// Every command, reply and event of these tests shows that the contract serialises both ways.
pub(crate) fn assert_round_trip<T>(value: &T)
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let json = json!(value);
    assert_eq!(json!(T::deserialize(&json).unwrap()), json);
}

pub(crate) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).into()
}

/// A step that writes one tag.
pub(crate) fn tag(name: &str, payload: Value) -> Value {
    json!({"say": format!("<fyllo-action type=\"{name}\">\n{payload}\n</fyllo-action>\n")})
}

/// A step that calls a tool of the `frond` server and keeps the reply as `{{reply}}`.
pub(crate) fn call(tool: &str, arguments: Value) -> Value {
    json!({"mcp": {"server": "frond", "tool": tool, "arguments": arguments}, "as": "reply"})
}
