use std::collections::BTreeSet;

use regex::Regex;

use super::*;
use crate::{rest, tools::CATALOGUE};

/// Each operation's method, path and description.
pub(super) fn operations(document: &Value) -> impl Iterator<Item = (String, &String, &Value)> {
    document["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
        item.as_object().unwrap().iter().map(move |(method, it)| (method.to_uppercase(), path, it))
    })
}

fn filled(path: &str) -> String {
    path.replace("{id}", "404").replace("{name}", "get_agent_analytics")
}

#[tokio::test]
async fn the_document_has_every_route_and_tool_and_nothing_else() {
    let service = Service::start().await;
    let mut served: BTreeSet<String> =
        CATALOGUE.iter().map(|tool| format!("POST /api/tools/{}", tool.info.name)).collect();
    // A router tells the methods of its paths only in a 405.
    let router = rest::debug_output();
    for path in Regex::new(r#"/api/[^"]+"#).unwrap().find_iter(&router) {
        let refusal = service.http(Method::TRACE, &filled(path.as_str())).send().await.unwrap();
        let methods = refusal.headers()["allow"].to_str().unwrap().split(',');
        let methods = methods.filter(|method| *method != "HEAD");
        served.extend(methods.map(|method| format!("{method} {}", path.as_str())));
    }
    let document = service.get("/openapi.json").await;
    let described = operations(&document).map(|(method, path, _)| format!("{method} {path}"));
    assert_eq!(described.collect::<BTreeSet<_>>(), served);
}

#[tokio::test]
async fn each_operation_needs_the_scope_that_the_document_gives() {
    let service = Service::start().await;
    for (method, path, operation) in operations(&service.get("/openapi.json").await) {
        let request = || service.http(method.parse().unwrap(), &filled(path));
        let anonymous = request().send().await.unwrap().status();
        let as_agent = request().bearer_auth(&service.agent).send().await.unwrap().status();
        let needed = match (anonymous.as_u16(), as_agent.as_u16()) {
            (401, 403) => json!([{ "bearer": ["owner"] }]),
            (401, _) => json!([{ "bearer": ["agent"] }]),
            _ => Value::Null,
        };
        assert_eq!(operation["security"], needed, "{method} {path}");
        assert_eq!(needed.is_null(), path == "/api/health", "{path}");
    }
}

#[tokio::test]
async fn references_resolve_and_plain_replies_have_the_fields_described() {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.fill().await;
    let document = service.get("/openapi.json").await;
    let resolve = |reference: &str| document.pointer(reference.strip_prefix('#').unwrap()).unwrap();
    for found in Regex::new(r#""\$ref":"([^"]*)""#).unwrap().captures_iter(&document.to_string()) {
        assert!(resolve(&found[1]).is_object());
    }
    let mut ids = BTreeSet::new();
    for (method, path, operation) in operations(&document) {
        assert!(ids.insert(operation["operationId"].as_str().unwrap()), "{path}");
        let mut parameters = operation["parameters"].as_array().into_iter().flatten();
        assert_eq!(parameters.any(|it| it["in"] == "path"), path.contains('{'), "{path}");

        let schema = &operation["responses"]["200"]["content"]["application/json"]["schema"];
        let reference = schema.get("items").unwrap_or(schema)["$ref"].as_str();
        let Some(reference) = reference.filter(|_| method == "GET") else { continue };
        let id = if path.contains("/rules/") { "1" } else { "s" };
        let reply = service.get(&path["/api".len()..].replace("{id}", id)).await;
        let fields =
            |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
        let row = if schema["type"] == "array" { &reply[0] } else { &reply };
        let mut described = fields(&resolve(reference)["properties"]);
        // Only the rows of imported turns have it, so that the others are as JFYI's own.
        described.remove("imported");
        assert_eq!(fields(row), described, "{path}");
    }
}
