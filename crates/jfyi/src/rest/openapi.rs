//! The OpenAPI document. aide derives each operation from its handler's arguments and return type.

use aide::{
    axum::ApiRouter,
    generate,
    openapi::{MediaType, OpenApi, ReferenceOr, RequestBody, SchemaObject, SecurityScheme, Server},
    transform::TransformOperation,
};
use axum::Json;
use schemars::{Schema, generate::SchemaSettings};

use super::errors::Problem;
use crate::{service::Jfyi, tools::CATALOGUE};

pub(super) const SECURITY_SCHEME: &str = "bearer";

/// A router from lines of `method "path" => handler, "summary";`. The handler's name is the id of
/// its operation, and so part of the API.
macro_rules! routes {
    ($($method:ident $path:literal => $handler:ident, $summary:literal;)+) => {
        ApiRouter::new()$(.api_route($path, {
            let doc = $crate::rest::openapi::doc(stringify!($handler), $summary);
            routes!(@$method)($handler, doc)
        }))+
    };
    (@get) => { aide::axum::routing::get_with };
    (@post) => { aide::axum::routing::post_with };
    (@put) => { aide::axum::routing::put_with };
    (@delete) => { aide::axum::routing::delete_with };
}
pub(super) use routes;

/// Gives an operation what its handler's types cannot tell: an id, a summary and its errors.
pub(super) fn doc(
    id: &str,
    summary: &str,
) -> impl FnOnce(TransformOperation) -> TransformOperation {
    move |operation| {
        operation.id(id).summary(summary).response_range_with::<4, Json<Problem>, _>(|failure| {
            failure.description("401, 403, 404, 409, 413, 422 or 429, with the cause")
        })
    }
}

pub(super) fn document(router: fn() -> ApiRouter<Jfyi>) -> OpenApi {
    // The shared schemas describe replies, in which a field that may be null is still present.
    let replies = SchemaSettings::draft2020_12().for_serialize();
    let replies = replies.with(|it| it.definitions_path = "/components/schemas".into());
    generate::in_context(|context| context.schema = replies.into_generator());
    generate::strip_query_null_types(false);
    let bearer = SecurityScheme::Http {
        scheme: "bearer".into(),
        bearer_format: Some("JWT".into()),
        description: Some("From `jfyi token`. The owner scope includes the agent scope.".into()),
        extensions: Default::default(),
    };
    let mut document = OpenApi::default();
    let _router = router().finish_api_with(&mut document, |api| {
        api.title("JFYI")
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .version(env!("CARGO_PKG_VERSION"))
            .server(Server { url: "/".into(), ..Server::default() })
            .security_scheme(SECURITY_SCHEME, bearer)
    });
    add_tools(&mut document);
    document
}

/// One route serves all the tools. Each also gets an operation of its own, with its arguments.
fn add_tools(document: &mut OpenApi) {
    let paths = &mut document.paths.get_or_insert_default().paths;
    let Some(ReferenceOr::Item(any_tool)) = paths.get("/api/tools/{name}").cloned() else { return };
    for tool in CATALOGUE {
        let mut item = any_tool.clone();
        let operation = item.post.get_or_insert_default();
        operation.operation_id = Some(format!("tool_{}", tool.info.name));
        operation.summary = Some(tool.info.description.into());
        operation.parameters.clear();
        operation.request_body = Some(json_body(tool.schema().clone().into()));
        paths.insert(format!("/api/tools/{}", tool.info.name), ReferenceOr::Item(item));
    }
}

pub(super) fn json_body(schema: Schema) -> ReferenceOr<RequestBody> {
    let required = schema.get("required").is_some();
    let content = [("application/json".into(), content(schema))].into();
    ReferenceOr::Item(RequestBody { required, content, ..RequestBody::default() })
}

pub(super) fn content(json_schema: Schema) -> MediaType {
    let schema = SchemaObject { json_schema, example: None, external_docs: None };
    MediaType { schema: Some(schema), ..MediaType::default() }
}
