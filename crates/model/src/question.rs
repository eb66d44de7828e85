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
    Text,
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
    },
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
