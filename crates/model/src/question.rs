use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::Choice;

/// A form that the agent asks the user to fill in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Question {
    pub message: String,
    pub fields: Vec<Field>,
    /// Nothing while the agent waits.
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Field {
    pub name: String,
    pub title: String,
    pub description: Option<String>,
    pub required: bool,
    pub input: Input,
    pub default: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    Text {
        /// In characters.
        #[serde(default)]
        length: Bounds,
        /// A regular expression that must match somewhere in the text.
        pattern: Option<String>,
        /// As JSON Schema names it, such as `email`.
        format: Option<String>,
    },
    Number {
        whole: bool,
        minimum: Option<f64>,
        maximum: Option<f64>,
    },
    Switch,
    /// Its value is a choice's id.
    One {
        choices: Vec<Choice>,
    },
    /// Its value is a list of choices' ids.
    Several {
        choices: Vec<Choice>,
        #[serde(default)]
        count: Bounds,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Bounds {
    pub minimum: Option<u32>,
    pub maximum: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Answer {
    /// By field name. Fields that were left empty are absent.
    Accepted {
        values: Map<String, Value>,
    },
    Declined,
    Cancelled,
}
