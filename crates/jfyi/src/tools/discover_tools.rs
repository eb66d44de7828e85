use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::tool::{Entry, ToolInfo, find_in};
use crate::base::{Caller, Error, Result, non_blank};
use crate::service::{Jfyi, settings::DiscoveryLimits};
use crate::similarity::Similarity;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DiscoverTools {
    tool_name: Option<String>,
    /// Arguments to call the tool with
    arguments: Option<Map<String, Value>>,
    /// What you want to do; narrows the list
    query: Option<String>,
}

impl DiscoverTools {
    pub(super) async fn answer(
        self,
        catalogue: &'static [Entry],
        jfyi: &Jfyi,
        caller: &Caller,
    ) -> Result<Value> {
        let tool = non_blank(&self.tool_name).map(|name| find_in(catalogue, name)).transpose();
        let tool = tool.map_err(|error| Error::invalid("tool_name", error))?;
        match (tool, self.arguments) {
            (Some(tool), Some(arguments)) => tool.call(jfyi, caller, arguments.into()).await,
            (Some(tool), None) => Ok(describe(tool)),
            (None, Some(arguments)) if !arguments.is_empty() => {
                Err(Error::invalid("tool_name", "is required with `arguments`"))
            }
            (None, _) => {
                let tools: Vec<&ToolInfo> = catalogue.iter().map(|tool| &tool.info).collect();
                let Some(query) = non_blank(&self.query).map(str::to_owned) else {
                    return Ok(list(tools));
                };
                let limits = jfyi.settings().discovery;
                jfyi.compare(move |similarity| {
                    let mut reply = list(select(tools, &query, similarity, limits)?);
                    if let Some(reason) = similarity.fallback_reason() {
                        reply["ranking"] = format!("by shared words: {reason}").into();
                    }
                    Ok(reply)
                })
                .await
            }
        }
    }
}

fn list(tools: Vec<&ToolInfo>) -> Value {
    json!({ "tools": tools.into_iter().map(summarize).collect::<Vec<_>>() })
}

fn summarize(tool: &ToolInfo) -> Value {
    json!({
        "name": tool.name,
        "description": tool.description,
        "token_cost": tool.cost,
        "always_on": tool.always_on,
    })
}

fn describe(tool: &Entry) -> Value {
    let mut description = summarize(&tool.info);
    description["schema"] = tool.schema().clone().into();
    description["example"] = tool.info.example.into();
    description
}

/// The always-on tools and the best matches that fit the limits, best first.
fn select<'a>(
    tools: Vec<&'a ToolInfo>,
    query: &str,
    similarity: &Similarity,
    mut left: DiscoveryLimits,
) -> Result<Vec<&'a ToolInfo>> {
    let texts = tools.iter().map(|tool| format!("{} {}", tool.name, tool.description));
    let mut ranked: Vec<_> = similarity.scores(query, texts)?.into_iter().zip(tools).collect();
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut selected = Vec::new();
    for (score, tool) in ranked {
        if tool.always_on {
            selected.push(tool);
        } else if score > 0.0 && left.tools > 0 && tool.cost <= left.tokens {
            left.tools -= 1;
            left.tokens -= tool.cost;
            selected.push(tool);
        }
    }
    Ok(selected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_keeps_the_best_matches_that_fit_and_the_always_on_tools() {
        let tool = |name, description, cost, always_on| ToolInfo {
            name,
            description,
            cost,
            always_on,
            example: "{}",
        };
        let tools = [
            tool("profile", "Reads rules", 40, true),
            tool("search", "Searches stored logs, files, diffs and other output", 20, false),
            tool("keep", "Stores a log", 300, false),
            tool("weather", "Tells the weather", 1, false),
        ];
        let names = |count, tokens| -> Vec<&str> {
            let limits = DiscoveryLimits { tools: count, tokens };
            select(tools.iter().collect(), "store my logs", &Similarity::Words(None), limits)
                .unwrap()
                .iter()
                .map(|t| t.name)
                .collect()
        };
        assert_eq!(names(3, 2000), ["keep", "search", "profile"]);
        assert_eq!(names(1, 2000), ["keep", "profile"]);
        assert_eq!(names(3, 310), ["keep", "profile"]);
        assert_eq!(names(3, 299), ["search", "profile"]);
    }
}
