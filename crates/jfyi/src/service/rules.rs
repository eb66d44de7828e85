//! The local user's rules, for the embedding program.

use guards::Guard;
use rusqlite::Connection;

use super::handle::Jfyi;
use crate::areas::remarks::{CheckedRemark, Remark};
use crate::areas::rules::{self, NewRule, Profile, Rule, RuleChange, deliveries};
use crate::base::{Result, UserId, arguments};

impl Jfyi {
    /// Makes a rule for a project, or for everywhere, with the remark's note as its evidence. If
    /// that scope has a rule with this text, it gains the evidence and is switched on. Blocks.
    pub fn make_rule(
        &self,
        text: &str,
        project_key: Option<&str>,
        evidence: &Remark,
    ) -> Result<()> {
        let rule = NewRule { text, project: project_key, ..NewRule::default() };
        self.save_rule(rule, Some(evidence)).map(drop)
    }

    /// As [`make_rule`](Self::make_rule), with guards. A rule that is there gains those that it lacks.
    pub fn save_rule(&self, rule: NewRule, evidence: Option<&Remark>) -> Result<Rule> {
        self.with_note(evidence, |db, note| {
            rules::promote(db, UserId::LOCAL, RuleChange::new(rule), note)
        })
    }

    /// As [`save_rule`](Self::save_rule), for an [allowance](Rule::is_allowance).
    pub fn save_allowance(&self, rule: NewRule) -> Result<Rule> {
        let rule = RuleChange::allowance(rule);
        self.database().write_synced(|db| rules::promote(db, UserId::LOCAL, rule, None))
    }

    /// Gives a rule the guards that it lacks, and the remark's note as evidence. Blocks.
    pub fn extend_rule(
        &self,
        id: i64,
        guards: Vec<Guard>,
        evidence: Option<&Remark>,
    ) -> Result<Rule> {
        self.with_note(evidence, |db, note| rules::extend(db, UserId::LOCAL, id, guards, note))
    }

    /// Its notes stay. Blocks.
    pub fn delete_rule(&self, id: i64) -> Result<()> {
        self.database().write_synced(|db| rules::delete(db, UserId::LOCAL, id))
    }

    /// The rules for a project, as far as they fit the budget. Blocks.
    pub fn profile(&self, project_key: &str) -> Result<Profile> {
        self.profile_without(project_key, |_| false)
    }

    /// As [`profile`](Self::profile), without the rules whose text the agent reads elsewhere. Those
    /// use none of the budget. Blocks.
    pub fn profile_without(
        &self,
        project_key: &str,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Profile> {
        Ok(Profile::within_budget(self.rules_in_force(project_key)?, is_known))
    }

    /// Whether a rule in force in the project has these words, whatever their case. Blocks.
    pub fn has_rule(&self, project_key: &str, text: &str) -> Result<bool> {
        let bare = |text: &str| text.trim().trim_end_matches(['.', '!']).to_lowercase();
        Ok(self.rules_in_force(project_key)?.iter().any(|rule| bare(&rule.text) == bare(text)))
    }

    /// Records that a session was given these rules. Only the first time is kept. Blocks.
    pub fn note_given(&self, session_id: &str, agent_name: &str, rule_ids: &[i64]) -> Result<()> {
        let session = arguments::line("session_id", session_id)?;
        let agent = arguments::line("agent_name", agent_name)?;
        self.database().write(|db| deliveries::add(db, UserId::LOCAL, &session, &agent, rule_ids))
    }

    /// Adds a rule for a project, or for everywhere. Blocks.
    pub fn add_rule(&self, text: &str, project_key: Option<&str>) -> Result<()> {
        let rule = RuleChange::new(NewRule { text, project: project_key, ..NewRule::default() });
        self.database().write_synced(|db| rules::create(db, UserId::LOCAL, rule).map(drop))
    }

    /// All the rules, oldest first, including those that are switched off. Blocks.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.database().read(|db| rules::list(db, UserId::LOCAL))
    }

    /// The rules that agents are told in a project, whether or not they fit the budget. Blocks.
    pub fn rules_in_force(&self, project_key: &str) -> Result<Vec<Rule>> {
        self.database().read(|db| rules::in_force(db, UserId::LOCAL, named(project_key)))
    }

    /// The rules whose guards hold in a project: those in force, and the allowances. Blocks.
    pub fn rules_applying(&self, project_key: &str) -> Result<Vec<Rule>> {
        self.database().read(|db| rules::applying(db, UserId::LOCAL, named(project_key)))
    }

    /// Runs `change` in the transaction that makes the remark's note.
    fn with_note(
        &self,
        remark: Option<&Remark>,
        change: impl FnOnce(&Connection, Option<i64>) -> Result<Rule>,
    ) -> Result<Rule> {
        let remark = remark.map(CheckedRemark::new).transpose()?;
        self.database().write_synced(|db| {
            change(db, remark.map(|remark| remark.note(db, UserId::LOCAL)).transpose()?)
        })
    }
}

/// An empty key names no project.
pub(super) fn named(project_key: &str) -> Option<&str> {
    Some(project_key).filter(|key| !key.trim().is_empty())
}
