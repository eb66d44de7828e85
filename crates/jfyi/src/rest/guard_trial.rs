//! Trying guards on a command, which is never run.

use aide::axum::ApiRouter;
use axum::Json;
use guards::{Act, Effect, Guard, Judge, Place};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::extract::{JsonBody, Owner};
use super::openapi::routes;
use crate::areas::rules::guard_list;
use crate::base::{Error, Result, unblock};
use crate::service::Jfyi;

pub(super) fn routes() -> ApiRouter<Jfyi> {
    routes! {
        post "/guards/try" => try_guards, "Check guards, and judge a command without running it";
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Trial {
    guards: Vec<Guard>,
    command: String,
}

#[derive(Serialize, JsonSchema)]
struct TrialResult {
    /// Null if no guard matches
    verdict: Option<TrialVerdict>,
}

#[derive(Serialize, JsonSchema)]
struct TrialVerdict {
    effect: Effect,
    /// The index of the guard that decided
    guard: usize,
    /// The part of the command, or the path, that matched
    subject: String,
}

async fn try_guards(
    _: Owner,
    JsonBody(Trial { guards, command }): JsonBody<Trial>,
) -> Result<Json<TrialResult>> {
    unblock(move || {
        match &guards[..] {
            // An editor checks each guard alone, and shows the cause beside it.
            [only] => only.validate().map_err(|cause| Error::Invalid(cause.to_string()))?,
            all => guard_list::check(all)?,
        }
        let verdict = Judge::new(guards).call(&[Act::shell(command)], &Place::at("/project"));
        let verdict = verdict.map(|it| TrialVerdict {
            effect: it.effect,
            guard: it.guard,
            subject: it.subject,
        });
        Ok(Json(TrialResult { verdict }))
    })
    .await
}
