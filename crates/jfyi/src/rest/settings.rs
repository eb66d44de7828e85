use aide::axum::ApiRouter;
use axum::{Json, extract::State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{JsonBody, Owner};
use super::openapi::routes;
use crate::base::{Error, Result};
use crate::{
    areas::preferences, scripts::SandboxStatus, service::Jfyi, similarity::EmbeddingsStatus,
};

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        get "/settings" => get_settings, "The settings in force";
        put "/settings" => update_settings, "Change the settings given";
        get "/settings/excerpts" => get_excerpt_settings, "The settings for excerpts";
    }
}

#[derive(Serialize, JsonSchema)]
struct ExcerptSettings {
    store_excerpts: bool,
    /// Whether the environment has switched excerpts off, whatever the user chose.
    store_excerpts_locked: bool,
    /// The model that text is sent to, if any.
    summarizer_model: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct InForce {
    #[serde(flatten)]
    excerpts: ExcerptSettings,
    embeddings: EmbeddingsStatus,
    sandbox: SandboxStatus,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SettingsChange {
    store_excerpts: Option<bool>,
}

/// The part of the settings that does not wait for the sandbox to be tried.
async fn get_excerpt_settings(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
) -> Result<Json<ExcerptSettings>> {
    let chosen = jfyi.read(move |db| preferences::store_excerpts(db, user)).await?;
    let settings = jfyi.settings();
    Ok(Json(ExcerptSettings {
        store_excerpts: chosen && settings.store_excerpts,
        store_excerpts_locked: !settings.store_excerpts,
        summarizer_model: settings.anthropic.as_ref().map(|client| client.model.clone()),
    }))
}

async fn get_settings(State(jfyi): State<Jfyi>, owner: Owner) -> Result<Json<InForce>> {
    Ok(Json(InForce {
        excerpts: get_excerpt_settings(State(jfyi.clone()), owner).await?.0,
        sandbox: jfyi.scripts().sandbox_status().await,
        embeddings: jfyi.embeddings().status(),
    }))
}

async fn update_settings(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    JsonBody(change): JsonBody<SettingsChange>,
) -> Result<Json<InForce>> {
    if let Some(store) = change.store_excerpts {
        if store && !jfyi.settings().store_excerpts {
            let problem = "is held off by JFYI_STORE_EXCERPTS. Unset that and restart";
            return Err(Error::invalid("store_excerpts", problem));
        }
        jfyi.write_synced(move |db| preferences::set_store_excerpts(db, user, store)).await?;
    }
    get_settings(State(jfyi), Owner(user)).await
}
