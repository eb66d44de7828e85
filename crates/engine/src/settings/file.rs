//! Reads `settings.json`. Agents and MCP servers have the shapes that Zed gives them.

use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path};

use documents::File;
use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};
use model::{Context, Entry, Error, ListedEntry, Result, Section};
use serde::Deserialize;
use serde_json::Value;

use super::expand::{expand, expand_paths};
use crate::presets::Preset;

/// The names of the MCP servers that Frond itself gives to agents.
const RESERVED: [&str; 2] = ["frond", "jfyi"];

/// Each entry is read by itself, so that a bad one does not take the others down.
type Entries = BTreeMap<String, Result<Endpoint>>;

#[derive(Default)]
pub(crate) struct Settings {
    pub agents: Entries,
    /// What entries without a command add to a preset, by the preset's name.
    pub preset_additions: BTreeMap<&'static str, Endpoint>,
    pub servers: Entries,
    /// A command line with `{file}` and `{line}`.
    pub editor: Option<String>,
}

/// How to start or reach an agent or an MCP server.
#[derive(Default)]
pub(crate) struct Endpoint {
    pub remote: bool,
    /// The URL if it is remote, else the command. Empty where a preset gives the command.
    pub target: String,
    pub args: Vec<String>,
    /// Headers if it is remote, else variables.
    pub values: Vec<(String, String)>,
    pub enabled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawSettings {
    agent_servers: Option<BTreeMap<String, Value>>,
    context_servers: Option<BTreeMap<String, Value>>,
    editor: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a command")]
struct RawEntry {
    #[serde(rename = "type")]
    kind: Option<Value>,
    command: Option<String>,
    args: Option<Vec<Scalar>>,
    env: Option<BTreeMap<String, Option<Scalar>>>,
    url: Option<String>,
    headers: Option<BTreeMap<String, Option<Scalar>>>,
    enabled: Option<bool>,
    disabled: Option<bool>,
}

/// People leave the quotes off a port or a switch.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a whole number, true or false")]
enum Scalar {
    Text(String),
    Number(i64),
    Switch(bool),
}

impl Scalar {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
            Self::Switch(switch) => switch.to_string(),
        }
    }
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&read_file(path)?.text(), path)
    }

    pub(super) fn parse(text: &str, path: &Path) -> Result<Self> {
        let attempt = format!("Cannot read {}", path.display());
        let line = |offset: usize| text[..offset].matches('\n').count() + 1;
        let tree = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &parse_options());
        let root = match tree.context(&attempt)?.value {
            None | Some(ast::Value::NullKeyword(_)) => return Ok(Self::default()),
            Some(ast::Value::Object(root)) => root,
            Some(other) => {
                let line = line(other.start());
                return Err(Error::new(format!("{attempt}: Expected an object on line {line}")));
            }
        };
        let raw: RawSettings =
            jsonc_parser::parse_to_serde_value(text, &parse_options()).context(&attempt)?;
        let RawSettings { agent_servers, context_servers, editor } = raw;
        let entries = |section, raw: Option<BTreeMap<String, Value>>| {
            let read = |(name, value): (String, Value)| {
                let entry = root.get_object(key(section)).and_then(|entries| entries.get(&name));
                let line = line(entry.map_or(root.start(), Ranged::start));
                // Nothing is wrong with a server that is switched off, whatever its entry lacks.
                let is_off = section == Section::Servers
                    && (value["enabled"] == false || value["disabled"] == true);
                let endpoint = check_name(section, &name)
                    .and_then(|()| Endpoint::read(section, &name, value))
                    .or_else(|error| if is_off { Ok(Endpoint::default()) } else { Err(error) })
                    .context(format_args!(
                        "Cannot use \"{name}\" on line {line} of {}",
                        path.display()
                    ));
                (name, endpoint)
            };
            raw.into_iter().flatten().map(read).collect()
        };
        let mut agents: Entries = entries(Section::Agents, agent_servers);
        let preset_additions = agents
            .extract_if(.., |_, entry| entry.as_ref().is_ok_and(|it| it.target.is_empty()))
            .filter_map(|(name, entry)| Some((Preset::named(&name).ok()?.name, entry.ok()?)))
            .collect();
        Ok(Self {
            agents,
            preset_additions,
            servers: entries(Section::Servers, context_servers),
            editor,
        })
    }

    pub(crate) fn usable_agents(&self) -> impl Iterator<Item = &String> {
        self.agents.iter().filter(|(_, entry)| entry.is_ok()).map(|(name, _)| name)
    }

    pub(super) fn entries(&self, section: Section) -> &Entries {
        match section {
            Section::Agents => &self.agents,
            Section::Servers => &self.servers,
        }
    }

    pub(crate) fn listed(&self, section: Section) -> Vec<ListedEntry> {
        const OFF: &str =
            "It is switched off by \"enabled\": false or \"disabled\": true in settings.json.";
        let listed = |(name, endpoint): (&String, &Result<Endpoint>)| ListedEntry {
            name: name.clone(),
            entry: endpoint.as_ref().ok().map(|endpoint| endpoint.entry(name)),
            problem: match endpoint {
                Ok(endpoint) if endpoint.enabled || section == Section::Agents => None,
                Ok(_) => Some(OFF.into()),
                Err(error) => Some(error.message.clone()),
            },
        };
        self.entries(section).iter().map(listed).collect()
    }
}

