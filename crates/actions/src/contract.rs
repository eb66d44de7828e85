//! The text that teaches an agent the tags.

use crate::kinds::{Field, KINDS, Kind};

/// How and when to write each tag. Its example is fenced, so an agent that echoes it makes no card.
pub fn contract() -> String {
    let types: Vec<_> = KINDS.iter().map(describe_kind).collect();
    include_str!("contract/frame.md").replace("{types}", &types.join("\n"))
}

fn describe_kind(kind: &Kind) -> String {
    let fields: Vec<_> = kind.fields.iter().map(describe_field).collect();
    format!("- `{}`: {}\n  {}.", kind.name, kind.guidance.trim_end(), fields.join("; "))
}

fn describe_field(field: &Field) -> String {
    format!(
        "`{}`{}: {}",
        field.name,
        if field.required { "" } else { " (optional)" },
        field.rule.describe()
    )
}
