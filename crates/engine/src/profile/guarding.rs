//! The guards that hold in a project.

use guards::Judge;
use jfyi::Rule;
use model::RuleGuard;

/// The guards of some rules as they were when read, without those that wait to be accepted.
pub(crate) struct Guards {
    pub judge: Judge,
    rules: Vec<Rule>,
    /// For each of the judge's guards, the index of its rule.
    owners: Vec<usize>,
}

impl Guards {
    pub(crate) fn of(mut rules: Vec<Rule>) -> Self {
        let owned = rules.iter_mut().enumerate().flat_map(|(owner, rule)| {
            rule.guards.drain(..).filter(|guard| !guard.pending).map(move |guard| (owner, guard))
        });
        let (owners, guards): (Vec<_>, Vec<_>) = owned.unzip();
        Self { judge: Judge::new(guards), rules, owners }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.owners.is_empty()
    }

    /// The guard that the judge names by this index, with its rule.
    pub(crate) fn get(&self, index: usize) -> RuleGuard {
        let Rule { id, text, .. } = &self.rules[self.owners[index]];
        RuleGuard { rule: *id, text: text.clone(), guard: self.judge.guards()[index].clone() }
    }

    /// Whether a breach of this rule goes back to the agent without the user being asked.
    pub(crate) fn sends_back(&self, rule: i64) -> bool {
        self.rules.iter().any(|it| it.id == rule && it.send_back)
    }
}