impl Endpoint {
    fn read(section: Section, name: &str, mut value: Value) -> Result<Self> {
        // Zed used to write `"command": {"path", "args", "env"}`.
        if let Value::Object(nested) = value["command"].clone() {
            for (key, inner) in nested.into_iter().filter(|(_, inner)| !inner.is_null()) {
                value[if key == "path" { "command" } else { &key }] = inner;
            }
        }
        let RawEntry { kind, command, args, env, url, headers, enabled, disabled } =
            serde_path_to_error::deserialize(value)
                .map_err(|error| Error::new(error.to_string()).caused_by(error))?;
        let given = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (command, url) = (command.and_then(given), url.and_then(given));
        let is_from_registry = kind.as_ref().and_then(Value::as_str) == Some("registry");
        let (remote, target, values) = match (command, url, section) {
            (Some(command), ..) => (false, command, env),
            (None, Some(url), Section::Servers) => (true, url, headers),
            (None, None, Section::Servers) => return Err(Error::new("it has no command or url.")),
            (None, None, Section::Agents) if Preset::named(name).is_ok() => {
                (false, String::new(), env)
            }
            (None, _, Section::Agents) if is_from_registry => {
                return Err(Error::new(
                    "Frond does not know this agent of the registry. Remove this entry, and install it from the registry in Settings.",
                ));
            }
            (None, _, Section::Agents) => return Err(Error::new("it has no command.")),
        };
        // `null` counts as absent.
        let values = values.into_iter().flatten().filter_map(|(name, it)| Some((name, it?.text())));
        Ok(Self {
            remote,
            target,
            args: args.into_iter().flatten().map(Scalar::text).collect(),
            values: values.collect(),
            enabled: enabled != Some(false) && disabled != Some(true),
        })
    }

    fn entry(&self, name: &str) -> Entry {
        let separator = if self.remote { ": " } else { "=" };
        Entry {
            name: name.into(),
            remote: self.remote,
            target: self.target.clone(),
            args: self.args.clone(),
            values: self.values.iter().map(|(name, it)| format!("{name}{separator}{it}")).collect(),
        }
    }

    /// Fills in `~` and each variable.
    pub(crate) fn expanded(mut self, name: &str) -> Result<Self> {
        for (_, value) in &mut self.values {
            *value = expand_paths(value, name)?;
        }
        for text in self.args.iter_mut().chain([&mut self.target]) {
            *text = expand(text, name)?;
        }
        Ok(self)
    }
}

pub(super) fn key(section: Section) -> &'static str {
    match section {
        Section::Agents => "agent_servers",
        Section::Servers => "context_servers",
    }
}

pub(super) fn check_name(section: Section, name: &str) -> Result<()> {
    if section == Section::Servers && RESERVED.iter().any(|it| it.eq_ignore_ascii_case(name)) {
        return Err(Error::new(format!(
            "The name {name} belongs to one of Frond's own MCP servers. Pick another."
        )));
    }
    Ok(())
}

/// A missing file counts as an empty one.
pub(super) fn read_file(path: &Path) -> Result<File> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(File::from_bytes(Vec::new())),
        bytes => {
            bytes.map(File::from_bytes).context(format_args!("Cannot read {}", path.display()))
        }
    }
}

/// A missing comma between two arguments is most likely a mistake, so it is an error.
pub(super) fn parse_options() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
}
