//! The local user's rules, for the embedding program.

use super::handle::Jfyi;
use crate::areas::remarks::{CheckedRemark, Remark};
use crate::areas::rules::{self, Profile, Rule, RuleChange, deliveries};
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
        let remark = CheckedRemark::new(evidence)?;
        self.database().write_synced(|db| {
            let note = remark.note(db, UserId::LOCAL)?;
            rules::promote(db, UserId::LOCAL, text, project_key, note)
        })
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
        let rule = RuleChange::new(text, project_key);
        self.database().write_synced(|db| rules::create(db, UserId::LOCAL, rule).map(drop))
    }

    /// All the rules, oldest first, including those that are switched off. Blocks.
    pub fn rules(&self) -> Result<Vec<Rule>> {
        self.database().read(|db| rules::list(db, UserId::LOCAL))
    }

    /// The rules that apply in a project, whether or not they fit the budget. Blocks.
    pub fn rules_in_force(&self, project_key: &str) -> Result<Vec<Rule>> {
        let project = Some(project_key).filter(|key| !key.trim().is_empty());
        self.database().read(|db| rules::in_force(db, UserId::LOCAL, project))
    }
}
