use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the Settings page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SettingsView {
    pub path: String,
    /// Why `settings.json` cannot be read.
    pub problem: Option<String>,
    /// Why the login shell's variables are missing.
    pub environment_problem: Option<String>,
    pub presets: Vec<PresetStatus>,
    pub agents: Vec<ListedEntry>,
    pub servers: Vec<ListedEntry>,
    pub editor: String,
    pub trust: Vec<ProjectTrust>,
}

/// The user's answer to whether Gemini may trust a project's folder and its worktrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ProjectTrust {
    pub root: String,
    pub trusted: bool,
}

/// A preset is not installed if it has neither `found_at` nor `version`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PresetStatus {
    pub name: String,
    /// Where it is on the PATH. Frond does not update such a copy.
    pub found_at: Option<String>,
    pub version: Option<String>,
    /// The version that Frond is tested with.
    pub pinned: String,
}

/// An agent of the ACP registry that is no preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RegistryAgent {
    pub id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    /// What installing it would do, in words. Absent if it has no build for this system.
    pub installation: Option<String>,
    /// The version that Frond has installed.
    pub installed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Agents,
    Servers,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ListedEntry {
    pub name: String,
    /// Absent if it cannot be read.
    pub entry: Option<Entry>,
    /// Why it is not used.
    pub problem: Option<String>,
}

/// A custom agent or an MCP server, as its form has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Entry {
    pub name: String,
    pub remote: bool,
    /// The URL if it is remote, else the command.
    pub target: String,
    pub args: Vec<String>,
    /// Lines of `Header: value` if it is remote, else of `VARIABLE=value`.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SignInChoice {
    pub id: String,
    pub name: String,
    pub description: Option<String>,
    pub kind: SignInKind,
    /// What the user loses by choosing it.
    pub warning: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignInKind {
    Terminal,
    /// A key that the agent stores.
    StoredKey,
    /// A key that Frond holds in memory until it quits.
    HeldKey,
    /// The agent signs in by itself, often in a browser.
    Agent,
}

/// Text that must not reach a log.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret")
    }
}
