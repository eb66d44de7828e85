use std::collections::HashSet;

use guards::{Effect, Guard};
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::guard_list;
use crate::areas::category::{ALLOWED, GENERAL, category};
use crate::areas::project::resolve_typed;
use crate::base::{Error, Result, UserId, arguments, non_blank};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RuleScope {
    Global,
    Project,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Rule {
    pub id: i64,
    pub text: String,
    pub category: String,
    pub(crate) scope: RuleScope,
    pub project_id: Option<String>,
    pub confidence: f64,
    pub source_note_ids: Vec<i64>,
    pub enabled: bool,
    pub guards: Vec<Guard>,
    /// Whether a breach goes back to the agent without the user being asked
    pub send_back: bool,
}

/// A rule that the embedding program makes for its user.
#[derive(Default)]
pub struct NewRule<'a> {
    pub text: &'a str,
    /// Without a project, the rule applies everywhere.
    pub project: Option<&'a str>,
    pub guards: Vec<Guard>,
    pub send_back: bool,
}

/// The fields of a rule to set. The rest keep their value, or take the default in a new rule.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleChange {
    /// The rule that is being edited. Only validation reads it, but a client may send a whole rule
    /// back.
    pub(super) id: Option<i64>,
    pub(super) text: Option<String>,
    pub(super) category: Option<String>,
    pub(super) scope: Option<RuleScope>,
    pub(super) project_id: Option<String>,
    pub(super) confidence: Option<f64>,
    pub(super) source_note_ids: Option<Vec<i64>>,
    pub(super) enabled: Option<bool>,
    /// The whole list. To accept a guard, send it without `pending`
    pub(super) guards: Option<Vec<Guard>>,
    pub(super) send_back: Option<bool>,
    /// An edit is refused with 409 if the rule no longer reads so
    pub(super) expected: Option<ExpectedRule>,
}

impl RuleChange {
    pub(crate) fn new(NewRule { text, project, guards, send_back }: NewRule) -> Self {
        Self {
            text: Some(text.into()),
            scope: Some(if project.is_some() { RuleScope::Project } else { RuleScope::Global }),
            project_id: project.map(str::to_owned),
            guards: Some(guards),
            send_back: Some(send_back),
            ..Self::default()
        }
    }

    /// A new rule that is an [allowance](Rule::is_allowance), if its guards only allow.
    pub(crate) fn allowance(rule: NewRule) -> Self {
        Self { category: Some(ALLOWED.into()), ..Self::new(rule) }
    }
}

impl Rule {
    /// A rule that has not been saved, and so has no id yet.
    pub(super) fn draft(db: &Connection, user: UserId, change: RuleChange) -> Result<Self> {
        if change.text.is_none() {
            return Err(Error::invalid("text", "is required"));
        }
        let defaults = Self {
            id: 0,
            text: String::new(),
            category: GENERAL.into(),
            scope: RuleScope::Global,
            project_id: None,
            confidence: 0.5,
            source_note_ids: Vec::new(),
            enabled: true,
            guards: Vec::new(),
            send_back: false,
        };
        defaults.with(db, user, change)
    }

    pub(super) fn with(
        mut self,
        db: &Connection,
        user: UserId,
        change: RuleChange,
    ) -> Result<Self> {
        if let Some(text) = &change.text {
            self.text = arguments::rule_text("text", text)?;
        }
        if let Some(name) = &change.category {
            self.category = category(name)?;
        }
        if let Some(project) = non_blank(&change.project_id) {
            if self.project_id.as_deref() != Some(project) {
                self.project_id = Some(resolve_typed(db, user, project)?);
            }
            self.scope = RuleScope::Project;
        }
        self.scope = change.scope.unwrap_or(self.scope);
        match self.scope {
            RuleScope::Global => self.project_id = None,
            RuleScope::Project if self.project_id.is_none() => {
                return Err(Error::invalid(
                    "project_id",
                    "is required when `scope` is \"project\"",
                ));
            }
            RuleScope::Project => {}
        }
        if let Some(confidence) = change.confidence {
            self.confidence = arguments::fraction("confidence", confidence)?;
        }
        if let Some(mut notes) = change.source_note_ids {
            notes.sort_unstable();
            notes.dedup();
            self.source_note_ids = notes;
        }
        if let Some(guards) = change.guards {
            self.guards = guard_list::joined(Vec::new(), guards)?;
        }
        self.enabled = change.enabled.unwrap_or(self.enabled);
        self.send_back = change.send_back.unwrap_or(self.send_back);
        Ok(self)
    }

    /// An allowance asks nothing of agents, so they are not told it. The guards alone cannot decide
    /// that: "Run the tests first" may well carry only a guard that allows `cargo test`.
    pub fn is_allowance(&self) -> bool {
        self.category == ALLOWED
            && !self.guards.is_empty()
            && self.guards.iter().all(|guard| guard.effect == Effect::Allow)
    }

    /// Whether this rule takes the place of `other` in a project where both apply.
    pub(super) fn displaces(&self, other: &Self) -> bool {
        self.enabled
            && self.scope == RuleScope::Project
            && other.scope == RuleScope::Global
            && self.category == other.category
            && ![GENERAL, ALLOWED].contains(&&*self.category)
    }
}

/// A rule as it read when its editor opened it
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpectedRule {
    text: String,
    category: String,
    /// Null for a global rule
    project_id: Option<String>,
    guards: Option<Vec<Guard>>,
    send_back: Option<bool>,
}

impl ExpectedRule {
    pub(super) fn matches(&self, rule: &Rule) -> bool {
        let Rule { text, category, project_id, .. } = rule;
        (text, category, project_id) == (&self.text, &self.category, &self.project_id)
            && self.guards.as_ref().is_none_or(|guards| *guards == rule.guards)
            && self.send_back.is_none_or(|send_back| send_back == rule.send_back)
    }
}

/// The notes that join a rule's evidence, and those that leave it
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NoteMoves {
    #[serde(default)]
    pub(super) add: Vec<i64>,
    #[serde(default)]
    pub(super) remove: HashSet<i64>,
}
