//! The catalogue of tools. Schemas, discovery and validation all come from it.
//!
//! To add a tool, write a file with its arguments as a struct that implements [`Tool`], and name
//! the struct in [`CATALOGUE`].

mod add_profile_note;
mod discover_tools;
mod get_agent_analytics;
mod get_developer_profile;
mod recall_episodic;
mod recall_short_term;
mod record_interaction;
mod remember_short_term;
mod reply;
mod run_local_script;
mod store_artifact;
mod tool;
mod warm_agent;

use serde_json::Value;

pub(crate) use self::reply::render;
use self::tool::{Entry, Tool, ToolInfo, find_in};
use crate::areas::{interactions::Report, notes::NewNote};
use crate::base::{Caller, Result};
use crate::service::Jfyi;

pub(crate) static CATALOGUE: &[Entry] = &ENTRIES;
static ENTRIES: [Entry; 11] = [
    Entry::of::<discover_tools::DiscoverTools>(),
    Entry::of::<Report>(),
    Entry::of::<get_developer_profile::GetDeveloperProfile>(),
    Entry::of::<NewNote>(),
    Entry::of::<get_agent_analytics::GetAgentAnalytics>(),
    Entry::of::<remember_short_term::RememberShortTerm>(),
    Entry::of::<recall_short_term::RecallShortTerm>(),
    Entry::of::<recall_episodic::RecallEpisodic>(),
    Entry::of::<store_artifact::StoreArtifact>(),
    Entry::of::<run_local_script::RunLocalScript>(),
    Entry::of::<warm_agent::WarmAgent>(),
];

/// The names of all of JFYI's tools.
pub fn tool_names() -> impl Iterator<Item = &'static str> {
    CATALOGUE.iter().map(|entry| entry.info.name)
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    find_in(CATALOGUE, name)
}

// This is the one tool that needs the catalogue that it is in.
impl Tool for discover_tools::DiscoverTools {
    const INFO: ToolInfo = ToolInfo {
        name: "discover_tools",
        description: include_str!("discover_tools.md").trim_ascii_end(),
        cost: 50,
        always_on: true,
        example: r#"{"tool_name": "get_developer_profile", "arguments": {}}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        self.answer(CATALOGUE, jfyi, caller).await
    }
}
