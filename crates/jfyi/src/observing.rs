//! What a program that sits between user and agent can tell JFYI, and ask of it. It is all for the
//! local user. Keys and places are that program's own, and opaque here.

use jiff::Timestamp;

use crate::{
    Jfyi, arguments,
    caller::{Caller, Scope, UserId},
    error::Result,
    interactions::{Exchange, Observation},
    remarks::Words,
    rules::{self, Profile, Rule, RuleChange, deliveries},
    telemetry, tour,
};

/// A prompt, its response, and what became of it so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// Unique across sessions.
    pub key: String,
    pub session_id: String,
    pub project_key: String,
    pub agent_name: String,
    pub model: Option<String>,
    pub prompt: String,
    pub response: String,
    pub at: Timestamp,
    /// Oldest first.
    pub corrections: Vec<Correction>,
    /// The seconds until it was corrected.
    pub latency_s: Option<f64>,
    pub edits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// What happened, as a hint for the agent.
    pub description: String,
    pub remark: Option<Remark>,
}

/// The user's own words, and where they stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Unique across sessions.
    pub key: String,
    pub text: String,
    pub session_id: String,
    pub place: String,
    pub project_key: String,
    pub agent_name: String,
    pub at: Timestamp,
}

impl Jfyi {
    /// Records a turn, or brings the one with its key up to date. Blocks.
    ///
    /// Each remark becomes a note, once: what the user then edits or deletes stays so. A note whose
    /// correction is no longer in the turn is removed. The turns of Frond's tour are not recorded.
    pub fn observe(&self, turn: &Turn) -> Result<()> {
        if turn.agent_name == tour::AGENT {
            return Ok(());
        }
        let in_scope = match Exchange::is_long(&turn.response) {
            true => self.rules_in_force(&turn.project_key)?,
            false => Vec::new(),
        };
        let exchange = Exchange::new(&turn.prompt, &turn.response, &in_scope, self.embeddings())?;
        let observation = Observation::new(turn, exchange)?;
        let may_excerpt = self.settings().store_excerpts;
        self.database().write_synced(|db| observation.store(db, UserId::LOCAL, may_excerpt))?;
        self.recorded().notify_one();
        Ok(())
    }

    /// While a session has a key here, what is recorded with its token goes to that turn and makes
    /// no second interaction.
    pub fn set_running_turn(&self, session_id: &str, key: Option<&str>) {
        match key {
            Some(key) => self.running_turns().insert(session_id.into(), key.into()),
            None => self.running_turns().remove(session_id),
        };
    }

    /// Makes a rule for a project, or for everywhere, with the remark's note as its evidence. If
    /// that scope has a rule with this text, it gains the evidence and is switched on. Blocks.
    pub fn make_rule(
        &self,
        text: &str,
        project_key: Option<&str>,
        evidence: &Remark,
    ) -> Result<()> {
        let words = Words::new(evidence)?;
        self.database().write_synced(|db| {
            let note = words.note(db, UserId::LOCAL)?;
            rules::promote(db, UserId::LOCAL, text, project_key, note)
        })
    }

    /// The session's corrective hints, newest first, if its friction is rising. Blocks.
    pub fn hints_if_worsening(&self, session_id: &str) -> Result<Vec<String>> {
        let caller = Caller::local(Scope::Owner);
        let telemetry = self.database().read(|db| telemetry::read(db, &caller, session_id))?;
        Ok(telemetry.hints_if_worsening())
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

    /// Notes that a session has these rules. The first time stands. Blocks.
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
        self.database().read(|db| rules::served(db, UserId::LOCAL, project))
    }
}
