//! Just enough of an ACP client to talk to the agent's process.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(60);

/// A hook that gives this decision, with the reason "Use pnpm.", on events that hold `text`.
pub(crate) fn hook(decision: &str, text: &str) -> String {
    let output = json!({"permissionDecision": decision, "permissionDecisionReason": "Use pnpm."});
    format!("if grep -q '{text}'; then echo '{}'; fi", json!({"hookSpecificOutput": output}))
}

pub(crate) struct Client {
    pub(crate) process: Child,
    lines: Receiver<String>,
    folder: TempDir,
    session: Value,
}

/// The session updates that came before a request or a response.
pub(crate) struct Received {
    pub(crate) updates: Vec<Value>,
    pub(crate) message: Value,
}

impl Received {
    pub(crate) fn said(&self) -> String {
        let chunks = self.updates.iter().filter(|it| it["sessionUpdate"] == "agent_message_chunk");
        chunks.filter_map(|chunk| chunk["content"]["text"].as_str()).collect()
    }

    pub(crate) fn stop_reason(&self) -> &Value {
        &self.message["result"]["stopReason"]
    }
}

impl Client {
    /// Starts the agent in a folder of its own. Without a script, it plays the tour.
    pub(crate) fn spawn(script: Option<Value>) -> Self {
        let folder = TempDir::new().expect("a scratch folder");
        let mut command = Command::new(env!("CARGO_BIN_EXE_scripted-agent"));
        if let Some(script) = script {
            fs::write(folder.path().join("script.json"), script.to_string()).expect("a script");
            command.arg("script.json");
        }
        command.current_dir(&folder).stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().expect("the agent starts");
        let output = BufReader::new(process.stdout.take().expect("a pipe"));
        let (sender, lines) = mpsc::sync_channel(16);
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines, folder, session: Value::Null }
    }

    pub(crate) fn in_session(script: Option<Value>) -> Self {
        Self::with_hooks(script, &[])
    }

    /// Opens a session in which these shell commands are asked before each call.
    pub(crate) fn with_hooks(script: Option<Value>, commands: &[&str]) -> Self {
        let hooks: Value = commands.iter().map(|it| json!({"command": it})).collect();
        let settings = json!({"hooks": {"PreToolUse": [{"matcher": "", "hooks": hooks}]}});
        let meta = json!({"claudeCode": {"options": {"settings": settings}}});
        let mut client = Self::spawn(script);
        let params = json!({"cwd": client.folder.path(), "_meta": meta});
        let mut opened = client.ask("session/new", params);
        client.session = opened.message["result"]["sessionId"].take();
        client
    }

    /// Has prompted an agent that answers everything with these steps.
    pub(crate) fn playing(steps: Value) -> Self {
        let mut client = Self::in_session(Some(json!({"turns": [{"steps": steps}]})));
        client.prompt(&["Go."]);
        client
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Received {
        self.send(json!({"id": 0, "method": method, "params": params}));
        self.receive()
    }

    pub(crate) fn prompt(&mut self, texts: &[&str]) -> &mut Self {
        let blocks: Value = texts.iter().map(|it| json!({"type": "text", "text": it})).collect();
        let params = json!({"sessionId": self.session, "prompt": blocks});
        self.send(json!({"id": 0, "method": "session/prompt", "params": params}))
    }

    pub(crate) fn cancel(&mut self) -> &mut Self {
        self.send(json!({"method": "session/cancel", "params": {"sessionId": self.session}}))
    }

    /// Waits for a permission request, presses the option of that name, and returns the call.
    pub(crate) fn choose(&mut self, name: &str) -> Value {
        let request = self.receive().message;
        let options = request["params"]["options"].as_array().expect("a permission request");
        let option = options.iter().find(|option| option["name"] == name).expect("that option");
        let outcome = json!({"outcome": "selected", "optionId": option["optionId"]});
        self.send(json!({"id": request["id"], "result": {"outcome": outcome}}));
        request["params"]["toolCall"].clone()
    }

    pub(crate) fn line(&self) -> String {
        self.lines.recv_timeout(DEADLINE).expect("a line from the agent")
    }

    pub(crate) fn receive(&self) -> Received {
        let mut updates = Vec::new();
        loop {
            let mut message: Value = serde_json::from_str(&self.line()).expect("JSON");
            if message["method"] != "session/update" {
                return Received { updates, message };
            }
            updates.push(message["params"]["update"].take());
        }
    }

    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        // `wait` would close the input, which is a reason of its own for the agent to end.
        let _input = self.process.stdin.take();
        self.process.wait().expect("the agent ends").code()
    }

    fn send(&mut self, mut message: Value) -> &mut Self {
        message["jsonrpc"] = json!("2.0");
        let input = self.process.stdin.as_mut().expect("a pipe");
        input.write_all(format!("{message}\n").as_bytes()).expect("the agent reads");
        self
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).expect("the agent ends");
    }
}
