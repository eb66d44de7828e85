//! The turns that the embedding program observes, for the local user. Their keys and places are that
//! program's own, and mean nothing to JFYI.

use super::handle::Jfyi;
use crate::areas::interactions::{Exchange, ImportedTurn, Observation, Turn};
use crate::areas::{telemetry, tour};
use crate::base::{Caller, Result, Scope, UserId};

impl Jfyi {
    /// Records a turn, or brings the one with its key up to date. Blocks.
    ///
    /// Each remark becomes a note, once: what the user then edits or deletes stays so. A note whose
    /// correction is no longer in the turn is removed. The turns of Frond's tour are not recorded.
    pub fn observe(&self, turn: &Turn) -> Result<()> {
        if turn.agent_name == tour::AGENT {
            return Ok(());
        }
        let in_scope = || self.rules_in_force(&turn.project_key);
        let exchange = Exchange::new([&turn.prompt, &turn.response], in_scope, self.embeddings())?;
        let observation = Observation::new(turn, exchange)?;
        let store_excerpts = self.settings().store_excerpts;
        self.database().write_synced(|db| observation.store(db, UserId::LOCAL, store_excerpts))?;
        self.summarizer_wakeup().notify_one();
        Ok(())
    }

    /// As [`observe`](Self::observe), for many turns in one transaction. Blocks.
    pub fn observe_imported(&self, turns: &[ImportedTurn]) -> Result<()> {
        self.database()
            .write_synced(|db| turns.iter().try_for_each(|it| it.store(db, UserId::LOCAL)))
    }

    /// While a session has a key here, what is recorded with its token goes to that turn and makes
    /// no second interaction.
    pub fn set_running_turn(&self, session_id: &str, key: Option<&str>) {
        match key {
            Some(key) => self.running_turns().insert(session_id.into(), key.into()),
            None => self.running_turns().remove(session_id),
        };
    }

    /// The session's corrective hints, newest first, if its friction is rising. Blocks.
    pub fn hints_if_worsening(&self, session_id: &str) -> Result<Vec<String>> {
        let caller = Caller::local(Scope::Owner);
        let telemetry = self.database().read(|db| telemetry::read(db, &caller, session_id))?;
        Ok(telemetry.hints_if_worsening())
    }
}
