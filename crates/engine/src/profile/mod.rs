//! The user's rules, and the record of how agents follow them. JFYI keeps both, and this is the only
//! module that calls it.

mod guarding;
mod offers;
mod projects;
mod reader;
mod records;
mod worker;

use std::sync::Arc;

use axum::{Router, http::request::Parts};
use jfyi::{Jfyi, SessionBinding};
pub(crate) use jfyi::{
    MAX_GUARDS, NewRule, Profile as ServedRules, Rule, SessionToken, are_opposed, client_for,
    coerce_arguments, project_key, redact, redact_credentials, restates_rule, secret_kinds,
    subject_words, tool_names,
};
use model::{Context, Error, Guard, RestReply, Result, RuleSource, Session, SessionId, TurnId};
use serde_json::Value;
use sqlite_file::CommitListener;
use tokio::{runtime, sync::oneshot};

use crate::{context::AppContext, offers::Source, presets::TOUR};
pub(crate) use guarding::Guards;
use offers::{SAVE_RULE, evidence};
pub(crate) use projects::ProjectKeys;
use reader::READ_RULES;
pub(crate) use reader::RuleReader;
use worker::{Request, Worker};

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
        let jfyi =
            Jfyi::open(&cx.home.folder(reader::FOLDER)?).context("Cannot open the profile")?;
        let server =
            runtime.block_on(jfyi.embed(tools)).context("Cannot start the JFYI service")?;
        let worker = Worker::start(cx.clone(), jfyi.clone())?;
        Ok(Self { cx, jfyi, runtime, server, worker })
    }

    pub(crate) fn listen(&self, on_commit: impl Fn() + Send + Sync + 'static) -> CommitListener {
        self.jfyi.listen(on_commit)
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

    /// The rules in force, and the allowances, which agents are not told.
    pub(crate) fn rules_applying(&self, project_key: &str) -> Result<Vec<Rule>> {
        self.jfyi.rules_applying(project_key).context(READ_RULES)
    }

    /// They are read afresh, so that a rule made a moment ago holds, whichever process made it.
    pub(crate) fn guards(&self, project_key: &str) -> Result<Guards> {
        self.rules_applying(project_key).map(Guards::of)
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

    /// A rule with that text and scope gains the guards that it lacks instead, and is switched on.
    pub(crate) fn save_rule(&self, rule: NewRule) -> Result<Rule> {
        self.jfyi.save_rule(rule, None).context(SAVE_RULE)
    }

    /// As [`Self::save_rule`], for guards that only allow. Agents are not told the text.
    pub(crate) fn add_allowance(
        &self,
        text: &str,
        project: Option<&str>,
        guards: Vec<Guard>,
    ) -> Result<Rule> {
        let rule = NewRule { text, project, guards, send_back: false };
        self.jfyi.save_allowance(rule).context(SAVE_RULE)
    }

    pub(crate) fn delete_rule(&self, id: i64) -> Result<()> {
        self.jfyi.delete_rule(id).context("Cannot remove the rule")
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
        let _imports = self.cx.home.lock(worker::IMPORTS_LOCK)?;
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

/// Rules that the user makes of their own words.
impl Profile {
    /// Makes a rule with the user's own message or correction as its evidence.
    pub(crate) fn make_rule(
        &self,
        source: RuleSource,
        text: &str,
        everywhere: bool,
        guards: Vec<Guard>,
    ) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::new("Write what the rule should say."));
        }
        self.save_from(source, |source| {
            // A rule made for practice must not reach the user's own projects.
            let everywhere = everywhere && source.session.agent != TOUR;
            let project = (!everywhere).then_some(source.session.project.key.as_str());
            let rule = NewRule { text, project, guards, send_back: false };
            self.jfyi.save_rule(rule, evidence(source).as_ref()).context("Cannot make the rule")
        })
    }

    /// Gives a rule the guards that it lacks.
    pub(crate) fn add_guards(
        &self,
        rule: i64,
        guards: Vec<Guard>,
        source: Option<RuleSource>,
    ) -> Result<()> {
        let extend = |source: Option<&Source>| {
            self.jfyi
                .extend_rule(rule, guards, source.and_then(evidence).as_ref())
                .context(SAVE_RULE)
        };
        match source {
            Some(source) => self.save_from(source, |source| extend(Some(source))),
            None => extend(None).map(drop),
        }
    }

    fn save_from<T>(
        &self,
        source: RuleSource,
        save: impl FnOnce(&Source) -> Result<T>,
    ) -> Result<()> {
        let source = self.cx.store.read(|db| Source::read(db, source))?;
        save(&source)?;
        self.cx.store.write_synced(|db| db.withdraw_offer(source.session.id, source.id))
    }
}

/// The session whose token came with a request to Frond's tools.
pub(crate) fn session_of(request: &Parts) -> Option<SessionId> {
    request.extensions.get::<SessionBinding>()?.session_id.parse().ok()
}
