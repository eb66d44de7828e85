use rusqlite::{Connection, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::{memory::episodes, sessions};
use crate::base::{Caller, Result, UserId, arguments, select, shorten};
use crate::service::Jfyi;

const INSTRUCTIONS: &str = include_str!("brief_instructions.md");
const NO_BRIEF: &str = include_str!("no_brief.md").trim_ascii_end();
const MAX_SESSIONS: u32 = 5;
const MAX_EXAMPLES: usize = 5;
const SUMMARIES_PER_SESSION: u32 = 2;
/// Keeps a brief near the cost that the catalogue gives.
const QUOTE_LENGTH: usize = 160;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WarmAgent {
    /// Your name
    agent_name: Option<String>,
}

#[derive(Serialize)]
struct GoodSession {
    agent: String,
    interactions: u32,
    summaries: Vec<String>,
    excerpts: Vec<Exchange>,
}

#[derive(PartialEq, Serialize)]
struct Exchange {
    prompt: String,
    response: String,
}

impl Tool for WarmAgent {
    const INFO: ToolInfo = ToolInfo {
        name: "warm_agent",
        description: include_str!("warm_agent.md").trim_ascii_end(),
        cost: 300,
        always_on: false,
        example: r#"{"agent_name": "claude"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let agent = arguments::optional_line("agent_name", &self.agent_name)?;
        let user = caller.user;
        let sessions = jfyi.read(move |db| good_sessions(db, user)).await?;
        if sessions.is_empty() {
            return Ok(NO_BRIEF.into());
        }
        let mut reply = json!({
            "vibe_brief_for": agent.as_deref().unwrap_or("any agent"),
            "uncorrected_sessions": sessions.len(),
            "interactions": sessions.iter().map(|session| session.interactions).sum::<u32>(),
            "source": "statistics and excerpts",
        });
        if let Some(client) = &jfyi.settings().anthropic
            && sessions.iter().any(GoodSession::has_text)
        {
            match client.generate(jfyi.database(), INSTRUCTIONS, &json!(sessions)).await {
                Ok(examples) => {
                    reply["source"] = client.model.clone().into();
                    reply["examples"] = listed(&examples);
                    return Ok(reply);
                }
                Err(failure) => reply["fallback_reason"] = failure.to_string().into(),
            }
        }
        reply["examples"] = quoted(&sessions);
        Ok(reply)
    }
}

impl GoodSession {
    fn has_text(&self) -> bool {
        !self.excerpts.is_empty() || !self.summaries.is_empty()
    }
}

fn good_sessions(db: &Connection, user: UserId) -> Result<Vec<GoodSession>> {
    // The latest few, and of those the least edited first.
    let excerpts = "SELECT prompt, response FROM (
                        SELECT id, friction FROM interactions WHERE user_id = ? AND session_id = ?
                        ORDER BY created_at DESC, id DESC LIMIT ?)
                    CROSS JOIN excerpts ON interaction_id = id ORDER BY friction, id DESC";
    let mut good = Vec::new();
    for session in sessions::latest_uncorrected(db, user, MAX_SESSIONS)? {
        let id = &session.session_id;
        let summaries = episodes::newest(db, user, id, SUMMARIES_PER_SESSION)?;
        good.push(GoodSession {
            agent: session.agent_name,
            interactions: session.total_interactions,
            summaries: summaries.into_iter().map(|episode| episode.summary).collect(),
            excerpts: select(db, excerpts, params![user, id, MAX_EXAMPLES as u32], |row| {
                Ok(Exchange { prompt: row.get(0)?, response: row.get(1)? })
            })?,
        });
    }
    Ok(good)
}

/// The items of the model's list, or all that it wrote if that is no list.
fn listed(text: &str) -> Value {
    let lined = format!("\n{text}");
    let items: Vec<&str> = lined.split("\n- ").skip(1).take(MAX_EXAMPLES).map(str::trim).collect();
    if items.is_empty() { json!([text]) } else { json!(items) }
}

/// Distinct exchanges, taken from each session in turn. A session without any gives its figures.
fn quoted(sessions: &[GoodSession]) -> Value {
    let mut chosen: Vec<&Exchange> = Vec::new();
    for rank in 0..MAX_EXAMPLES {
        for exchange in sessions.iter().filter_map(|session| session.excerpts.get(rank)) {
            if !chosen.contains(&exchange) {
                chosen.push(exchange);
            }
        }
    }
    let exchanges = chosen.into_iter().map(|exchange| {
        json!({
            "prompt": shorten(&exchange.prompt, QUOTE_LENGTH),
            "accepted_response": shorten(&exchange.response, QUOTE_LENGTH),
        })
    });
    let figures = sessions.iter().filter(|session| session.excerpts.is_empty()).map(|session| {
        json!({ "agent": session.agent, "uncorrected_interactions": session.interactions })
    });
    exchanges.chain(figures).take(MAX_EXAMPLES).collect()
}
