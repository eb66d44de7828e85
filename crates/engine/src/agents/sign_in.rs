//! Signs in to an agent, by one of the methods that it offers.

use std::{collections::HashMap, sync::Arc};

use acp::{Credential, Program, SignInMethod, Way};
use model::{Error, Result, SignInChoice, SignInKind};
use parking_lot::Mutex;
use tokio::{runtime::Runtime, sync::Notify};

use super::{catalog::AgentCatalog, terminal::Terminal};

/// The sign-ins that are under way, by agent name. Nothing here is ever written to disk.
#[derive(Default)]
pub(crate) struct SignIns {
    attempts: Mutex<HashMap<String, Arc<Attempt>>>,
    /// Keys that an agent forgets when its process ends.
    held: Mutex<HashMap<String, Credential>>,
}

#[derive(Default)]
struct Attempt {
    cancel: Notify,
    terminal: Terminal,
}

impl SignIns {
    pub(crate) fn credential(&self, agent: &str) -> Option<Credential> {
        self.held.lock().get(agent).cloned()
    }

    pub(crate) fn forget_key(&self, agent: &str) {
        self.held.lock().remove(agent);
    }

    pub(crate) fn output(&self, agent: &str) -> Vec<u8> {
        self.attempt(agent).map(|attempt| attempt.terminal.take_output()).unwrap_or_default()
    }

    pub(crate) fn input(&self, agent: &str, text: &str) -> Result<()> {
        self.attempt(agent).map_or(Ok(()), |attempt| attempt.terminal.write(text))
    }

    pub(crate) fn cancel(&self, agent: &str) {
        if let Some(attempt) = self.attempts.lock().remove(agent) {
            attempt.cancel.notify_one();
        }
    }

    fn attempt(&self, agent: &str) -> Option<Arc<Attempt>> {
        self.attempts.lock().get(agent).cloned()
    }

    /// Cancels and replaces the agent's earlier attempt.
    fn begin(&self, agent: &str) -> Arc<Attempt> {
        let attempt = Arc::<Attempt>::default();
        if let Some(earlier) = self.attempts.lock().insert(agent.into(), attempt.clone()) {
            earlier.cancel.notify_one();
        }
        attempt
    }
}

impl Attempt {
    fn run<T>(&self, runtime: &Runtime, work: impl Future<Output = Result<T>>) -> Result<T> {
        runtime.block_on(async {
            tokio::select! {
                outcome = work => outcome,
                () = self.cancel.notified() => Err(Error::new("The sign-in was cancelled.")),
            }
        })
    }
}

/// The agent runs in an empty folder, so that no project's settings affect the sign-in.
fn program(agents: &AgentCatalog, agent: &str) -> Result<Program> {
    agents.program(agent, &agents.home.folder("sign-in")?)
}

pub(crate) fn methods(
    sign_ins: &SignIns,
    agents: &AgentCatalog,
    runtime: &Runtime,
    agent: &str,
) -> Result<Vec<SignInChoice>> {
    let attempt = sign_ins.begin(agent);
    let methods = attempt.run(runtime, acp::sign_in_methods(program(agents, agent)?))?;
    let choice = |SignInMethod { id, name, description, way, warning }| {
        let kind = match way {
            Way::Terminal(_) => SignInKind::Terminal,
            Way::Key { agent_stores_it: true } => SignInKind::StoredKey,
            Way::Key { agent_stores_it: false } => SignInKind::HeldKey,
            Way::Agent => SignInKind::Agent,
        };
        SignInChoice { id, name, description, kind, warning }
    };
    Ok(methods.into_iter().map(choice).collect())
}

pub(crate) fn sign_in(
    sign_ins: &SignIns,
    agents: &AgentCatalog,
    runtime: &Runtime,
    agent: &str,
    method: &str,
    key: Option<String>,
) -> Result<()> {
    let attempt = sign_ins.begin(agent);
    let program = program(agents, agent)?;
    let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    let credential = Credential { method: method.into(), key };
    let way = attempt.run(runtime, acp::sign_in(program, &credential))?;
    if let Way::Terminal(login) = &way {
        attempt.run(runtime, attempt.terminal.run(login))?;
    }
    sign_ins.forget_key(agent);
    if let Way::Key { agent_stores_it: false } = way {
        sign_ins.held.lock().insert(agent.into(), credential);
    }
    Ok(())
}
