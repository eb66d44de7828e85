use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The hooks through which agents ask Frond before a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum HookCommand {
    /// One for each agent that can be chosen.
    Enforcement,
    /// One for each agent that has settings on this machine. It changes nothing.
    TerminalHooks,
    /// Adds Frond's hook to the agents' own settings, or takes it out.
    SetTerminalHooks { installed: bool },
}
