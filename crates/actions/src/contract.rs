//! The text that teaches an agent the tags, and tells it what came of one.

use model::Action;

use crate::kinds::{Field, KINDS, Kind};

/// How and when to write each tag. Its example is fenced, so an agent that echoes it makes no card.
pub fn contract() -> String {
    let types: Vec<_> = KINDS.iter().map(describe_kind).collect();
    include_str!("contract/frame.md").replace("{types}", &types.join("\n"))
}

/// What confirming the action's card meant, in words for the agent.
pub fn confirmation(action: &Action) -> &'static str {
    let kind = KINDS.iter().find(|kind| kind.name == action.type_name());
    kind.map_or("confirmed", |kind| kind.confirmed)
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
        field.shape.describe()
    )
}
