//! What a tool is, and how one is found, described and called.

use std::sync::LazyLock;

use futures::future::BoxFuture;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::base::{Caller, Error, Result, arguments, coercion::coerce_arguments};
use crate::service::Jfyi;

/// The arguments of a tool, and what it does with them. Doc comments on fields reach the schema.
pub(super) trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const INFO: ToolInfo;

    /// Replies with an object, or with a string that agents get as it is.
    fn run(self, jfyi: &Jfyi, caller: &Caller) -> impl Future<Output = Result<Value>> + Send;
}

pub(crate) struct ToolInfo {
    pub name: &'static str,
    pub description: &'static str,
    /// Roughly how many tokens of context a call takes.
    pub cost: u32,
    /// Whether the tool is in `tools/list`, and so in the context of every session.
    pub always_on: bool,
    /// Arguments that work, as JSON.
    pub example: &'static str,
}

pub(crate) struct Entry {
    pub info: ToolInfo,
    schema: LazyLock<Map<String, Value>>,
    run: for<'a> fn(&'a Jfyi, &'a Caller, Value) -> BoxFuture<'a, Result<Value>>,
}

impl Entry {
    pub(super) const fn of<T: Tool>() -> Self {
        Self {
            info: T::INFO,
            schema: LazyLock::new(schema::<T>),
            run: |jfyi, caller, sent| {
                Box::pin(async move { arguments::parse::<T>(sent)?.run(jfyi, caller).await })
            },
        }
    }

    pub(crate) fn schema(&self) -> &Map<String, Value> {
        &self.schema
    }

    pub(crate) async fn call(
        &self,
        jfyi: &Jfyi,
        caller: &Caller,
        mut sent: Value,
    ) -> Result<Value> {
        if let Value::Object(arguments) = &mut sent {
            coerce_arguments(&self.schema, arguments);
        }
        (self.run)(jfyi, caller, sent).await
    }
}

pub(super) fn find_in<'a>(catalogue: &'a [Entry], name: &str) -> Result<&'a Entry> {
    catalogue.iter().find(|entry| entry.info.name == name).ok_or_else(|| {
        let names: Vec<&str> = catalogue.iter().map(|entry| entry.info.name).collect();
        let name = arguments::shorten(name, 100);
        Error::NotFound(format!("There is no tool `{name}`. The tools are {}.", names.join(", ")))
    })
}

/// The plainest schema that describes `T`: it is paid for in every agent's context, and some model
/// APIs reject references, type unions and formats that they do not know.
fn schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "title" | "description"));
    let properties = schema.entry("properties").or_insert_with(|| Map::new().into());
    let properties = properties.as_object_mut().into_iter().flat_map(Map::values_mut);
    for property in properties.filter_map(Value::as_object_mut) {
        property.retain(|key, value| key != "format" && !value.is_null());
        if let Some(Value::Array(types)) = property.get("type")
            && let Some(only) = types.iter().find(|name| *name != "null").cloned()
        {
            property.insert("type".into(), only);
        }
    }
    schema
}
