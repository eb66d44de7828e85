use serde::Deserialize;

use ts_rs::TS;

/// Agents and their settings.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum AgentCommand {
    /// Lists the agents, reading `settings.json` afresh.
    ListAgents,
}
