//! Keeps `ui/bridge/jfyi.ts` equal to the OpenAPI document. `UPDATE_TYPES=1` rewrites it.

use std::{collections::BTreeMap, env, fs};

use super::{openapi::operations, *};

const UPDATE: &str = "UPDATE_TYPES=1 cargo test -p jfyi typescript";

#[tokio::test]
async fn the_views_types_are_current() {
    let document = Service::start().await.get("/openapi.json").await;
    let mut generated = format!("// Generated from JFYI's routes by `{UPDATE}`. Do not edit.\n\n");
    // The engine's contract has the same Rust type, and the views pass it from one to the other.
    generated += "import type { Guard } from \"./model\";\n\nexport type { Guard };\n\n";
    let schemas = members(&document["components"]["schemas"]).filter(|(name, _)| *name != "Guard");
    for (name, schema) in BTreeMap::from_iter(schemas) {
        generated += &format!("{}export type {name} = {};\n\n", comment(schema), type_of(schema));
    }
    let routes = operations(&document)
        // The views call no tool.
        .filter(|(_, path, _)| !path.starts_with("/api/tools/"))
        .map(|(method, path, it)| (format!("\"{method} {}\"", &path["/api".len()..]), route(it)));
    let routes = BTreeMap::from_iter(routes).into_iter().map(|(name, it)| format!("{name}: {it};"));
    generated +=
        &format!("/** The routes under `/api`. */\nexport type Routes = {};\n", block(routes));

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/bridge/jfyi.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap() == generated,
        "ui/bridge/jfyi.ts is stale: run `{UPDATE}`"
    );
}

/// What an operation takes as `path`, `query` and `body`, and its `reply`.
fn route(operation: &Value) -> String {
    let mut parts = Vec::new();
    for (place, label, optional) in [("path", "path", false), ("query", "query?", true)] {
        let parameters = items(&operation["parameters"]).filter(|it| it["in"] == place);
        let fields: Vec<_> = parameters
            .map(|it| field(it["name"].as_str().unwrap(), &it["schema"], optional))
            .collect();
        parts.extend((!fields.is_empty()).then(|| format!("{label}: {};", block(fields))));
    }
    let content =
        |message: &Value| members(&message["content"]).next().map(|(_, it)| type_of(&it["schema"]));
    parts.extend(content(&operation["requestBody"]).map(|body| format!("body: {body};")));
    let (_, success) =
        members(&operation["responses"]).find(|(status, _)| status.starts_with('2')).unwrap();
    parts.push(format!("reply: {};", content(success).as_deref().unwrap_or("null")));
    block(parts)
}

fn type_of(schema: &Value) -> String {
    let union = |types: Vec<String>| types.join(" | ");
    if let Some(reference) = schema["$ref"].as_str() {
        reference.rsplit('/').next().unwrap().into()
    } else if let Some(value) = schema.get("const") {
        value.to_string()
    } else if let Some(values) = schema.get("enum") {
        union(items(values).map(Value::to_string).collect())
    } else if let Some(variants) = schema.get("oneOf").or(schema.get("anyOf")) {
        let variants = union(items(variants).map(type_of).collect());
        match schema.get("properties") {
            Some(_) => format!("{} & ({variants})", type_of_kind(&schema["type"], schema)),
            None => variants,
        }
    } else if schema["type"].is_array() {
        union(items(&schema["type"]).map(|kind| type_of_kind(kind, schema)).collect())
    } else {
        type_of_kind(&schema["type"], schema)
    }
}

fn type_of_kind(kind: &Value, schema: &Value) -> String {
    let is_optional = |name: &str| items(&schema["required"]).all(|it| it != name);
    match kind.as_str() {
        None => "unknown".into(),
        Some("integer") => "number".into(),
        Some("array") => format!("Array<{}>", type_of(&schema["items"])),
        Some("object") if schema["properties"].is_null() => "Record<string, unknown>".into(),
        Some("object") => block(
            members(&schema["properties"]).map(|(name, it)| field(name, it, is_optional(name))),
        ),
        Some(primitive) => primitive.into(),
    }
}

fn field(name: &str, schema: &Value, is_optional: bool) -> String {
    format!("{}{name}{}: {};", comment(schema), if is_optional { "?" } else { "" }, type_of(schema))
}

fn comment(schema: &Value) -> String {
    let text = schema["description"].as_str();
    text.map(|text| format!("/** {} */\n", text.replace('\n', " "))).unwrap_or_default()
}

fn block(entries: impl IntoIterator<Item = String>) -> String {
    let entries: String = entries.into_iter().map(|entry| format!("\n{entry}")).collect();
    format!("{{{}\n}}", entries.replace('\n', "\n  "))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
