use aide::{OperationInput, axum::ApiRouter, generate::GenContext, openapi::Operation};
use axum::{
    Json,
    body::Bytes,
    extract::{DefaultBodyLimit, FromRequest, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::extract::{JsonBody, Owner, QueryString};
use super::{errors::Problem, openapi::routes, responses::Markdown};
use crate::areas::rules;
use crate::areas::transfer::{self, Archive, Tally};
use crate::base::{Caller, Result, Scope, unblock};
use crate::service::Jfyi;

/// An export holds a whole history, so the limit of other requests would refuse most.
const IMPORT_LIMIT_MIB: usize = 256;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    let export = routes! {
        get "/export/all" => export_all, "The user's data, for `jfyi import`";
        get "/export/agents-md" => export_agents_md, "The rules in force, as an AGENTS.md";
    };
    let import = routes! {
        post "/import" => import_all, "Add what is missing from an export";
    };
    export.merge(import.layer(DefaultBodyLimit::max(IMPORT_LIMIT_MIB << 20)))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Project {
    /// A git remote, path or folder name. Without it, only global rules are given
    pub project_context: Option<String>,
}

/// An export as it was sent. [`Archive::parse`] decodes it, and explains what is wrong with it.
struct ExportFile(Bytes);

impl<S: Send + Sync> FromRequest<S> for ExportFile {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        Bytes::from_request(request, state).await.map(Self).map_err(|refusal| {
            if refusal.status() != StatusCode::PAYLOAD_TOO_LARGE {
                return refusal.into_response();
            }
            let detail = format!("The file is over {IMPORT_LIMIT_MIB} MiB. Use `jfyi import`.");
            (refusal.status(), Json(Problem { detail })).into_response()
        })
    }
}

impl OperationInput for ExportFile {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        JsonBody::<Archive>::operation_input(context, operation);
    }
}

async fn export_all(State(jfyi): State<Jfyi>, Owner(user): Owner) -> Result<Json<Archive>> {
    jfyi.read(move |db| transfer::export(db, user)).await.map(Json)
}

async fn import_all(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    ExportFile(file): ExportFile,
) -> Result<Json<Tally>> {
    let archive = unblock(move || Archive::parse(&file)).await?;
    let store_excerpts = jfyi.settings().store_excerpts;
    jfyi.write_synced(move |db| transfer::merge(db, user, &archive, store_excerpts)).await.map(Json)
}

async fn export_agents_md(
    State(jfyi): State<Jfyi>,
    caller: Caller,
    QueryString(Project { project_context }): QueryString<Project>,
) -> Result<Markdown> {
    let (user, project) = (caller.user, caller.project(&project_context).map(str::to_owned));
    let rules = jfyi.read(move |db| rules::in_force(db, user, project.as_deref())).await?;
    if caller.scope == Scope::Agent {
        jfyi.record_fetch(&caller, None, &rules).await;
    }
    Ok(Markdown(transfer::agents_md(&rules)))
}
