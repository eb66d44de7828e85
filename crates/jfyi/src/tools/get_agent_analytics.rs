use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::base::{Caller, Result};
use crate::{areas::analytics, service::Jfyi};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GetAgentAnalytics {}

impl Tool for GetAgentAnalytics {
    const INFO: ToolInfo = ToolInfo {
        name: "get_agent_analytics",
        description: include_str!("get_agent_analytics.md").trim_ascii_end(),
        cost: 30,
        always_on: false,
        example: "{}",
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let user = caller.user;
        let agents =
            jfyi.read(move |db| analytics::agents(db, user, analytics::Period::default())).await?;
        let agents = agents.into_iter().map(|agent| {
            json!({
                "name": agent.name,
                "model": agent.model,
                "interactions": agent.total_interactions,
                "sessions": agent.sessions,
                "correction_rate_pct": agent.correction_rate_pct,
                "avg_friction": agent.avg_friction_score,
                "alignment": agent.alignment_score,
                "avg_correction_latency_s": agent.avg_correction_latency_s,
                "timed_corrections": agent.timed_corrections,
            })
        });
        Ok(json!({ "agents": agents.collect::<Value>() }))
    }
}
