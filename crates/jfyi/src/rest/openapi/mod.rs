//! The OpenAPI 3.1 document. Its schemas come from the handlers' types and the tool catalogue.

mod operations;

use axum::{Json, Router, routing::get};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use crate::{
    Jfyi,
    caller::{Caller, Scope},
    tools::CATALOGUE,
};

pub(super) fn routes() -> Router<Jfyi> {
    Router::new().route("/openapi.json", get(async |_: Caller| Json(document())))
}

/// The body of every error.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Problem {
    detail: String,
}

struct Operation {
    method: &'static str,
    path: String,
    id: String,
    summary: &'static str,
    /// The least scope that may call it.
    scope: Option<Scope>,
    parameters: Vec<Value>,
    body: Option<Value>,
    status: u16,
    reply: Reply,
}

enum Reply {
    Nothing,
    Markdown,
    Json(fn(&mut SchemaGenerator) -> Schema),
}

impl Operation {
    /// `route` is a method in lower case and a path under `/api`.
    fn new(scope: Option<Scope>, route: &'static str, id: &str, summary: &'static str) -> Self {
        let (method, path) = route.split_once(' ').unwrap_or_default();
        let (path, id) = (format!("/api{path}"), id.to_owned());
        let (parameters, reply) = (Vec::new(), Reply::Nothing);
        Self { method, path, id, summary, scope, parameters, body: None, status: 204, reply }
    }

    /// The type of the path's one parameter.
    fn at<T: JsonSchema>(mut self) -> Self {
        let name = self.path.split(['{', '}']).nth(1);
        let schema = input::<T>();
        self.parameters
            .push(json!({ "name": name, "in": "path", "required": true, "schema": schema }));
        self
    }

    fn query<T: JsonSchema>(mut self) -> Self {
        for (name, schema) in input::<T>()["properties"].as_object().into_iter().flatten() {
            self.parameters.push(json!({ "name": name, "in": "query", "schema": schema }));
        }
        self
    }

    fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(input::<T>()), ..self }
    }

    fn gives<T: JsonSchema>(self) -> Self {
        Self { status: 200, reply: Reply::Json(SchemaGenerator::subschema_for::<T>), ..self }
    }

    fn creates<T: JsonSchema>(self) -> Self {
        Self { status: 201, ..self.gives::<T>() }
    }

    fn gives_markdown(self) -> Self {
        Self { status: 200, reply: Reply::Markdown, ..self }
    }

    fn describe(&self, replies: &mut SchemaGenerator) -> Value {
        let content = |schema: Value| json!({ "application/json": { "schema": schema } });
        let mut success = json!({ "description": "Success" });
        match self.reply {
            Reply::Nothing => {}
            Reply::Markdown => {
                success["content"] = json!({ "text/markdown": { "schema": { "type": "string" } } });
            }
            Reply::Json(schema) => success["content"] = content(schema(replies).into()),
        }
        let failure = json!({
            "description": "401, 403, 404, 409, 413, 422 or 429, with the cause",
            "content": content(replies.subschema_for::<Problem>().into()),
        });
        let security = self.scope.iter().map(|scope| json!({ "bearer": [scope] }));
        let mut operation = json!({
            "operationId": self.id,
            "summary": self.summary,
            "security": security.collect::<Vec<_>>(),
            "parameters": self.parameters,
            "responses": { self.status.to_string(): success, "4XX": failure },
        });
        if let Some(schema) = &self.body {
            let required = schema.get("required").is_some();
            operation["requestBody"] =
                json!({ "required": required, "content": content(schema.clone()) });
        }
        operation
    }
}

/// Inline, because a type can have one schema coming in and another going out.
fn input<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>().into()
}

fn document() -> Value {
    let tools = CATALOGUE.iter().map(|tool| Operation {
        path: format!("/api/tools/{}", tool.about.name),
        id: format!("tool_{}", tool.about.name),
        summary: tool.about.description,
        parameters: Vec::new(),
        body: Some((tool.schema)().into()),
        ..operations::call_tool()
    });
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut replies =
        settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    let mut paths = Value::from(Map::new());
    for operation in operations::all().into_iter().chain(tools) {
        paths[&operation.path][operation.method] = operation.describe(&mut replies);
    }
    let bearer = json!({
        "type": "http",
        "scheme": "bearer",
        "bearerFormat": "JWT",
        "description": "From `jfyi token`. The owner scope includes the agent scope.",
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "JFYI",
            "description": env!("CARGO_PKG_DESCRIPTION"),
            "version": env!("CARGO_PKG_VERSION"),
        },
        "servers": [{ "url": "/" }],
        "paths": paths,
        "components": {
            "schemas": replies.take_definitions(true),
            "securitySchemes": { "bearer": bearer },
        },
    })
}
