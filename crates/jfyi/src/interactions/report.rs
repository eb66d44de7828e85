//! Recording a new interaction.

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;
use uuid::Uuid;

use super::{Exchange, Origin, Scored, excerpt, note_correction, scored, turns::OwnReport};
use crate::{
    Jfyi,
    arguments::{self, given},
    caller::Caller,
    database::now,
    error::Result,
    friction::Outcome,
    rules::{self, boosts},
    service::unblock,
    sessions, summarizer,
};

/// An interaction as a caller tells it.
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
struct Interaction {
    agent_name: String,
    model: Option<String>,
    session_id: Option<String>,
    project_id: Option<String>,
    outcome: Outcome,
    correction_reason: Option<String>,
    exchange: Exchange,
}

impl Report {
    pub(crate) async fn record(self, jfyi: &Jfyi, caller: &Caller) -> Result<Scored> {
        let running = caller.bound_session().and_then(|id| jfyi.running_turns().get(&id).cloned());
        let (jfyi, caller) = (jfyi.clone(), caller.clone());
        unblock(move || {
            // Redaction and similarity can be slow, so they run while no connection is held.
            let interaction = self.prepare(&jfyi, &caller)?;
            summarizer::write_and_wake(&jfyi, |db| match running {
                Some(key) => interaction.join_turn(db, &caller, &key),
                None => interaction.store(db, &caller, jfyi.settings().store_excerpts),
            })
        })
        .await
    }

    fn prepare(self, jfyi: &Jfyi, caller: &Caller) -> Result<Interaction> {
        let bound = caller.bound_project();
        let project = given(&self.project_context).or(given(&bound));
        let project_id =
            project.map(|key| rules::project_id("project_context", key)).transpose()?;
        let in_scope = if Exchange::is_long(&self.response) {
            jfyi.database().read(|db| rules::served(db, caller.user, project_id.as_deref()))?
        } else {
            Vec::new()
        };
        Ok(Interaction {
            agent_name: arguments::line("agent_name", &self.agent_name)?,
            model: arguments::optional_line("model", &self.model)?,
            project_id,
            outcome: Outcome::new(self.was_corrected, self.correction_latency_s, self.num_edits)?,
            correction_reason: given(&self.correction_reason).map(excerpt),
            exchange: Exchange::new(&self.prompt, &self.response, &in_scope, jfyi.embeddings())?,
            session_id: self.session_id,
        })
    }
}

impl Interaction {
    fn store(self, db: &Connection, caller: &Caller, may_excerpt: bool) -> Result<Scored> {
        let (user, outcome) = (caller.user, self.outcome);
        let origin = self.origin(db, caller, given(&self.session_id))?;
        let id = origin.insert(db, user, None, outcome, self.exchange.long_response)?;
        self.exchange.attach(db, user, id, may_excerpt)?;
        if outcome.was_corrected {
            note_correction(db, id, self.correction_reason, outcome)?;
        } else {
            boosts::give(db, id)?;
        }
        scored(db, id, outcome)
    }

    /// In the token's session, whichever one the report names: agents make such ids up.
    fn join_turn(self, db: &Connection, caller: &Caller, key: &str) -> Result<Scored> {
        let report = OwnReport {
            key: arguments::line("key", key)?,
            origin: self.origin(db, caller, None)?,
            outcome: self.outcome,
            reason: self.correction_reason,
            long_response: self.exchange.long_response,
        };
        report.store(db, caller.user)
    }

    fn origin(&self, db: &Connection, caller: &Caller, session: Option<&str>) -> Result<Origin> {
        let session_id = sessions::resolve(db, caller, session)?;
        Ok(Origin {
            agent_name: self.agent_name.clone(),
            model: self.model.clone(),
            session_id: session_id.unwrap_or_else(|| Uuid::now_v7().to_string()),
            project_id: self.project_id.clone(),
            at: now(),
        })
    }
}
