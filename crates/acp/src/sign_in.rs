//! Signs in through a short-lived agent process.

use std::sync::Arc;

use model::{Error, Result};
use serde_json::{Value, json};

use crate::connection::Connection;
use crate::errors::AgentErrors;
use crate::handshake::{CODEX_KEY, Handshake, OpenError};
use crate::inbox::Inbox;
use crate::process::Process;
use crate::{Credential, Program, event};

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
    /// The agent handles the sign-in itself, often in a browser.
    Agent,
}

pub async fn sign_in_methods(program: Program) -> Result<Vec<SignInMethod>> {
    with_temporary_agent(&program, "list its ways to sign in", async |_, methods| Ok(methods)).await
}

/// Signs in and returns the way that was used. For [`Way::Terminal`], the caller must run the
/// program. There is no time-out; dropping the future ends the process.
pub async fn sign_in(program: Program, credential: &Credential) -> Result<Way> {
    let name = &program.name;
    with_temporary_agent(&program, "sign you in", async |handshake, methods| {
        let method = methods.into_iter().find(|method| method.id == credential.method);
        Ok(match method.map(|method| method.way) {
            None => Err(Error::new(format!("{name} no longer offers that way to sign in."))),
            Some(Way::Key { .. }) if credential.key.is_none() => Err(Error::new("Enter the key.")),
            Some(way @ Way::Terminal(_)) => Ok(way),
            Some(way) => {
                handshake.authenticate(credential).await?;
                Ok(way)
            }
        })
    })
    .await?
}

async fn with_temporary_agent<T>(
    program: &Program,
    attempt: &str,
    work: impl AsyncFnOnce(&Handshake, Vec<SignInMethod>) -> Result<T, OpenError>,
) -> Result<T> {
    let process = Process::spawn(program, Arc::default())?;
    let (stop, ended) =
        (process.shutdown.stop.clone().drop_guard(), process.shutdown.ended.clone());
    let (inbox, events) = Inbox::new();
    // Nobody reads the events, yet the agent must not be held up by them.
    let exit = tokio::spawn(event::exit(events));
    let outcome = async {
        let connection =
            Connection::open(process, inbox.clone()).await.ok_or(OpenError::AgentExited)?;
        let handshake = Handshake { connection: &connection, inbox: &inbox };
        let (_, raw_response) = handshake.initialize().await?;
        let listed = raw_response["authMethods"].as_array().into_iter().flatten();
        let has_google = listed.clone().any(|method| method["id"] == GOOGLE_LOGIN);
        let methods = listed.filter_map(|method| read_method(method, program, has_google));
        work(&handshake, methods.collect()).await
    };
    let outcome = outcome.await;
    drop(stop);
    // The agent may still be saving the login.
    ended.cancelled().await;
    let errors = AgentErrors { agent: program.name.clone() };
    match outcome {
        Ok(done) => Ok(done),
        Err(OpenError::Refused(error) | OpenError::NotRestored(error)) => {
            Err(errors.refusal(attempt, &error))
        }
        Err(OpenError::AgentExited) => Err(errors.exited_at_start(exit.await.ok().flatten())),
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
