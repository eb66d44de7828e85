use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Entry, Secret, Section};

/// Agents and their settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum AgentCommand {
    /// Lists the agents, reading `settings.json` afresh.
    ListAgents,
    ReadSettings,
    /// `previous` is the name that the entry has in the file, unless it is new.
    SaveEntry {
        section: Section,
        previous: Option<String>,
        entry: Entry,
    },
    RemoveEntry {
        section: Section,
        name: String,
    },
    SetEditor {
        command: String,
    },
    /// With `trusted` left out, the project's next session asks again.
    SetTrust {
        root: String,
        trusted: Option<bool>,
    },
    /// Installs a preset's pinned version, or its latest. Answers when that has ended.
    InstallAgent {
        agent: String,
        latest: bool,
    },
    /// Fetches the ACP registry.
    ListRegistry,
    /// Installs the version that was listed, as a custom agent. Answers when that has ended.
    InstallFromRegistry {
        id: String,
        version: String,
    },
    /// Adds a custom agent that runs a preset with a login and settings of its own.
    AddAccount {
        agent: String,
        name: String,
    },
    /// A line of progress, while the agent is being installed.
    InstallProgress {
        agent: String,
    },
    CancelInstall {
        agent: String,
    },
    SignInMethods {
        agent: String,
    },
    /// Answers when the sign-in has ended.
    SignIn {
        agent: String,
        method: String,
        key: Option<Secret>,
    },
    /// What a terminal sign-in has printed since the last call.
    TerminalOutput {
        agent: String,
    },
    TerminalInput {
        agent: String,
        text: Secret,
    },
    CancelSignIn {
        agent: String,
    },
}
