use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tool::{Tool, ToolInfo};
use crate::areas::artifacts::{self, Artifact, HANDLE_PREFIX, SIZE_LIMIT};
use crate::areas::session_id;
use crate::base::{Caller, Error, Result, arguments, non_blank};
use crate::service::Jfyi;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct StoreArtifact {
    /// Up to 4 MiB
    content: String,
    /// Such as log or diff
    #[serde(rename = "type")]
    kind: String,
    /// The artifact is deleted with this session. Default: your session
    session_id: Option<String>,
    /// A short summary, given back with the handle
    compiled_view: Option<String>,
}

impl Tool for StoreArtifact {
    const INFO: ToolInfo = ToolInfo {
        name: "store_artifact",
        description: include_str!("store_artifact.md").trim_ascii_end(),
        cost: 20,
        always_on: false,
        example: r#"{"content": "INFO started\nERROR disk full\n", "type": "log"}"#,
    };

    async fn run(self, jfyi: &Jfyi, caller: &Caller) -> Result<Value> {
        if self.content.len() > SIZE_LIMIT {
            let problem = format!("must be at most {} MiB. Store it in parts", SIZE_LIMIT >> 20);
            return Err(Error::invalid("content", problem));
        }
        let kind = arguments::line("type", &self.kind)?;
        let view =
            non_blank(&self.compiled_view).map(|view| arguments::text("compiled_view", view));
        let (view, caller) = (view.transpose()?, caller.clone());
        let quota_mib = jfyi.settings().artifact_quota_mib;
        jfyi.write(move |db| {
            artifacts::check_room(db, caller.user, &self.content, quota_mib)?;
            let session = session_id::resolve(db, &caller, non_blank(&self.session_id))?;
            let artifact = Artifact {
                content: &self.content,
                kind: &kind,
                session_id: session.as_deref(),
                compiled_view: view.as_deref(),
            };
            let id = artifacts::store(db, caller.user, artifact)?;
            let kilobytes = self.content.len().div_ceil(1024);
            let handle = format!("{HANDLE_PREFIX}{id} | type:{kind} | size:{kilobytes}KB");
            let mut reply = json!({ "handle": handle, "artifact_id": id });
            if let Some(view) = view {
                reply["compiled_view"] = view.into();
            }
            Ok(reply)
        })
        .await
    }
}
