//! Named results, and the `{{NAME}}` and `{{NAME.key}}` placeholders that stand for them.

use std::collections::HashMap;

use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub(crate) struct Values(HashMap<String, String>);

impl Values {
    pub(crate) fn set(&mut self, name: &str, text: &str) {
        self.0.insert(name.to_owned(), text.to_owned());
    }

    /// Braces around anything unknown stay as they are, and inserted text is not filled in again.
    pub(crate) fn fill(&self, template: &str) -> String {
        let mut filled = String::new();
        let mut rest = template;
        while let Some(end) = rest.find("}}") {
            let (piece, after) = rest.split_at(end + 2);
            let placeholder = piece[..end].rsplit_once("{{");
            match placeholder.and_then(|(before, name)| Some([before, self.get(name)?])) {
                Some(parts) => filled.extend(parts),
                None => filled.push_str(piece),
            }
            rest = after;
        }
        filled + rest
    }

    pub(crate) fn fill_object(&self, object: &Map<String, Value>) -> Map<String, Value> {
        object.iter().map(|(key, value)| (key.clone(), self.fill_json(value))).collect()
    }

    pub(crate) fn fill_json(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.fill(text).into(),
            Value::Array(items) => items.iter().map(|item| self.fill_json(item)).collect(),
            Value::Object(object) => self.fill_object(object).into(),
            other => other.clone(),
        }
    }

    fn get(&self, placeholder: &str) -> Option<&str> {
        let Some((name, key)) = placeholder.split_once('.') else {
            return self.0.get(placeholder).map(String::as_str);
        };
        let mut lines = self.0.get(name)?.lines();
        lines.find_map(|line| Some(line.trim_start().strip_prefix(key)?.strip_prefix(':')?.trim()))
    }
}
