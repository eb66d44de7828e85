//! Scripts for `fake.mjs`, and events as text.

use std::fs;
use std::path::Path;
use std::time::Duration;

use acp::{Agent, AgentEvent, Opened, Program, Setup};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc::Receiver;

pub(crate) struct Fake(TempDir);

impl Fake {
    /// `script` has the steps for each method, over those of an agent that can do the least.
    pub(crate) fn new(mut script: Value) -> Self {
        let methods = script.as_object_mut().unwrap();
        methods.entry("initialize").or_insert(initialize_response(json!({})));
        methods.entry("session/new").or_insert(json!([new_session()]));
        methods.entry("session/prompt").or_insert(json!([end_turn()]));
        let dir = TempDir::new().unwrap();
        fs::write(dir.path().join("script.json"), script.to_string()).unwrap();
        Self(dir)
    }

    pub(crate) fn replying(steps: Value) -> Self {
        Self::new(json!({ "session/prompt": steps }))
    }

    pub(crate) fn dir(&self) -> &Path {
        self.0.path()
    }

    pub(crate) async fn start_with(&self, setup: Setup) -> Running {
        let (agent, opened, events) =
            with_timeout(Agent::start(program(self.dir()), setup)).await.unwrap();
        Running { agent, opened, events }
    }

    pub(crate) async fn start(&self) -> Running {
        self.start_with(Setup::default()).await
    }

    pub(crate) async fn prompted(&self) -> Running {
        let running = self.start().await;
        running.agent.prompt(vec!["Go".into()]);
        running
    }

    pub(crate) fn received(&self) -> Vec<Value> {
        let lines = fs::read_to_string(self.dir().join("received.jsonl")).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn params(&self, method: &str) -> Value {
        self.received().into_iter().find(|message| message["method"] == method).unwrap()["params"]
            .take()
    }

    /// Frond's answers to the agent's requests.
    pub(crate) fn answers(&self) -> Vec<Value> {
        self.received().into_iter().filter(|message| message["method"].is_null()).collect()
    }
}

pub(crate) fn program(dir: &Path) -> Program {
    let fake = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/agent/fake.mjs");
    Program {
        name: "Fake".into(),
        command: "node".into(),
        args: vec![fake.into()],
        env: vec![],
        dir: dir.into(),
    }
}

pub(crate) async fn refusal(program: Program) -> String {
    with_timeout(Agent::start(program, Setup::default())).await.err().unwrap().message
}

pub(crate) struct Running {
    pub agent: Agent,
    pub opened: Opened,
    pub events: Receiver<AgentEvent>,
}

impl Running {
    pub(crate) async fn next(&mut self) -> AgentEvent {
        with_timeout(self.events.recv()).await.unwrap()
    }

    /// The events up to the end of the turn or of the process.
    pub(crate) async fn rest(&mut self) -> Vec<String> {
        let mut seen = Vec::new();
        loop {
            let event = self.next().await;
            seen.push(show(&event));
            if matches!(event, AgentEvent::TurnEnded(_) | AgentEvent::Exited { .. }) {
                return seen;
            }
        }
    }

    /// Sets the first option.
    pub(crate) fn set_mode(&self, mode: &str) -> impl Future<Output = model::Result<()>> + use<> {
        self.agent
            .set_option(self.opened.options[0].id.clone(), model::OptionValue::Choice(mode.into()))
    }

    pub(crate) async fn turn(&mut self) -> Vec<String> {
        self.agent.prompt(vec!["Go".into()]);
        self.rest().await
    }
}

pub(crate) fn show(event: &AgentEvent) -> String {
    match event {
        AgentEvent::Message { id: None, text } => format!("says {text}"),
        AgentEvent::Tool(update) => format!("tool {}", update.call_id()),
        AgentEvent::Permission(request) => format!("asks {}", request.call.call_id()),
        AgentEvent::Options(options) => {
            format!("mode {}", json!(options[0].value).as_str().unwrap())
        }
        AgentEvent::Notice(notice) => format!("{:?}: {}", notice.level, notice.text),
        AgentEvent::TurnEnded(Ok(reason)) => format!("{reason:?}"),
        AgentEvent::TurnEnded(Err(error)) => error.message.clone(),
        AgentEvent::Exited { status, stderr } => {
            format!("{status}\n{stderr}").trim_end().to_owned()
        }
        other => format!("{other:?}"),
    }
}

pub(crate) async fn with_timeout<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("it hangs")
}

pub(crate) async fn wait_until(condition: impl Fn() -> bool) {
    let mut ticks = tokio::time::interval(Duration::from_millis(20));
    with_timeout(async {
        while !condition() {
            ticks.tick().await;
        }
    })
    .await;
}

pub(crate) fn initialize_response(capabilities: Value) -> Value {
    json!([{ "answer": { "protocolVersion": 1, "agentCapabilities": capabilities } }])
}

pub(crate) fn new_session() -> Value {
    json!({ "answer": { "sessionId": "s" } })
}

pub(crate) fn end_turn() -> Value {
    json!({ "answer": { "stopReason": "end_turn" } })
}

pub(crate) fn fail(code: i32, message: &str) -> Value {
    json!({ "respond": { "error": { "code": code, "message": message } } })
}

pub(crate) fn update(kind: &str, mut fields: Value) -> Value {
    fields["sessionUpdate"] = kind.into();
    json!({ "send": { "method": "session/update", "params": { "sessionId": "s", "update": fields } } })
}

pub(crate) fn say(text: &str) -> Value {
    update("agent_message_chunk", json!({ "content": { "type": "text", "text": text } }))
}

pub(crate) fn ask_with(id: u32, call: Value, options: Value) -> Value {
    let params = json!({ "sessionId": "s", "toolCall": call, "options": options });
    json!({ "send": { "id": id, "method": "session/request_permission", "params": params } })
}

pub(crate) fn ask(id: u32, call: Value) -> Value {
    let yes = json!({ "optionId": "yes", "name": "Yes", "kind": "allow_once" });
    ask_with(id, call, json!([yes, { "optionId": "no", "name": "No", "kind": "reject_once" }]))
}
