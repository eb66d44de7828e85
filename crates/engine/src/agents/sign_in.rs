//! Signs in to an agent, by one of the methods that it offers.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use acp::{Credential, Program, SignInMethod, Way};
use model::{Error, Result, SignInChoice, SignInKind};
use tokio::{runtime::Runtime, sync::Notify};

use super::terminal::Terminal;
use crate::{locked, services::Services};

/// By agent name. Nothing here is ever written to disk.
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
        locked(&self.held).get(agent).cloned()
    }

    pub(super) fn forget_key(&self, agent: &str) {
        locked(&self.held).remove(agent);
    }

    pub(super) fn output(&self, agent: &str) -> Vec<u8> {
        self.attempt(agent).map(|attempt| attempt.terminal.take_output()).unwrap_or_default()
    }

    pub(super) fn input(&self, agent: &str, text: &str) -> Result<()> {
        self.attempt(agent).map_or(Ok(()), |attempt| attempt.terminal.write(text))
    }

    pub(super) fn cancel(&self, agent: &str) {
        if let Some(attempt) = locked(&self.attempts).remove(agent) {
            attempt.cancel.notify_one();
        }
    }

    fn attempt(&self, agent: &str) -> Option<Arc<Attempt>> {
        locked(&self.attempts).get(agent).cloned()
    }

    /// Takes the place of the agent's earlier attempt.
    fn begin(&self, agent: &str) -> Arc<Attempt> {
        let attempt = Arc::<Attempt>::default();
        if let Some(earlier) = locked(&self.attempts).insert(agent.into(), attempt.clone()) {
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

/// An empty folder keeps any project's own settings out of it.
fn program(services: &Services, agent: &str) -> Result<Program> {
    super::program(services, agent, &services.home.folder("sign-in")?)
}

pub(super) fn methods(
    services: &Services,
    runtime: &Runtime,
    agent: &str,
) -> Result<Vec<SignInChoice>> {
    let attempt = services.sign_ins.begin(agent);
    let methods = attempt.run(runtime, acp::sign_in_methods(program(services, agent)?))?;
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

pub(super) fn sign_in(
    services: &Services,
    runtime: &Runtime,
    agent: &str,
    method: &str,
    key: Option<String>,
) -> Result<()> {
    let attempt = services.sign_ins.begin(agent);
    let program = program(services, agent)?;
    let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    let credential = Credential { method: method.into(), key };
    let way = attempt.run(runtime, acp::sign_in(program, &credential))?;
    if let Way::Terminal(login) = &way {
        attempt.run(runtime, attempt.terminal.run(login))?;
    }
    services.sign_ins.forget_key(agent);
    if let Way::Key { agent_stores_it: false } = way {
        locked(&services.sign_ins.held).insert(agent.into(), credential);
    }
    Ok(())
}
