use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::base::{Caller, Result};
use crate::{areas::interactions::Report, service::Jfyi};

impl Tool for Report {
    const INFO: ToolInfo = ToolInfo {
        name: "record_interaction",
        description: include_str!("record_interaction.md").trim_ascii_end(),
        cost: 120,
        always_on: true,
        example: r#"{"agent_name": "claude", "prompt": "Rename the module", "response": "Done.", "was_corrected": false}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let recorded = jfyi.record_interaction(caller, self).await?;
        Ok(json!({
            "agent": recorded.agent_name,
            "session": recorded.session_id,
            "friction_score": recorded.friction_score,
            "factors": recorded.factors,
        }))
    }
}
