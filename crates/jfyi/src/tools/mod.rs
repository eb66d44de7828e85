//! The catalogue of tools. Schemas, discovery and validation all come from it.
//!
//! To add a tool, write a file with its arguments as a struct that implements [`Tool`], and name
//! the struct in [`CATALOGUE`].

mod add_profile_note;
mod discover_tools;
mod get_agent_analytics;
mod get_developer_profile;
mod recall_episodic;
mod recall_short_term;
mod record_interaction;
mod remember_short_term;
mod reply;
mod run_local_script;
mod store_artifact;
mod warm_agent;

use futures::future::BoxFuture;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use self::reply::render;
use crate::{
    Jfyi, arguments,
    caller::Caller,
    error::{Error, Result},
    leniency::coerce_arguments,
};

pub(crate) static CATALOGUE: &[Entry] = &[
    Entry::of::<discover_tools::DiscoverTools>(),
    Entry::of::<crate::interactions::Report>(),
    Entry::of::<get_developer_profile::GetDeveloperProfile>(),
    Entry::of::<crate::notes::NewNote>(),
    Entry::of::<get_agent_analytics::GetAgentAnalytics>(),
    Entry::of::<remember_short_term::RememberShortTerm>(),
    Entry::of::<recall_short_term::RecallShortTerm>(),
    Entry::of::<recall_episodic::RecallEpisodic>(),
    Entry::of::<store_artifact::StoreArtifact>(),
    Entry::of::<run_local_script::RunLocalScript>(),
    Entry::of::<warm_agent::WarmAgent>(),
];

/// The names of all of JFYI's tools.
pub fn tool_names() -> impl Iterator<Item = &'static str> {
    CATALOGUE.iter().map(|entry| entry.about.name)
}

/// The arguments of a tool, and what it does with them. Doc comments on fields reach the schema.
trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const ABOUT: About;

    /// Replies with an object, or with a string that agents get as it is.
    fn run(self, jfyi: &Jfyi, caller: &Caller) -> impl Future<Output = Result<Value>> + Send;
}

pub(crate) struct About {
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
    pub about: About,
    pub schema: fn() -> Map<String, Value>,
    run: for<'a> fn(&'a Jfyi, &'a Caller, Value) -> BoxFuture<'a, Result<Value>>,
}

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self {
            about: T::ABOUT,
            schema: schema::<T>,
            run: |jfyi, caller, given| {
                Box::pin(async move { arguments::parse::<T>(given)?.run(jfyi, caller).await })
            },
        }
    }

    pub(crate) async fn call(
        &self,
        jfyi: &Jfyi,
        caller: &Caller,
        mut given: Value,
    ) -> Result<Value> {
        if let Value::Object(arguments) = &mut given {
            coerce_arguments(&(self.schema)(), arguments);
        }
        (self.run)(jfyi, caller, given).await
    }
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    CATALOGUE.iter().find(|entry| entry.about.name == name).ok_or_else(|| {
        let names: Vec<&str> = CATALOGUE.iter().map(|entry| entry.about.name).collect();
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
