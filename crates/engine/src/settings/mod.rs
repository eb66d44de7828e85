//! `settings.json`, which the user writes by hand or on the Settings page. Agents and MCP servers
//! have the shapes that Zed gives them.

mod edit;

use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path, sync::LazyLock};

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};
use model::{Context, Entry, Error, ListedEntry, Result, Section};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::agents::Environment;
pub(crate) use edit::{remove_entry, save_entry, set_editor};

/// The names of the MCP servers that Frond itself gives to agents.
const RESERVED: [&str; 2] = ["frond", "jfyi"];

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}").expect("the pattern is valid"));

/// Each entry is read by itself, so that a bad one does not take the others down.
type Entries = BTreeMap<String, Result<Launcher>>;

#[derive(Default)]
pub(crate) struct Settings {
    pub agents: Entries,
    pub servers: Entries,
    /// A command line with `{file}` and `{line}`.
    pub editor: Option<String>,
}

/// How to start or reach an agent or an MCP server.
pub(crate) struct Launcher {
    pub remote: bool,
    /// The URL if it is remote, else the command.
    pub target: String,
    pub args: Vec<String>,
    /// Headers if it is remote, else variables.
    pub values: Vec<(String, String)>,
    pub enabled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    agent_servers: Option<BTreeMap<String, Value>>,
    context_servers: Option<BTreeMap<String, Value>>,
    editor: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a command")]
struct WrittenEntry {
    command: Option<String>,
    args: Option<Vec<Word>>,
    env: Option<BTreeMap<String, Option<Word>>>,
    url: Option<String>,
    headers: Option<BTreeMap<String, Option<Word>>>,
    enabled: Option<bool>,
}

/// People leave the quotes off a port or a switch.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a whole number, true or false")]
enum Word {
    Text(String),
    Number(i64),
    Switch(bool),
}

impl Word {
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
        Self::parse(&read_text(path)?, path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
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
        let written: Written =
            jsonc_parser::parse_to_serde_value(text, &parse_options()).context(&attempt)?;
        let Written { agent_servers, context_servers, editor } = written;
        let entries = |section, written: Option<BTreeMap<String, Value>>| {
            let read = |(name, value): (String, Value)| {
                let entry = root.get_object(key(section)).and_then(|entries| entries.get(&name));
                let line = line(entry.map_or(root.start(), Ranged::start));
                let launcher = check_name(section, &name)
                    .and_then(|()| Launcher::read(section, value))
                    .context(format_args!(
                        "Cannot use \"{name}\" on line {line} of {}",
                        path.display()
                    ));
                (name, launcher)
            };
            written.into_iter().flatten().map(read).collect()
        };
        Ok(Self {
            agents: entries(Section::Agents, agent_servers),
            servers: entries(Section::Servers, context_servers),
            editor,
        })
    }

    pub(crate) fn usable_agents(&self) -> impl Iterator<Item = &String> {
        self.agents.iter().filter(|(_, entry)| entry.is_ok()).map(|(name, _)| name)
    }

    fn entries(&self, section: Section) -> &Entries {
        match section {
            Section::Agents => &self.agents,
            Section::Servers => &self.servers,
        }
    }

    pub(crate) fn listed(&self, section: Section) -> Vec<ListedEntry> {
        let listed = |(name, launcher): (&String, &Result<Launcher>)| ListedEntry {
            name: name.clone(),
            entry: launcher.as_ref().ok().map(|launcher| launcher.entry(name)),
            problem: match launcher {
                Ok(launcher) if launcher.enabled || section == Section::Agents => None,
                Ok(_) => Some("It is switched off by \"enabled\": false in settings.json.".into()),
                Err(error) => Some(error.message.clone()),
            },
        };
        self.entries(section).iter().map(listed).collect()
    }
}

impl Launcher {
    fn read(section: Section, value: Value) -> Result<Self> {
        let WrittenEntry { command, args, env, url, headers, enabled } =
            serde_path_to_error::deserialize(value)
                .map_err(|error| Error::new(error.to_string()))?;
        let (remote, target, values) = match (command, url, section) {
            (Some(command), ..) => (false, command, env),
            (None, Some(url), Section::Servers) => (true, url, headers),
            (None, None, Section::Servers) => return Err(Error::new("it has no command or url.")),
            (None, _, Section::Agents) => return Err(Error::new("it has no command.")),
        };
        // `null` counts as absent.
        let values = values.into_iter().flatten().filter_map(|(name, it)| Some((name, it?.text())));
        Ok(Self {
            remote,
            target,
            args: args.into_iter().flatten().map(Word::text).collect(),
            values: values.collect(),
            enabled: enabled.unwrap_or(true),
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

    /// With each `${VARIABLE}` replaced by its value.
    pub(crate) fn expanded(mut self, name: &str, environment: &Environment) -> Result<Self> {
        let values = self.values.iter_mut().map(|(_, value)| value);
        for text in values.chain(&mut self.args).chain([&mut self.target]) {
            let mut unset = None;
            let expanded = VARIABLE.replace_all(text, |found: &regex::Captures| {
                environment.variable(&found[1]).unwrap_or_else(|| {
                    unset = Some(found[1].to_owned());
                    String::new()
                })
            });
            if let Some(variable) = unset {
                return Err(Error::new(format!(
                    "{name} needs the variable {variable}, which is not set. Export it in your shell's profile, then start Frond again."
                )));
            }
            *text = expanded.into_owned();
        }
        Ok(self)
    }
}

fn key(section: Section) -> &'static str {
    match section {
        Section::Agents => "agent_servers",
        Section::Servers => "context_servers",
    }
}

fn check_name(section: Section, name: &str) -> Result<()> {
    if section == Section::Servers && RESERVED.iter().any(|it| it.eq_ignore_ascii_case(name)) {
        return Err(Error::new(format!(
            "The name {name} belongs to one of Frond's own MCP servers. Pick another."
        )));
    }
    Ok(())
}

fn read_text(path: &Path) -> Result<String> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        bytes => {
            let bytes = bytes.context(format_args!("Cannot read {}", path.display()))?;
            Ok(documents::File::from_bytes(bytes).text())
        }
    }
}

/// A missing comma between two arguments is more likely a slip than a wish.
fn parse_options() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, ..ParseOptions::default() }
}
