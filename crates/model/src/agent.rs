use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The options, commands and usage that a session's agent last reported. They outlive its process.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AgentReport {
    /// In the agent's own order.
    pub options: Vec<AgentOption>,
    pub commands: Vec<SlashCommand>,
    pub usage: Option<Usage>,
    /// A message can join its running turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub steerable: bool,
    /// The part of the session's cost that the agent no longer counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub earlier_cost: Option<f64>,
}

/// Something about a session that the user can set, such as its mode or model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentOption {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub category: OptionCategory,
    pub value: OptionValue,
    /// Empty for a switch.
    pub choices: Vec<Choice>,
}

impl AgentOption {
    pub fn offers(&self, value: &OptionValue) -> bool {
        match value {
            OptionValue::Choice(id) => self.choices.iter().any(|choice| choice.id == *id),
            OptionValue::Switch(_) => matches!(self.value, OptionValue::Switch(_)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OptionCategory {
    Mode,
    Model,
    Effort,
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum OptionValue {
    Choice(String),
    Switch(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SlashCommand {
    /// Without the slash.
    pub name: String,
    pub description: String,
    /// What to type after it, if it takes anything.
    pub hint: Option<String>,
}

/// How full the agent's context is, in tokens, and what the session has cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Usage {
    #[ts(type = "number")]
    pub used: u64,
    #[ts(type = "number")]
    pub size: u64,
    pub cost: Option<Cost>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub quota: Option<Quota>,
}

/// A limit of the user's account.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    /// Such as "5-hour limit".
    pub name: String,
    /// From 0 to 1.
    pub used: Option<f64>,
    #[ts(type = "string | null")]
    pub resets_at: Option<jiff::Timestamp>,
    pub state: QuotaState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QuotaState {
    Open,
    Near,
    Reached,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Cost {
    pub amount: f64,
    pub currency: String,
}

/// What helps to find out why an agent misbehaves. It covers the time since the agent last started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostics {
    pub running: bool,
    /// Frond's own MCP servers.
    pub servers: Vec<ServerStatus>,
    pub stderr: Vec<String>,
    /// Lines on stdout that were not protocol messages.
    pub stray_output: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerStatus {
    pub name: String,
    /// True only once the agent has really spoken to it.
    pub connected: bool,
}
