//! Reads the flat JSON schema in which an agent asks a question.

use model::{Bounds, Choice, Field, Input, Question};
use serde_json::Value;

use crate::content::{choice, string};

/// `None` if the request is not a form, or requires a kind of field that Frond cannot show.
pub(crate) fn question(params: &Value) -> Option<Question> {
    if params["mode"].as_str().is_some_and(|mode| mode != "form") {
        return None;
    }
    let schema = &params["requestedSchema"];
    let mut fields = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let required =
            schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        match input(property) {
            Some(input) => fields.push(Field {
                name: name.clone(),
                title: string(&property["title"]).unwrap_or_else(|| name.clone()),
                description: string(&property["description"]),
                required,
                input,
                default: property.get("default").filter(|default| !default.is_null()).cloned(),
            }),
            None if required => return None,
            None => {}
        }
    }
    Some(Question { message: string(&params["message"])?, fields, answer: None })
}

fn input(property: &Value) -> Option<Input> {
    Some(match property["type"].as_str()? {
        "string" if let Some(choices) = choices(property) => Input::One { choices },
        "string" => Input::Text {
            length: bounds(&property["minLength"], &property["maxLength"]),
            pattern: string(&property["pattern"]),
            format: string(&property["format"]),
        },
        "array" => Input::Several {
            choices: choices(&property["items"])?,
            count: bounds(&property["minItems"], &property["maxItems"]),
        },
        "boolean" => Input::Switch,
        kind @ ("number" | "integer") => Input::Number {
            whole: kind == "integer",
            minimum: property["minimum"].as_f64(),
            maximum: property["maximum"].as_f64(),
        },
        _ => return None,
    })
}

fn bounds(minimum: &Value, maximum: &Value) -> Bounds {
    let count = |value: &Value| value.as_f64().map(|number| number as u32);
    Bounds { minimum: count(minimum), maximum: count(maximum) }
}

fn choices(schema: &Value) -> Option<Vec<Choice>> {
    let list = ["oneOf", "anyOf", "enum"].iter().find_map(|key| schema[key].as_array())?;
    let id = |entry: &Value| string(entry).or_else(|| string(&entry["const"]));
    Some(list.iter().filter_map(|entry| Some(choice(entry, id(entry)?, "title"))).collect())
}
