use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{About, Tool};
use crate::{
    Jfyi,
    arguments::{self, given},
    caller::Caller,
    error::Result,
    friction::{Outcome, round},
    interactions::{self, Interaction, excerpt},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RecordInteraction {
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
}

impl Tool for RecordInteraction {
    const ABOUT: About = About {
        name: "record_interaction",
        description: include_str!("record_interaction.md").trim_ascii_end(),
        cost: 120,
        always_on: true,
        example: r#"{"agent_name": "claude", "prompt": "Rename the module", "response": "Done.", "was_corrected": false}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let outcome = Outcome::new(self.was_corrected, self.correction_latency_s, self.num_edits)?;
        let store_excerpts = jfyi.settings().store_excerpts;
        let caller = caller.clone();
        jfyi.write(move |db| {
            let session = interactions::resolve_session(db, &caller, given(&self.session_id))?;
            let interaction = Interaction {
                agent_name: arguments::line("agent_name", &self.agent_name)?,
                model: given(&self.model)
                    .map(|model| arguments::line("model", model))
                    .transpose()?,
                session_id: session.unwrap_or_else(|| Uuid::now_v7().to_string()),
                project_id: caller.bound_project(),
                outcome,
                correction_reason: given(&self.correction_reason).map(excerpt),
                excerpts: store_excerpts.then(|| [excerpt(&self.prompt), excerpt(&self.response)]),
            };
            interactions::record(db, caller.user, &interaction)?;
            Ok(json!({
                "agent": interaction.agent_name,
                "session": interaction.session_id,
                "friction_score": round(outcome.friction(), 3),
                "factors": outcome.factors(),
            }))
        })
        .await
    }
}
