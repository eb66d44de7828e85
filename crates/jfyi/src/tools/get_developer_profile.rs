use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::tool::{Tool, ToolInfo};
use crate::base::{Caller, Result, non_blank};
use crate::{areas::rules, service::Jfyi};

const NO_RULES: &str = include_str!("no_rules.md").trim_ascii_end();

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GetDeveloperProfile {
    /// Git remote, path or folder name. Default: your session's project, if known
    project_context: Option<String>,
    /// Only this category
    category: Option<String>,
    // The rules do not depend on it. It says which session was given them.
    session_id: Option<String>,
}

impl Tool for GetDeveloperProfile {
    const INFO: ToolInfo = ToolInfo {
        name: "get_developer_profile",
        description: include_str!("get_developer_profile.md").trim_ascii_end(),
        cost: 40,
        always_on: true,
        example: r#"{"project_context": "git@example.com:team/shop.git"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let (user, project) =
            (caller.user, caller.project(&self.project_context).map(str::to_owned));
        let rules = jfyi.read(move |db| rules::in_force(db, user, project.as_deref())).await?;
        let rules = rules::in_category(rules, non_blank(&self.category))?;
        jfyi.record_fetch(caller, non_blank(&self.session_id), &rules).await;
        Ok(rules::render(&rules).unwrap_or_else(|| NO_RULES.into()).into())
    }
}
