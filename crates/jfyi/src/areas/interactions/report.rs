//! Recording a new interaction.

use std::sync::Arc;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;
use uuid::Uuid;

use super::store::{Origin, Scored, excerpt, record_correction, scored};
use super::{exchange::Exchange, turns};
use crate::areas::rules::{self, boosts};
use crate::areas::{friction::Outcome, project::project_id, session_id};
use crate::base::{Caller, Database, Result, arguments, non_blank, now};
use crate::similarity::Embeddings;

/// An interaction as a caller reports it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Report {
    /// Your name
    agent_name: String,
    prompt: String,
    response: String,
    /// Default: your session, or a new one
    session_id: Option<String>,
    #[serde(default)]
    was_corrected: bool,
    /// Seconds until the correction
    #[schemars(range(min = 0))]
    correction_latency_s: Option<f64>,
    /// Edits the developer made
    #[serde(default)]
    num_edits: u32,
    model: Option<String>,
    /// What was wrong
    correction_reason: Option<String>,
    project_context: Option<String>,
}

/// A report that has been checked, redacted and compared with the rules.
pub(crate) struct Interaction {
    agent_name: String,
    model: Option<String>,
    session_id: Option<String>,
    project_id: Option<String>,
    outcome: Outcome,
    correction_reason: Option<String>,
    exchange: Exchange,
}

impl Report {
    /// Redaction and similarity can be slow, so call this while no connection is held.
    pub(crate) fn prepare(
        self,
        caller: &Caller,
        database: &Database,
        embeddings: &Arc<Embeddings>,
    ) -> Result<Interaction> {
        let project = caller.project(&self.project_context);
        let project_id = project.map(|key| project_id("project_context", key)).transpose()?;
        let in_scope =
            || database.read(|db| rules::in_force(db, caller.user, project_id.as_deref()));
        Ok(Interaction {
            agent_name: arguments::line("agent_name", &self.agent_name)?,
            model: arguments::optional_line("model", &self.model)?,
            outcome: Outcome::new(self.was_corrected, self.correction_latency_s, self.num_edits)?,
            correction_reason: non_blank(&self.correction_reason).map(excerpt),
            exchange: Exchange::new([&self.prompt, &self.response], in_scope, embeddings)?,
            project_id,
            session_id: self.session_id,
        })
    }
}

impl Interaction {
    pub(crate) fn store(
        self,
        db: &Connection,
        caller: &Caller,
        store_excerpts: bool,
    ) -> Result<Scored> {
        let (user, outcome) = (caller.user, self.outcome);
        let origin = self.origin(db, caller, non_blank(&self.session_id))?;
        let id = origin.insert(db, user, None, outcome, self.exchange.long_response)?;
        self.exchange.attach(db, user, id, store_excerpts)?;
        if outcome.was_corrected {
            record_correction(db, id, self.correction_reason, outcome)?;
        } else {
            boosts::grant(db, id)?;
        }
        scored(db, id, outcome)
    }

    /// Adds the report to the running turn of the token's session. The report's own session id is
    /// ignored, because agents make such ids up.
    pub(crate) fn join_turn(self, db: &Connection, caller: &Caller, key: &str) -> Result<Scored> {
        let (key, origin) = (arguments::line("key", key)?, self.origin(db, caller, None)?);
        let Self { outcome, correction_reason, exchange, .. } = self;
        turns::report(db, caller.user, &key, &origin, outcome, correction_reason, &exchange)
    }

    fn origin(&self, db: &Connection, caller: &Caller, session: Option<&str>) -> Result<Origin> {
        let session_id = session_id::resolve(db, caller, session)?;
        Ok(Origin {
            agent_name: self.agent_name.clone(),
            model: self.model.clone(),
            session_id: session_id.unwrap_or_else(|| Uuid::now_v7().to_string()),
            project_id: self.project_id.clone(),
            at: now(),
        })
    }
}
