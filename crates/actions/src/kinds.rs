//! The table of action types. Both validation and the text for agents are made from it.

use serde_json::Value;

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    /// When to write the tag, and its limit.
    pub(crate) guidance: &'static str,
    /// What the agent is told once the user has confirmed the card.
    pub(crate) confirmed: &'static str,
    pub(crate) fields: &'static [Field],
}

pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) required: bool,
    pub(crate) shape: Shape,
}

/// What a field may hold. Lengths count UTF-16 units, as FylloCode's do.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    AnyText,
    NotEmpty,
    NotBlank,
    Text { max: usize },
    Line { max: usize },
    Name { max: usize },
    DatedSlug,
    Paths { max: usize, max_length: usize },
}

pub(crate) const KINDS: &[Kind] = &[
    Kind {
        name: "task.create",
        guidance: include_str!("contract/task.create.md"),
        confirmed: "the user confirmed it and the task was created",
        fields: &[required("title", Shape::NotBlank), optional("description", Shape::AnyText)],
    },
    Kind {
        name: "plan.create",
        guidance: include_str!("contract/plan.create.md"),
        confirmed: "approved",
        fields: &[required("slug", Shape::DatedSlug), required("goal", Shape::NotEmpty)],
    },
    Kind {
        name: "knowledge.flag",
        guidance: include_str!("contract/knowledge.flag.md"),
        confirmed: "the user asked for its capture",
        fields: &[
            required("summary", Shape::Line { max: 500 }),
            optional("contextPaths", Shape::Paths { max: 20, max_length: 300 }),
        ],
    },
    Kind {
        name: "knowledge.review",
        guidance: include_str!("contract/knowledge.review.md"),
        confirmed: "accepted",
        fields: &[
            required("name", Shape::Name { max: 120 }),
            optional("summary", Shape::Text { max: 500 }),
        ],
    },
];

const fn required(name: &'static str, shape: Shape) -> Field {
    Field { name, required: true, shape }
}

const fn optional(name: &'static str, shape: Shape) -> Field {
    Field { name, required: false, shape }
}

impl Shape {
    pub(crate) fn accepts(self, value: &Value) -> bool {
        let fits = |text: &str, max| text.encode_utf16().count() <= max;
        let filled = |text: &str| !text.trim().is_empty();
        match (self, value) {
            (Self::AnyText, Value::String(_)) => true,
            (Self::NotEmpty, Value::String(text)) => !text.is_empty(),
            (Self::NotBlank, Value::String(text)) => filled(text),
            (Self::Text { max }, Value::String(text)) => filled(text) && fits(text, max),
            (Self::Line { max }, Value::String(text)) => {
                filled(text) && fits(text, max) && !text.contains(['\n', '\r'])
            }
            (Self::Name { max }, Value::String(text)) => is_name(text) && fits(text, max),
            (Self::DatedSlug, Value::String(text)) => is_dated_slug(text),
            (Self::Paths { max, max_length }, Value::Array(paths)) => {
                let good = |path: &str| is_relative_path(path) && fits(path, max_length);
                paths.len() <= max && paths.iter().all(|path| path.as_str().is_some_and(good))
            }
            _ => false,
        }
    }

    /// Completes "The field must be …".
    pub(crate) fn describe(self) -> String {
        match self {
            Self::AnyText => "a string".into(),
            Self::NotEmpty => "a non-empty string".into(),
            Self::NotBlank => "a non-blank string".into(),
            Self::Text { max } => format!("a non-blank string of up to {max} characters"),
            Self::Line { max } => format!("one non-blank line of up to {max} characters"),
            Self::Name { max } => {
                format!("a lower-case-name of up to {max} characters (a-z, 0-9, inner -)")
            }
            Self::DatedSlug => "a slug like 2030-01-31-lower-case-name".into(),
            Self::Paths { max, max_length } => format!(
                "an array of up to {max} project-relative paths (up to {max_length} characters, with / and no ..)"
            ),
        }
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn is_dated_slug(text: &str) -> bool {
    let mut parts = text.splitn(4, '-');
    let digits =
        |part: &str, count| part.len() == count && part.bytes().all(|byte| byte.is_ascii_digit());
    [4, 2, 2].into_iter().all(|count| parts.next().is_some_and(|part| digits(part, count)))
        && parts.next().is_some_and(is_name)
}

fn is_relative_path(path: &str) -> bool {
    !path.is_empty()
        && path.trim() == path
        && !path.starts_with(['/', '~'])
        && !path.contains(['\\', '\0'])
        && path.split('/').all(|segment| segment != "..")
}
