//! The script format, as `README.md` describes it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::{Map, Value, json};

use crate::values::Values;
use crate::wire::RpcError;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Script {
    #[serde(default = "yes")]
    pub(crate) http: bool,
    #[serde(default)]
    pub(crate) system_prompt: bool,
    #[serde(default)]
    pub(crate) hooks: bool,
    #[serde(default)]
    pub(crate) restore: Restore,
    #[serde(default)]
    pub(crate) modes: Vec<String>,
    #[serde(default)]
    pub(crate) options: Vec<Value>,
    #[serde(default)]
    pub(crate) commands: Vec<Value>,
    /// The outcome with which it answers a steering message.
    pub(crate) steering: Option<String>,
    pub(crate) log: Option<PathBuf>,
    turns: Vec<ScriptedTurn>,
    /// What `{{NAME}}` stands for before any step has run.
    #[serde(skip)]
    pub(crate) values: Values,
}

impl Script {
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
        serde_json::from_str(&text).with_context(|| format!("{name} is not a valid script"))
    }

    pub(crate) fn steps_for(&self, prompt: &str, previous: &str) -> Option<&[Step]> {
        let turn = self.turns.iter().find(|turn| turn.answers(prompt, previous))?;
        Some(&turn.steps)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Restore {
    #[default]
    Resume,
    Load,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptedTurn {
    when: Option<String>,
    word: Option<Texts>,
    after: Option<Texts>,
    steps: Vec<Step>,
}

impl ScriptedTurn {
    fn answers(&self, prompt: &str, previous: &str) -> bool {
        self.when.as_ref().is_none_or(|text| prompt.contains(text))
            && self.word.as_ref().is_none_or(|words| is_one_of(prompt, words))
            && self.after.as_ref().is_none_or(|words| is_one_of(previous, words))
    }
}

fn is_one_of(prompt: &str, words: &Texts) -> bool {
    let prompt = prompt.trim_matches(|character: char| !character.is_alphanumeric());
    match words {
        Texts::One(word) => prompt.eq_ignore_ascii_case(word),
        Texts::Several(words) => words.iter().any(|word| prompt.eq_ignore_ascii_case(word)),
    }
}

/// In a script, a step is one flat object that has its variant's name among its keys.
#[derive(Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Step {
    Say(TextStream),
    Think(TextStream),
    Update {
        update: Value,
    },
    Tool {
        tool: Tool,
    },
    Edit(Attempt<Edit>),
    Command(Attempt<String>),
    Hook {
        hook: Map<String, Value>,
        r#as: Option<String>,
    },
    Mcp {
        mcp: McpCall,
        r#as: Option<String>,
        failed: Option<Vec<Step>>,
    },
    Resource {
        resource: Resource,
        r#as: Option<String>,
    },
    Request {
        request: String,
        params: Map<String, Value>,
        r#as: Option<String>,
    },
    Agenda {
        agenda: Vec<(String, String)>,
    },
    If {
        r#if: String,
        contains: String,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default)]
        r#else: Vec<Step>,
    },
    PauseMs {
        pause_ms: u64,
    },
    WaitFor {
        wait_for: String,
    },
    Hang {
        hang: Hang,
    },
    Stdout {
        stdout: String,
    },
    Stderr {
        stderr: String,
    },
    Exit {
        exit: i32,
    },
    Fail {
        fail: RpcError,
    },
    Stop {
        stop: String,
    },
}

const STEP_NAMES: &str = "say think update tool edit command hook mcp resource request agenda if \
    pauseMs waitFor hang stdout stderr exit fail stop";

impl<'de> Deserialize<'de> for Step {
    // An untagged enum would read the same input, but could not say what is wrong with a step.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Map::deserialize(deserializer)?;
        let Some(name) = STEP_NAMES.split(' ').find(|name| fields.contains_key(*name)) else {
            let step = Value::Object(fields);
            return Err(D::Error::custom(format!("the step {step} has none of: {STEP_NAMES}")));
        };
        Step::deserialize(json!({name: fields}))
            .map_err(|error| D::Error::custom(format!("in a `{name}` step: {error}")))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct TextStream {
    #[serde(rename = "say", alias = "think", deserialize_with = "text_or_lines")]
    pub(crate) text: String,
    #[serde(default = "default_chunk")]
    pub(crate) chunk: NonZeroUsize,
    #[serde(default)]
    pub(crate) delay_ms: u64,
    #[serde(default = "once")]
    pub(crate) repeat: usize,
}

/// A call that a hook or the user may refuse, and the steps that follow each outcome.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Attempt<Call> {
    #[serde(rename = "edit", alias = "command")]
    pub(crate) call: Call,
    pub(crate) ask: Option<bool>,
    #[serde(default)]
    pub(crate) announce: Announce,
    #[serde(default)]
    pub(crate) allowed: Vec<Step>,
    #[serde(default)]
    pub(crate) denied: Vec<Step>,
    pub(crate) stopped: Option<Vec<Step>>,
}

/// Whether the client hears of a call before its hook runs, or after. Real agents do both.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Announce {
    #[default]
    Before,
    After,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tool {
    pub(crate) title: String,
    pub(crate) kind: String,
    pub(crate) command: Option<String>,
    pub(crate) output: Option<String>,
    pub(crate) path: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    pub(crate) path: String,
    pub(crate) text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct McpCall {
    pub(crate) server: String,
    pub(crate) tool: String,
    #[serde(default)]
    pub(crate) arguments: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resource {
    pub(crate) server: String,
    pub(crate) uri: String,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Hang {
    UntilCancelled,
    Deaf,
}

impl TryFrom<Value> for Hang {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(true) => Ok(Self::UntilCancelled),
            Value::String(text) if text == "deaf" => Ok(Self::Deaf),
            _ => Err("expected true or \"deaf\""),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Texts {
    One(String),
    Several(Vec<String>),
}

fn text_or_lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Texts::deserialize(deserializer)? {
        Texts::One(text) => text,
        Texts::Several(lines) => lines.join("\n") + "\n",
    })
}

fn yes() -> bool {
    true
}

fn once() -> usize {
    1
}

fn default_chunk() -> NonZeroUsize {
    const { NonZeroUsize::new(20).expect("20 is not zero") }
}
