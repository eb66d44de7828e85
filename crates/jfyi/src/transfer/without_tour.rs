//! Exports of earlier versions hold the turns of Frond's tour, which must not come back by import.

use std::collections::HashSet;

use super::Archive;
use crate::tour;

impl Archive {
    /// What the user wrote during the tour stays, as notes and rules.
    pub(super) fn remove_tour(&mut self) {
        let turns: Vec<_> =
            self.interactions.extract_if(.., |it| it.agent_name == tour::AGENT).collect();
        let ids: HashSet<i64> = turns.iter().map(|it| it.id).collect();
        let sessions: HashSet<&str> = turns.iter().map(|it| &*it.session_id).collect();
        self.agents.retain(|it| it.name != tour::AGENT);
        self.friction_events.retain(|it| it.agent_name != tour::AGENT);
        self.episodes.retain(|it| !sessions.contains(&*it.session_id));
        for remark in &mut self.remarks {
            remark.interaction_id.take_if(|id| ids.contains(id));
        }
        for rule in self.rules.iter_mut().filter(|rule| rule.project_id.is_none()) {
            rule.deliveries.retain(|it| it.agent_name != tour::AGENT);
        }
    }
}
