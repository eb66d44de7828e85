use axum::{Json, Router, extract::State, routing::get};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::Fields;
use crate::{
    Jfyi,
    error::{Error, Result},
    http::Owner,
    preferences,
    scripts::SandboxStatus,
    similarity::EmbeddingsStatus,
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new()
        .route("/settings", get(read).put(update))
        .route("/settings/excerpts", get(read_excerpts))
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ExcerptSettings {
    store_excerpts: bool,
    /// Whether the environment has switched excerpts off, whatever the user chose.
    store_excerpts_locked: bool,
    /// The model that text is sent to, if any.
    summarizer_model: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct InForce {
    #[serde(flatten)]
    excerpts: ExcerptSettings,
    embeddings: EmbeddingsStatus,
    sandbox: SandboxStatus,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Change {
    store_excerpts: Option<bool>,
}

/// The part of the settings that does not wait for the sandbox to be tried.
async fn read_excerpts(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
) -> Result<Json<ExcerptSettings>> {
    let chosen = jfyi.read(move |db| preferences::store_excerpts(db, user)).await?;
    let settings = jfyi.settings();
    Ok(Json(ExcerptSettings {
        store_excerpts: chosen && settings.store_excerpts,
        store_excerpts_locked: !settings.store_excerpts,
        summarizer_model: settings.anthropic.as_ref().map(|client| client.model().into()),
    }))
}

async fn read(State(jfyi): State<Jfyi>, owner: Owner) -> Result<Json<InForce>> {
    Ok(Json(InForce {
        excerpts: read_excerpts(State(jfyi.clone()), owner).await?.0,
        sandbox: jfyi.scripts().sandbox_status().await,
        embeddings: jfyi.embeddings().status(),
    }))
}

async fn update(
    State(jfyi): State<Jfyi>,
    Owner(user): Owner,
    Fields(change): Fields<Change>,
) -> Result<Json<InForce>> {
    if let Some(store) = change.store_excerpts {
        if store && !jfyi.settings().store_excerpts {
            let problem = "is held off by JFYI_STORE_EXCERPTS. Unset that and restart";
            return Err(Error::invalid("store_excerpts", problem));
        }
        jfyi.write_synced(move |db| preferences::set_store_excerpts(db, user, store)).await?;
    }
    read(State(jfyi), Owner(user)).await
}
