//! Signing in, through a process that lives only for that.

use std::sync::Arc;

use agent_client_protocol::UntypedMessage;
use model::{Error, Result};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::failure::Wording;
use crate::inbox::Inbox;
use crate::opening::{NotOpened, Opening};
use crate::process::Process;
use crate::{AgentEvent, Program};

/// Codex's method. It writes the key to its own store, and wants it wrapped in an object.
const CODEX_KEY: &str = "api-key";

/// Gemini's method. Gemini deletes this login as soon as another method is tried.
const GOOGLE_LOGIN: &str = "oauth-personal";

pub struct SignInMethod {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub way: Way,
    /// What the user loses by choosing it.
    pub warning: Option<String>,
}

pub enum Way {
    /// The client runs this program in a terminal.
    Terminal(Program),
    /// A key that the agent does not store has to be given to each of its processes.
    Key { agent_stores_it: bool },
    /// The agent sees to it, often in a browser.
    Agent,
}

/// Without `Debug`, so that it cannot be logged.
#[derive(Clone)]
pub struct Credential {
    pub method: String,
    pub key: Option<String>,
}

pub async fn sign_in_methods(program: Program) -> Result<Vec<SignInMethod>> {
    visit(&program, "list its ways to sign in", async |_, methods| Ok(methods)).await
}

/// Signs in and says by which way, except that a terminal's program is left to the caller to run.
/// There is no time-out; dropping the future ends the process.
pub async fn sign_in(program: Program, credential: &Credential) -> Result<Way> {
    let name = &program.name;
    visit(&program, "sign you in", async |opening, methods| {
        let method = methods.into_iter().find(|method| method.id == credential.method);
        Ok(match method.map(|method| method.way) {
            None => Err(Error::new(format!("{name} no longer offers that way to sign in."))),
            Some(Way::Key { .. }) if credential.key.is_none() => Err(Error::new("Enter the key.")),
            Some(way @ Way::Terminal(_)) => Ok(way),
            Some(way) => {
                opening.authenticate(credential).await?;
                Ok(way)
            }
        })
    })
    .await?
}

impl Opening<'_> {
    pub(crate) async fn authenticate(&self, credential: &Credential) -> Result<(), NotOpened> {
        let Credential { method, key } = credential;
        let mut params = json!({ "methodId": method });
        if let Some(key) = key {
            let key = if method == CODEX_KEY { json!({ "apiKey": key }) } else { json!(key) };
            params["_meta"] = json!({ "api-key": key });
        }
        match (self.ask(&UntypedMessage::new("authenticate", params)?).await, key) {
            // A refusal may quote the key, and is shown and stored.
            (Err(NotOpened::Refused(mut error)), Some(key)) => {
                error.message = error.message.replace(key, "[key]");
                error.data = error.data.filter(|data| !data.to_string().contains(key));
                Err(error.into())
            }
            (answer, _) => answer.map(drop),
        }
    }
}

async fn visit<T>(
    program: &Program,
    attempt: &str,
    work: impl AsyncFnOnce(&Opening, Vec<SignInMethod>) -> Result<T, NotOpened>,
) -> Result<T> {
    let process = Process::spawn(program, Arc::default())?;
    let (stop, over) = (process.life.stop.clone().drop_guard(), process.life.over.clone());
    let (inbox, mut events) = Inbox::new();
    let inbox = Arc::new(inbox);
    // Nobody reads the events, yet the agent must not be held up by them.
    let exit = tokio::spawn(async move {
        loop {
            if let AgentEvent::Exited { status, stderr } = events.recv().await? {
                return Some((status, stderr));
            }
        }
    });
    let outcome = async {
        let connection = Connection::open(process, inbox.clone()).await.ok_or(NotOpened::Gone)?;
        let opening = Opening { connection: &connection, inbox: &inbox };
        let (_, greeting) = opening.initialize().await?;
        let listed = greeting["authMethods"].as_array().into_iter().flatten();
        let has_google = listed.clone().any(|method| method["id"] == GOOGLE_LOGIN);
        let methods = listed.filter_map(|method| read_method(method, program, has_google));
        work(&opening, methods.collect()).await
    };
    let outcome = outcome.await;
    drop(stop);
    // The agent may still be writing down the login.
    over.cancelled().await;
    let wording = Wording { agent: program.name.clone() };
    match outcome {
        Ok(done) => Ok(done),
        Err(NotOpened::Refused(error) | NotOpened::NotRestored(error)) => {
            Err(wording.refusal(attempt, &error))
        }
        Err(NotOpened::Gone) => {
            let (status, stderr) =
                exit.await.ok().flatten().unwrap_or(("ended".into(), String::new()));
            Err(wording.exit_at_start(&status, &stderr))
        }
    }
}

fn read_method(method: &Value, agent: &Program, has_google: bool) -> Option<SignInMethod> {
    let (id, meta) = (method["id"].as_str()?, &method["_meta"]);
    // Qwen and OpenCode sign in through their ordinary command line, not through their ACP mode.
    let mut plain = agent.clone();
    plain.args.retain(|arg| !matches!(arg.as_str(), "acp" | "--acp"));
    let way = if method["type"] == "terminal" {
        terminal(agent.clone(), method)
    } else if meta["type"] == "terminal" {
        terminal(plain, meta)
    } else if id == "opencode-login" {
        terminal(plain, &json!({ "args": ["auth", "login"] }))
    } else if !meta["api-key"].is_null() {
        Way::Key { agent_stores_it: id == CODEX_KEY }
    } else {
        Way::Agent
    };
    Some(SignInMethod {
        id: id.into(),
        name: method["name"].as_str().unwrap_or(id).into(),
        description: method["description"].as_str().map(|text| text.trim().into()),
        way,
        warning: (has_google && id != GOOGLE_LOGIN).then(|| {
            format!(
                "If {} is logged in with Google, this deletes that login, also in your terminal.",
                agent.name
            )
        }),
    })
}

fn terminal(mut program: Program, method: &Value) -> Way {
    let args = method["args"].as_array().into_iter().flatten();
    program.args.extend(args.filter_map(|arg| arg.as_str().map(Into::into)));
    let env = method["env"].as_object().into_iter().flatten();
    program
        .env
        .extend(env.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into()))));
    Way::Terminal(program)
}
