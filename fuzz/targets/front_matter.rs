//! A problem names a line of the file. A field that was set reads back, and the body and the other
//! fields are as they were. The first line of the input is the value, and the rest is the file.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../crates/documents/src"]
mod documents {
    pub mod date;
    pub mod front_matter;
    pub mod line_ends;
    pub mod problem;
    pub mod yaml;
}

use documents::{date, front_matter::Page, line_ends, problem, yaml};
use yaml::Value;

libfuzzer_sys::fuzz_target!(|input: &str| {
    // As in a file's checked text.
    let input = line_ends::normalize(input).replace('\0', "");
    let Some((value, text)) = input.split_once('\n') else { return };
    let mut page = match Page::parse(text.into()) {
        Ok(page) => page,
        Err(problem) => {
            let lines = 1..=text.split('\n').count();
            return assert!(lines.contains(&(problem.line as usize)), "{problem:?} in {text:?}");
        }
    };
    _ = page.fields.date("createdAt");

    let before = (page.body().to_owned(), other_fields(&page));
    if !value.trim().is_empty() && page.set("goal", value).is_ok() {
        let change = format!("{text:?} became {:?}", page.text());
        assert_eq!(page.fields.text("goal"), Ok(Some(value)), "{change}");
        assert_eq!((page.body().to_owned(), other_fields(&page)), before, "{change}");
    }
});

fn other_fields(page: &Page) -> String {
    let mut fields = page.fields.clone();
    if let Ok(Some(index)) = fields.position("goal") {
        fields.0.remove(index);
    }
    outline(&Value::Map(fields))
}

fn outline(value: &Value) -> String {
    match value {
        Value::Scalar { text, .. } => format!("{text:?}"),
        Value::List(nodes) => {
            let items: Vec<_> = nodes.iter().map(|node| outline(&node.value)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map(map) => {
            let field = |it: &yaml::Field| format!("{:?}: {}", it.key, outline(&it.node.value));
            format!("{{{}}}", map.0.iter().map(field).collect::<Vec<_>>().join(", "))
        }
    }
}
