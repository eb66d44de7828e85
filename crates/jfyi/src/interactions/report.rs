//! Recording a new interaction.

use std::sync::Arc;

use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::Deserialize;
use uuid::Uuid;

use super::{Scored, excerpt, note_correction, scored};
use crate::{
    Jfyi,
    arguments::{self, given},
    caller::Caller,
    database::now,
    error::Result,
    friction::Outcome,
    preferences,
    rules::{self, Rule, boosts},
    service::unblock,
    sessions,
    similarity::Embeddings,
};

/// An uncorrected response of this many characters is a vibe match.
const LONG_RESPONSE: usize = 500;
/// How much of a prompt, and of a response, is compared with the rules.
const COMPARED_LENGTH: usize = 4000;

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
    excerpts: [String; 2],
    long_response: bool,
    relevant_rules: Vec<i64>,
}

impl Report {
    pub(crate) async fn record(self, jfyi: &Jfyi, caller: &Caller) -> Result<Scored> {
        let (caller, bound) = (caller.clone(), caller.bound_project());
        let project = given(&self.project_context).or(given(&bound));
        let project = project.map(|key| rules::project_id("project_context", key)).transpose()?;
        let in_scope = if self.has_long_response() {
            let project = project.clone();
            jfyi.read(move |db| rules::served(db, caller.user, project.as_deref())).await?
        } else {
            Vec::new()
        };
        // Redaction and similarity can be slow, so they run while no connection is held.
        let embeddings = jfyi.embeddings().clone();
        let interaction = unblock(move || self.prepare(project, &in_scope, &embeddings)).await?;
        let may_excerpt = jfyi.settings().store_excerpts;
        let scored = jfyi.write(move |db| interaction.store(db, &caller, may_excerpt)).await?;
        jfyi.recorded().notify_one();
        Ok(scored)
    }

    fn has_long_response(&self) -> bool {
        self.response.chars().nth(LONG_RESPONSE - 1).is_some()
    }

    fn prepare(
        self,
        project_id: Option<String>,
        in_scope: &[Rule],
        embeddings: &Arc<Embeddings>,
    ) -> Result<Interaction> {
        Ok(Interaction {
            agent_name: arguments::line("agent_name", &self.agent_name)?,
            model: arguments::optional_line("model", &self.model)?,
            project_id,
            outcome: Outcome::new(self.was_corrected, self.correction_latency_s, self.num_edits)?,
            correction_reason: given(&self.correction_reason).map(excerpt),
            excerpts: [excerpt(&self.prompt), excerpt(&self.response)],
            long_response: self.has_long_response(),
            relevant_rules: self.relevant(in_scope, embeddings)?,
            session_id: self.session_id,
        })
    }

    fn relevant(&self, rules: &[Rule], embeddings: &Arc<Embeddings>) -> Result<Vec<i64>> {
        if rules.is_empty() {
            return Ok(Vec::new());
        }
        let parts = [&self.prompt, &self.response];
        let exchange = parts.map(|text| arguments::shorten(text, COMPARED_LENGTH));
        let concerned =
            embeddings.similarity().concerns(&exchange, rules.iter().map(|rule| &rule.text))?;
        Ok(rules.iter().zip(concerned).filter_map(|(rule, yes)| yes.then_some(rule.id)).collect())
    }
}

impl Interaction {
    fn store(self, db: &Connection, caller: &Caller, may_excerpt: bool) -> Result<Scored> {
        let (user, outcome) = (caller.user, self.outcome);
        let session_id = sessions::resolve(db, caller, given(&self.session_id))?;
        let agent_id: i64 = db
            .prepare_cached(
                "INSERT INTO agents (user_id, name, model) VALUES (?, ?, ?)
                 ON CONFLICT DO UPDATE SET model = ifnull(excluded.model, model) RETURNING id",
            )?
            .query_row(params![user, self.agent_name, self.model], |row| row.get(0))?;
        let id = db
            .prepare_cached(
                "INSERT INTO interactions (user_id, agent_id, session_id, project_id, was_corrected,
                     correction_latency_s, num_edits, friction, long_response, created_at)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .insert(params![
                user,
                agent_id,
                session_id.unwrap_or_else(|| Uuid::now_v7().to_string()),
                self.project_id,
                outcome.was_corrected,
                outcome.latency_s,
                outcome.edits,
                outcome.friction(),
                self.long_response,
                now(),
            ])?;
        if may_excerpt && preferences::store_excerpts(db, user)? {
            let [prompt, response] = &self.excerpts;
            db.prepare_cached(
                "INSERT INTO excerpts (interaction_id, user_id, prompt, response)
                 VALUES (?, ?, ?, ?)",
            )?
            .execute(params![id, user, prompt, response])?;
        }
        boosts::relate(db, id, &self.relevant_rules)?;
        if outcome.was_corrected {
            note_correction(db, id, self.correction_reason, outcome)?;
        } else {
            boosts::give(db, id)?;
        }
        scored(db, id, outcome)
    }
}
