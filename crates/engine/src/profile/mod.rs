//! The user's rules, and the record of how agents follow them. JFYI keeps both, and this is the only
//! module that calls it.

mod projects;
mod records;
mod worker;

use std::sync::Arc;

use axum::{Router, http::request::Parts};
use jfyi::{Jfyi, SessionBinding};
pub(crate) use jfyi::{
    Profile as ServedRules, Rule, SessionToken, coerce_arguments, project_key, redact,
    redact_credentials, secret_kinds, tool_names,
};
use model::{Context, Error, RestReply, Result, RuleSource, Session, SessionId, TurnId};
use serde_json::Value;
use tokio::{runtime, sync::oneshot};

use crate::{context::AppContext, corrections};
pub(crate) use projects::ProjectKeys;
use worker::{Request, Worker};

const READ_RULES: &str = "Cannot read your rules";
const UPDATE: &str = "Cannot update the profile";

pub(crate) struct Profile {
    cx: Arc<AppContext>,
    jfyi: Jfyi,
    runtime: runtime::Handle,
    server: jfyi::Server,
    worker: Worker,
}

impl Profile {
    /// Serves JFYI on a loopback port, and Frond's own `tools` beside it.
    pub(crate) fn open(
        cx: Arc<AppContext>,
        runtime: runtime::Handle,
        tools: Router,
    ) -> Result<Self> {
        let jfyi = Jfyi::open(&cx.home.folder("jfyi")?).context("Cannot open the profile")?;
        let server =
            runtime.block_on(jfyi.embed(tools)).context("Cannot start the JFYI service")?;
        let worker = Worker::start(cx.clone(), jfyi.clone())?;
        Ok(Self { cx, jfyi, runtime, server, worker })
    }

    pub(crate) fn server_url(&self) -> &str {
        self.server.url()
    }

    pub(crate) fn project_keys(&self) -> ProjectKeys<'_> {
        ProjectKeys(&self.jfyi)
    }

    /// Ready once JFYI has the session's turns and corrections so far, or a failure has been reported.
    pub(crate) fn updated(&self, session: SessionId) -> oneshot::Receiver<()> {
        let (reply, updated) = oneshot::channel();
        match self.cx.store.read(|db| db.unrecorded_turns()) {
            Ok(marked) if marked.iter().all(|turn| turn.session != session) => _ = reply.send(()),
            _ => self.worker.send(Request::AwaitSession(session, reply)),
        }
        updated
    }

    /// Blocks until the worker has dealt with all commits so far.
    pub(crate) fn flush(&self) {
        self.worker.flush();
    }

    /// Calls JFYI's REST API for a client, which thus sees the effect of its own earlier commands.
    pub(crate) fn request(&self, method: &str, path: &str, body: Option<Value>) -> RestReply {
        self.flush();
        let (status, body) = self.runtime.block_on(self.jfyi.request(method, path, body));
        RestReply { status, body }
    }

    pub(crate) fn sandbox_problem(&self) -> Option<String> {
        self.runtime.block_on(self.jfyi.sandbox_problem())
    }

    /// Includes the rules of other projects, and those that are switched off.
    pub(crate) fn all_rules(&self) -> Result<Vec<Rule>> {
        self.jfyi.rules().context(READ_RULES)
    }

    pub(crate) fn rules_in_force(&self, project_key: &str) -> Result<Vec<Rule>> {
        self.jfyi.rules_in_force(project_key).context(READ_RULES)
    }

    /// The rules that fit an agent's budget, without those whose text it knows already.
    pub(crate) fn served_rules(
        &self,
        project_key: &str,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<ServedRules> {
        self.jfyi.profile_without(project_key, is_known).context(READ_RULES)
    }

    pub(crate) fn add_rule(
        &self,
        text: &str,
        project_key: Option<&str>,
    ) -> Result<(), jfyi::Error> {
        self.jfyi.add_rule(text, project_key)
    }

    /// Makes a rule with the user's own message or correction as its evidence.
    pub(crate) fn make_rule(&self, source: RuleSource, text: &str, everywhere: bool) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::new("Write what the rule should say."));
        }
        let store = &self.cx.store;
        let (evidence, correction) = store.read(|db| records::evidence(db, source))?;
        let project = (!everywhere).then_some(evidence.project_key.as_str());
        self.jfyi.make_rule(text, project, &evidence).context("Cannot make the rule")?;
        correction.map_or(Ok(()), |id| store.write_synced(|db| corrections::dismiss_offer(db, id)))
    }

    /// A failure is only reported, because it is no reason to fail the turn.
    pub(crate) fn note_rules_given(&self, session: &Session, rule_ids: &[i64]) {
        if rule_ids.is_empty() {
            return;
        }
        let noted = self.jfyi.note_given(&session.id.to_string(), &session.agent, rule_ids);
        if let Err(error) = noted.context("Cannot record which rules the session was given") {
            self.cx.report(&error);
        }
    }

    /// Says what went wrong in the session lately, if corrections are becoming more frequent.
    pub(crate) fn hints(&self, session: SessionId) -> Result<Vec<String>> {
        self.jfyi
            .hints_if_worsening(&session.to_string())
            .context("Cannot read the session's hints")
    }

    pub(crate) fn session_token(&self, session: &Session) -> Result<SessionToken> {
        let (session_id, project_key) = (session.id.to_string(), session.project.key.clone());
        let token = self.jfyi.session_token(SessionBinding { session_id, project_key });
        token.context("Cannot make a token for the session")
    }

    /// What the agent records by itself goes to this turn, so that the turn counts once.
    pub(crate) fn set_running_turn(&self, session: SessionId, turn: Option<TurnId>) {
        self.jfyi.set_running_turn(&session.to_string(), turn.map(|it| it.to_string()).as_deref());
    }

    /// Sets who is asked before a session's script runs without a sandbox.
    pub(crate) fn approve_scripts_with<Answer: Future<Output = bool> + Send + 'static>(
        &self,
        approve: impl Fn(Option<SessionId>, String) -> Answer + Send + Sync + 'static,
    ) {
        self.jfyi.approve_scripts_with(move |binding, script| {
            Box::pin(approve(binding.session_id.parse().ok(), script))
        });
    }

    /// Deletes JFYI's record of a session. No turn of it is recorded again until `then` has run.
    pub(crate) fn forget_session<T>(
        &self,
        session: SessionId,
        then: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let _lock = self.cx.home.lock(&worker::lock_name(session))?;
        self.jfyi.forget_session(&session.to_string()).context(UPDATE)?;
        then()
    }

    pub(crate) fn scrub(&self) -> Result<()> {
        self.jfyi.scrub().context(UPDATE)
    }

    pub(crate) fn scrub_without_rewriting(&self) -> Result<()> {
        self.jfyi.scrub_without_rewriting().context(UPDATE)
    }
}

/// The session whose token came with a request to Frond's tools.
pub(crate) fn session_of(request: &Parts) -> Option<SessionId> {
    request.extensions.get::<SessionBinding>()?.session_id.parse().ok()
}
