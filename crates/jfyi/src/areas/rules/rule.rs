use std::collections::HashSet;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::areas::category::{GENERAL, category};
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
    /// An edit is refused with 409 if the rule no longer reads so
    pub(super) expected: Option<ExpectedRule>,
}

impl RuleChange {
    /// A new rule for a project, or for everywhere.
    pub(crate) fn new(text: &str, project: Option<&str>) -> Self {
        Self {
            text: Some(text.into()),
            scope: Some(if project.is_some() { RuleScope::Project } else { RuleScope::Global }),
            project_id: project.map(str::to_owned),
            ..Self::default()
        }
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
        self.enabled = change.enabled.unwrap_or(self.enabled);
        Ok(self)
    }

    /// Whether this rule takes the place of `other` in a project where both apply.
    pub(super) fn displaces(&self, other: &Self) -> bool {
        self.enabled
            && self.scope == RuleScope::Project
            && other.scope == RuleScope::Global
            && self.category == other.category
            && self.category != GENERAL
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
}

impl ExpectedRule {
    pub(super) fn matches(&self, Rule { text, category, project_id, .. }: &Rule) -> bool {
        (text, category, project_id) == (&self.text, &self.category, &self.project_id)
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
