//! What a user should know before saving a rule.

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::rule::{Rule, RuleChange};
use super::store::{self, list};
use crate::base::{Result, UserId, round};
use crate::similarity::Similarity;

#[derive(Serialize, JsonSchema)]
pub(crate) struct Validation {
    warnings: Vec<Warning>,
    /// The project that the rule would be saved for
    project_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Warning {
    Duplicate {
        rule_id: i64,
        rule_text: String,
        similarity: f64,
    },
    /// A global rule that agents would no longer get in this project.
    Displaces {
        rule_id: i64,
        rule_text: String,
    },
}

/// A draft and the user's other rules, read first so that no connection is held while comparing.
pub(crate) struct Comparison {
    draft: Rule,
    others: Vec<Rule>,
}

impl Comparison {
    pub(crate) fn read(db: &Connection, user: UserId, change: RuleChange) -> Result<Self> {
        let draft = match change.id {
            Some(id) => store::get(db, user, id)?.with(db, user, change)?,
            None => Rule::draft(db, user, change)?,
        };
        let mut others = list(db, user)?;
        others.retain(|rule| rule.id != draft.id);
        Ok(Self { draft, others })
    }

    pub(crate) fn validate(self, similarity: &Similarity) -> Result<Validation> {
        let Self { draft, others } = self;
        let scores = similarity.scores(&draft.text, others.iter().map(|rule| &rule.text))?;
        let mut warnings = Vec::new();
        for (rule, score) in others.iter().zip(scores) {
            let rule_id = rule.id;
            if score >= similarity.duplicate_score() {
                let (rule_text, similarity) = (rule.text.clone(), round(score, 3));
                warnings.push(Warning::Duplicate { rule_id, rule_text, similarity });
            }
            if rule.enabled && draft.displaces(rule) {
                warnings.push(Warning::Displaces { rule_id, rule_text: rule.text.clone() });
            }
        }
        Ok(Validation { warnings, project_id: draft.project_id })
    }
}
