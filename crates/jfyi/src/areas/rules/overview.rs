//! All of a user's rules, each with the projects where agents do not get it.

use std::collections::{BTreeSet, HashSet};

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Serialize;

use super::rule::{Rule, RuleScope};
use super::{budget, selection::applying, store::list};
use crate::base::{Result, UserId};

#[derive(Serialize, JsonSchema)]
pub(crate) struct RuleOverview {
    #[serde(flatten)]
    rule: Rule,
    /// False for a rule in the category `allowed` whose guards only allow, which agents are not told
    told: bool,
    /// The projects whose own rules take its place
    displaced_in: Vec<String>,
    /// The projects where it does not fit the budget. `[null]` if it does not fit even among the global rules alone
    left_out_in: Vec<Option<String>>,
}

/// The ids of the rules in force in one project, and of those among them that do not fit.
struct InProject {
    in_force: HashSet<i64>,
    left_out: HashSet<i64>,
}

impl InProject {
    fn read(db: &Connection, user: UserId, project: Option<&str>) -> Result<Self> {
        let mut rules = applying(db, user, project)?;
        let in_force = rules.iter().map(|rule| rule.id).collect();
        rules.retain(|rule| !rule.is_allowance());
        let (_, left_out) = budget::split(rules);
        Ok(Self { in_force, left_out: left_out.iter().map(|rule| rule.id).collect() })
    }
}

/// Oldest first.
pub(crate) fn overview(db: &Connection, user: UserId) -> Result<Vec<RuleOverview>> {
    let rules = list(db, user)?;
    let everywhere = InProject::read(db, user, None)?;
    let keys: BTreeSet<String> = rules.iter().filter_map(|rule| rule.project_id.clone()).collect();
    let projects = keys.iter().map(|key| Ok((key, InProject::read(db, user, Some(key))?)));
    let projects = projects.collect::<Result<Vec<_>>>()?;

    let describe = |rule: Rule| {
        let is_expected = rule.enabled && rule.scope == RuleScope::Global;
        let (mut displaced_in, mut left_out_in) = (Vec::new(), Vec::new());
        for (key, project) in &projects {
            if is_expected && !project.in_force.contains(&rule.id) {
                displaced_in.push(key.to_string());
            }
            if project.left_out.contains(&rule.id) {
                left_out_in.push(Some(key.to_string()));
            }
        }
        if everywhere.left_out.contains(&rule.id) {
            left_out_in = vec![None];
        }
        RuleOverview { told: !rule.is_allowance(), rule, displaced_in, left_out_in }
    };
    Ok(rules.into_iter().map(describe).collect())
}
