//! The responses that axum has no type for. Each also describes itself in the OpenAPI document.

use aide::{
    OperationOutput,
    generate::GenContext,
    openapi::{self, Operation},
};
use axum::{
    Json,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::openapi::content;

type Described = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

/// JSON with the status 201.
pub(super) struct Created<T>(pub T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

impl<T: JsonSchema> OperationOutput for Created<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        describe::<T>(context, 201, "application/json")
    }
}

pub(super) struct Markdown(pub String);

impl IntoResponse for Markdown {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "text/markdown; charset=utf-8")], self.0).into_response()
    }
}

impl OperationOutput for Markdown {
    type Inner = String;

    fn inferred_responses(context: &mut GenContext, _: &mut Operation) -> Described {
        describe::<String>(context, 200, "text/markdown")
    }
}

fn describe<T: JsonSchema>(context: &mut GenContext, status: u16, media_type: &str) -> Described {
    let content = [(media_type.into(), content(context.schema.subschema_for::<T>()))].into();
    let response = openapi::Response { content, ..Default::default() };
    vec![(Some(openapi::StatusCode::Code(status)), response)]
}
