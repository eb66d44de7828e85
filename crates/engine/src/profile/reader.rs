//! The user's rules without an engine, for a hook that runs before every call of an agent.

use jfyi::{Profile as ServedRules, Reader, Rule};
use model::{Context, Error, Result};

use super::guarding::Guards;
use crate::home::Home;

pub(super) const FOLDER: &str = "jfyi";
pub(super) const READ_RULES: &str = "Cannot read your rules";

/// It stores nothing and waits for no writer. A `project` is a key or a folder.
pub(crate) struct RuleReader(Reader);

impl RuleReader {
    /// If Frond has no data yet, there are no rules.
    pub(crate) fn open(home: &Home) -> Result<Self> {
        match Reader::open(&home.path(FOLDER)) {
            Err(cause @ jfyi::Error::OlderDatabase { .. }) => Err(Error::new(format!(
                "{READ_RULES}: {cause} Open Frond or run `frond rules` once to do that."
            ))),
            opened => opened.map(Self).context(READ_RULES),
        }
    }

    /// Whether Frond has opened this folder as a checkout of some project.
    pub(crate) fn knows(&self, folder: &str) -> Result<bool> {
        self.0.knows(folder).context(READ_RULES)
    }

    pub(crate) fn guards(&self, project: &str) -> Result<Guards> {
        self.0.rules_applying(project).map(Guards::of).context(READ_RULES)
    }

    pub(crate) fn rules_in_force(&self, project: &str) -> Result<Vec<Rule>> {
        self.0.rules_in_force(project).context(READ_RULES)
    }

    /// The rules that fit an agent's budget, without those whose text it knows already.
    pub(crate) fn served_rules(
        &self,
        project: &str,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<ServedRules> {
        self.0.profile_without(project, is_known).context(READ_RULES)
    }
}
