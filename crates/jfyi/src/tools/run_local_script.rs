use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::tool::{Tool, ToolInfo};
use crate::base::{Caller, Result, arguments};
use crate::{areas::artifacts, service::Jfyi};

const SCRIPT_LIMIT: usize = 20_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RunLocalScript {
    /// The id or the handle from store_artifact, or latest
    artifact_id: String,
    /// Python 3 with its standard library, 10 s and 512 MiB. No network and no other files
    script: String,
}

impl Tool for RunLocalScript {
    const INFO: ToolInfo = ToolInfo {
        name: "run_local_script",
        description: include_str!("run_local_script.md").trim_ascii_end(),
        cost: 30,
        always_on: false,
        example: r#"{"artifact_id": "latest", "script": "print(open(artifact_path).read().count('ERROR'))"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        let Self { artifact_id, script } = self;
        arguments::bounded("script", &script, SCRIPT_LIMIT)?;
        let owner = caller.clone();
        let artifact = jfyi.read(move |db| artifacts::find(db, &owner, &artifact_id)).await?;
        Ok(jfyi.scripts().run(caller, &artifact, &script).await?.into())
    }
}
