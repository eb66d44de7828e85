//! Extractors that answer bad input with a 422 that names it.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::request::Parts,
    response::{IntoResponse, Response},
};
use serde::de::DeserializeOwned;

use crate::{arguments, error::Error};

/// A JSON body, validated as a tool's arguments are. No body is an empty object.
pub(super) struct Fields<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Fields<T> {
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

/// The query string.
pub(super) struct Filter<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Filter<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(filter)| Self(filter)).map_err(|cause| Error::Invalid(cause.body_text()))
    }
}

/// The `{id}` of a path.
pub(super) struct Id(pub i64);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Error> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(id)| Self(id)).map_err(|_| Error::invalid("id", "must be a whole number"))
    }
}
