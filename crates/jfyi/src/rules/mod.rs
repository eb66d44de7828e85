//! The rules that a developer writes for every agent.

pub(crate) mod boosts;
mod budget;
pub(crate) mod deliveries;
mod draft;
mod edits;
mod effect;
pub(crate) mod fetches;
mod overview;
mod profile;
mod store;
mod warnings;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::profile::Profile;
pub(crate) use self::{
    budget::Budget,
    draft::Draft,
    edits::{NoteMoves, edit, move_notes},
    effect::{Effect, History},
    overview::{RuleOverview, overview},
    profile::{in_category, render, served},
    store::{create, delete, list, promote},
    warnings::{Comparison, Warning},
};
use crate::{
    arguments::{self, given},
    caller::UserId,
    error::{Error, Result},
    project::{project_key, resolve_typed},
};

/// The category of a rule or note that has none.
pub(crate) const GENERAL: &str = "general";
const PROJECT_LIMIT: usize = 4096;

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
    /// The rule that is being edited. Only [`Comparison`] reads it, but a client may send a whole rule back.
    id: Option<i64>,
    text: Option<String>,
    category: Option<String>,
    scope: Option<RuleScope>,
    project_id: Option<String>,
    confidence: Option<f64>,
    source_note_ids: Option<Vec<i64>>,
    enabled: Option<bool>,
    /// An edit is refused with 409 if the rule no longer reads so
    expected: Option<edits::ExpectedRule>,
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
    fn draft(db: &Connection, user: UserId, change: RuleChange) -> Result<Self> {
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

    fn with(mut self, db: &Connection, user: UserId, change: RuleChange) -> Result<Self> {
        if let Some(text) = &change.text {
            self.text = arguments::rule_text("text", text)?;
        }
        if let Some(name) = &change.category {
            self.category = category(name)?;
        }
        if let Some(project) = given(&change.project_id) {
            if self.project_id.as_deref() != Some(project) {
                let typed = arguments::bounded("project_id", project, PROJECT_LIMIT)?;
                self.project_id = Some(resolve_typed(db, user, typed)?);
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
    fn displaces(&self, other: &Self) -> bool {
        self.enabled
            && self.scope == RuleScope::Project
            && other.scope == RuleScope::Global
            && self.category == other.category
            && self.category != GENERAL
    }
}

/// A category as it is stored and compared.
pub(crate) fn category(name: &str) -> Result<String> {
    match name.trim() {
        "" => Ok(GENERAL.into()),
        name => Ok(arguments::user_line("category", name)?.to_lowercase()),
    }
}

/// A project as it is stored and compared.
pub(crate) fn project_id(argument: &str, project: &str) -> Result<String> {
    let key = project_key(arguments::bounded(argument, project, PROJECT_LIMIT)?);
    if key.is_empty() {
        return Err(Error::invalid(argument, "must be a git remote, a path or a folder name"));
    }
    Ok(key)
}

/// A [`project_id`], or none for an empty key.
pub(crate) fn optional_project_id(argument: &str, project: &str) -> Result<Option<String>> {
    (!project.trim().is_empty()).then(|| project_id(argument, project)).transpose()
}
