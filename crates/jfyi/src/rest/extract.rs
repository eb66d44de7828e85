//! What handlers take. Each extractor answers bad input with an error that names it, and describes
//! itself in the OpenAPI document.

use aide::{
    OperationInput,
    generate::GenContext,
    openapi::Operation,
    operation::{ParamLocation, add_parameters, parameters_from_schema},
};
use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::{Deserialize, de::DeserializeOwned};

use super::openapi::{SECURITY_SCHEME, json_body};
use crate::base::{Caller, Error, Result, Scope, UserId, arguments};

pub(crate) const NO_TOKEN: &str =
    "Send the header `Authorization: Bearer TOKEN`. `jfyi token` makes a token.";

/// A JSON body, validated as a tool's arguments are. No body is an empty object.
pub(super) struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let body =
            Bytes::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        serde_json::from_slice(if body.is_empty() { b"{}" } else { &body })
            .map_err(|cause| Error::Invalid(format!("The body is not JSON: {cause}")))
            .and_then(arguments::parse)
            .map(Self)
            .map_err(IntoResponse::into_response)
    }
}

impl<T: JsonSchema> OperationInput for JsonBody<T> {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        operation.request_body = Some(json_body(input_schema::<T>()));
    }
}

/// The query string.
pub(super) struct QueryString<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for QueryString<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(filter)| Self(filter)).map_err(|cause| Error::Invalid(cause.body_text()))
    }
}

impl<T: JsonSchema> OperationInput for QueryString<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        let parameters = parameters_from_schema(context, input_schema::<T>(), ParamLocation::Query);
        add_parameters(context, operation, parameters);
    }
}

/// The `{id}` of a path. A handler takes an id that is no number as `Path<Id<String>>`.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Id<T = i64> {
    pub id: T,
}

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(id)| id).map_err(|_| Error::invalid("id", "must be a whole number"))
    }
}

impl OperationInput for Id {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Path::<Self>::operation_input(context, operation);
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        parts.extensions.get().cloned().ok_or(Error::Unauthorized(NO_TOKEN))
    }
}

impl OperationInput for Caller {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        // A handler may take an `Owner` as well, which is the stricter demand.
        if operation.security.is_empty() {
            require_scope(operation, Scope::Agent);
        }
    }
}

/// The user behind a token with the owner scope.
pub(super) struct Owner(pub UserId);

impl<S: Sync> FromRequestParts<S> for Owner {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let caller = Caller::from_request_parts(parts, state).await?;
        match caller.scope {
            Scope::Owner => Ok(Self(caller.user)),
            Scope::Agent => Err(Error::Forbidden("This needs a token with the owner scope.")),
        }
    }
}

impl OperationInput for Owner {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_scope(operation, Scope::Owner);
    }
}

fn require_scope(operation: &mut Operation, scope: Scope) {
    operation.security = vec![[(SECURITY_SCHEME.into(), vec![scope.as_str().into()])].into()];
}

/// The schema is written inline, because a type can have one schema coming in and another going out.
fn input_schema<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>()
}
