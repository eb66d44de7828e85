use guards::{Check, Effect, Guard};
use jiff::Timestamp;
use model::{Action, Error, ItemId, Result, Session};
use schemars::JsonSchema;
use serde::Deserialize;
use store::Origin;

use crate::{
    card_store::refusal,
    cards,
    context::AppContext,
    profile::{RuleReader, redact},
    rules,
};

/// The user must be able to read all of a card before confirming it.
const MAX_TEXT_LENGTH: usize = 500;
const MAX_GUARDS: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ProposeRule {
    /// The new rule, in a sentence that stands by itself. Leave it out with `rule`.
    text: Option<String>,
    /// The id of the rule that is to gain the guards.
    rule: Option<i64>,
    #[serde(default)]
    guards: Vec<ProposedGuard>,
    /// Whether a new rule is to hold in all of the user's projects, and not only in this one.
    #[serde(default)]
    everywhere: bool,
}

// One flat object, because some models' tool schemas allow no alternatives.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct ProposedGuard {
    kind: Kind,
    /// For `command`, `path` and `code`.
    pattern: Option<String>,
    /// For `run`.
    command: Option<String>,
    /// For `code` and `run`: only these files, in gitignore syntax.
    files: Option<String>,
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = ["deny", "ask", "allow"]))]
    effect: Effect,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Kind {
    Command,
    Path,
    Code,
    Run,
}

impl ProposedGuard {
    fn guard(self) -> Result<Guard> {
        // Some models fill in every field.
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        let check = match (self.kind, given(self.pattern), given(self.command), given(self.files)) {
            (Kind::Command, Some(pattern), None, None) => Check::Command { pattern },
            (Kind::Path, Some(pattern), None, None) => Check::Path { pattern },
            (Kind::Code, Some(pattern), None, files) => Check::Code { pattern, files },
            (Kind::Run, None, Some(command), files) => Check::Run { command, files, timeout: None },
            _ => {
                return Err(Error::new(
                    "guards: a `run` guard needs `command`, and the other kinds `pattern`. Only `code` and `run` take `files`.",
                ));
            }
        };
        Ok(Guard::new(check, self.effect))
    }
}

pub(super) fn propose(cx: &AppContext, session: &Session, proposal: ProposeRule) -> Result<String> {
    let action = action(cx, session, proposal)?;
    cx.store.write_synced(|db| {
        if let Some(reason) = refusal(db, session.id, &action)? {
            return Err(Error::new(reason));
        }
        let turn = db.latest_turn(session.id)?.map(|turn| turn.id);
        let origin = Origin { session: session.id, turn, at: Timestamp::now() };
        cards::propose(db, origin, ItemId::generate(), action, None)
    })?;
    Ok(include_str!("proposed.md").trim_end().into())
}

fn action(cx: &AppContext, session: &Session, proposal: ProposeRule) -> Result<Action> {
    let ProposeRule { text, rule, guards, everywhere } = proposal;
    if guards.len() > MAX_GUARDS {
        return Err(Error::new(format!("guards: at most {MAX_GUARDS} are allowed.")));
    }
    let mut guards = guards.into_iter().map(ProposedGuard::guard).collect::<Result<Vec<_>>>()?;
    rules::validate(&guards)?;
    let Some(id) = rule else {
        let text = redact(text.unwrap_or_default().trim());
        if text.is_empty() || text.chars().count() > MAX_TEXT_LENGTH {
            return Err(Error::new(format!("text: must have 1 to {MAX_TEXT_LENGTH} characters.")));
        }
        return Ok(Action::ProposeRule { text, guards, rule, everywhere });
    };
    let in_force = RuleReader::open(&cx.home)?.rules_in_force(&session.project.key)?;
    let stored = in_force.into_iter().find(|it| it.id == id);
    let stored =
        stored.ok_or_else(|| Error::new(format!("rule: no rule {id} holds in this project.")))?;
    guards.retain(|guard| !stored.guards.contains(guard));
    if guards.is_empty() {
        return Err(Error::new("guards: name at least one that the rule lacks."));
    }
    // The card shows the rule's own text, whatever the agent says that it is.
    Ok(Action::ProposeRule {
        text: stored.text,
        guards,
        rule,
        everywhere: stored.project_id.is_none(),
    })
}
