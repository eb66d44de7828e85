//! Writes the hook's answer as each agent reads it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dialect::Dialect;
use crate::quote::{one_line, quote};

const SUBJECT_LENGTH: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// The agent's own permissions decide.
    Nothing,
    Allow,
    /// With the reason, for the user.
    Ask(String),
    /// With the reason, for the model.
    Deny(String),
    /// What a new session is told.
    Context(String),
    /// The call goes on, and the user is told this cause.
    NotWorking(String),
}

/// What the model hears in place of the call's result.
pub(crate) fn stop_reason(rule: &str, subject: &str) -> String {
    let subject = one_line(subject, SUBJECT_LENGTH);
    let (subject, rule) = (quote(&subject), quote(rule.trim()));
    format!(include_str!("stopped.md"), subject = subject, rule = rule).trim_end().into()
}

/// Whether the text holds a reason that Frond gave. Each opens with one of these.
pub(crate) fn holds_reason(text: &str) -> bool {
    ["This call did not run, because", "This call needs the user's approval and did not run"]
        .iter()
        .any(|opening| text.contains(opening))
}

impl Dialect {
    /// The hook's whole output.
    pub(crate) fn write(self, answer: &Answer) -> String {
        let output = match answer {
            // Claude still applies its own deny rules. Codex takes this answer for a failure, and
            // the others ask their user all the same.
            Answer::Allow if self == Self::Claude => self.decide("allow", "A rule allows this."),
            Answer::Nothing | Answer::Allow => return String::new(),
            Answer::Ask(reason) if self.can_ask() => self.decide("ask", reason),
            Answer::Ask(reason) => {
                self.decide("deny", format!(include_str!("cannot-ask.md"), reason).trim_end())
            }
            Answer::Deny(reason) => self.decide("deny", reason),
            Answer::Context(text) => json!({
                "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text},
            }),
            Answer::NotWorking(cause) => json!({
                "systemMessage": format!(
                    "Frond's guards are not working, so only the agent's own permissions apply. {}. Run `frond doctor` if this goes on.",
                    cause.trim_end_matches('.')
                ),
            }),
        };
        format!("{output}\n")
    }

    fn decide(self, decision: &str, reason: &str) -> Value {
        match self {
            Self::Gemini => json!({"decision": decision, "reason": reason}),
            _ => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            }}),
        }
    }
}
