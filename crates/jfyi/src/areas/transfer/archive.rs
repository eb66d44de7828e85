//! The format of an export. Files that have been released must stay readable for ever, which is why
//! these types are not those of the REST replies.

use std::collections::HashSet;

use guards::Guard;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::areas::tour;
use crate::base::{Error, Result, arguments};

const FORMAT: &str = "jfyi-export";
const VERSION: u64 = 1;
const EXPECTED: &str = "Give a file from Export profile or /api/export/all. `jfyi import` also \
    reads the original server's jfyi.db.";

/// Each archive with its user's name, or with none if it goes to the user who imports.
pub(super) type UserArchives = Vec<(Option<String>, Archive)>;

/// One user's data. An `id` means something only within the file
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Archive {
    format: String,
    version: u64,
    pub(super) rules: Vec<ArchivedRule>,
    pub(super) notes: Vec<ArchivedNote>,
    pub(super) agents: Vec<ArchivedAgent>,
    pub(super) interactions: Vec<ArchivedInteraction>,
    pub(super) friction_events: Vec<ArchivedEvent>,
    pub(super) episodes: Vec<ArchivedEpisode>,
    #[serde(default)]
    pub(super) remarks: Vec<ArchivedRemark>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub(super) struct Time(#[schemars(with = "String", extend("format" = "date-time"))] pub Timestamp);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedRule {
    pub text: String,
    pub category: String,
    /// Null for a global rule
    pub project_id: Option<String>,
    pub confidence: f64,
    pub enabled: bool,
    pub source_note_ids: Vec<i64>,
    pub created_at: Time,
    pub updated_at: Time,
    #[serde(default)]
    pub deliveries: Vec<ArchivedDelivery>,
    /// One that allows or runs something is imported as `pending`
    #[serde(default)]
    pub guards: Vec<Guard>,
    #[serde(default)]
    pub send_back: bool,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedDelivery {
    pub session_id: String,
    pub agent_name: String,
    pub given_at: Time,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedNote {
    pub id: i64,
    pub text: String,
    pub category: String,
    pub confidence: f64,
    pub agent_name: Option<String>,
    pub source: String,
    pub created_at: Time,
    pub updated_at: Time,
    pub session_id: Option<String>,
    pub place: Option<String>,
    pub project_id: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedRemark {
    pub key: String,
    pub session_id: String,
    /// Null if the user deleted the note
    pub note_id: Option<i64>,
    /// The turn that it corrects
    pub interaction_id: Option<i64>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedAgent {
    pub name: String,
    pub model: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedInteraction {
    pub id: i64,
    pub agent_name: String,
    pub session_id: String,
    pub project_id: Option<String>,
    pub was_corrected: bool,
    pub correction_latency_s: Option<f64>,
    pub num_edits: u32,
    pub friction_score: f64,
    pub long_response: bool,
    pub summarized: bool,
    pub prompt_excerpt: Option<String>,
    pub response_excerpt: Option<String>,
    pub created_at: Time,
    /// Null unless an embedding program observed it
    pub turn: Option<ArchivedTurn>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedTurn {
    pub key: String,
    pub digest: Option<String>,
    pub user_reason: Option<String>,
    pub user_latency_s: Option<f64>,
    pub agent_reason: Option<String>,
    pub agent_latency_s: Option<f64>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedEvent {
    pub agent_name: String,
    pub session_id: Option<String>,
    pub interaction_id: Option<i64>,
    pub event_type: String,
    pub description: String,
    pub created_at: Time,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ArchivedEpisode {
    pub session_id: String,
    pub event_type: String,
    pub summary: String,
    pub interactions: u32,
    pub corrections: u32,
    pub model: Option<String>,
    pub fallback_reason: Option<String>,
    pub created_at: Time,
}

impl Archive {
    pub(super) fn empty() -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            rules: Vec::new(),
            notes: Vec::new(),
            agents: Vec::new(),
            interactions: Vec::new(),
            friction_events: Vec::new(),
            episodes: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub(crate) fn parse(file: &[u8]) -> Result<Self> {
        let refuse = |problem: String| Error::Invalid(format!("{problem}. {EXPECTED}"));
        // Windows PowerShell saves redirected output as UTF-16, which its byte order mark tells.
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
        if is_malformed {
            return Err(refuse("It is not UTF-8 or UTF-16 text".into()));
        }
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| refuse(format!("It is not JSON: {cause}")))?;
        if json["format"] != FORMAT {
            return Err(refuse(format!(
                "It is not a profile export: its `format` is not \"{FORMAT}\""
            )));
        }
        if let Some(version) = json["version"].as_u64().filter(|version| *version > VERSION) {
            let problem =
                format!("is {version}, from a newer JFYI. Update this program to read it");
            return Err(Error::invalid("version", problem));
        }
        let mut archive: Self = arguments::parse(json)?;
        archive.remove_tour();
        Ok(archive)
    }

    /// Exports of earlier versions hold the turns of Frond's tour, which an import must not bring
    /// back. What the user wrote during the tour stays, as notes and rules.
    fn remove_tour(&mut self) {
        let turns: Vec<_> =
            self.interactions.extract_if(.., |it| it.agent_name == tour::AGENT).collect();
        let ids: HashSet<i64> = turns.iter().map(|it| it.id).collect();
        let sessions: HashSet<&str> = turns.iter().map(|it| &*it.session_id).collect();
        self.agents.retain(|it| it.name != tour::AGENT);
        self.friction_events.retain(|it| it.agent_name != tour::AGENT);
        self.episodes.retain(|it| !sessions.contains(&*it.session_id));
        for remark in &mut self.remarks {
            remark.interaction_id.take_if(|id| ids.contains(id));
        }
        for rule in self.rules.iter_mut().filter(|rule| rule.project_id.is_none()) {
            rule.deliveries.retain(|it| it.agent_name != tour::AGENT);
        }
    }
}
