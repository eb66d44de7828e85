//! The standing parts of a briefing.

use model::{Context, Result, Session, ToldCounts};
use serde::{Deserialize, Serialize};

use super::index;
use crate::{quote::quote, services::Services};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sections {
    contract: Option<String>,
    rules: Option<String>,
    knowledge: Option<String>,
    task: Option<String>,
    pub counts: ToldCounts,
}

impl Sections {
    pub(super) fn current(services: &Services, session: &Session) -> Result<Self> {
        let profile =
            services.jfyi.profile(&session.project.key).context("Cannot read your rules")?;
        let task = services.store.read(|db| db.task_of(session.id))?;
        // A `.frond` that cannot be listed must not keep the user from chatting.
        let standings = services.store.read(|db| services.library.standings(db, &session.project));
        let (knowledge, entries) =
            index::of(&standings.inspect_err(|error| services.report(error)).unwrap_or_default());
        Ok(Self {
            counts: ToldCounts { rules: profile.rule_count as u32, entries: entries as u32 },
            knowledge,
            contract: Some(format!(
                include_str!("contract.md"),
                tags = actions::contract().trim_end(),
                session = session.id
            )),
            rules: profile.block.map(|rules| format!(include_str!("rules.md"), rules = rules)),
            task: task.map(|task| {
                format!(
                    include_str!("task.md"),
                    title = quote(&task.title),
                    description = quote(&task.description)
                )
            }),
        })
    }

    /// What an agent that knows `known` must read to know these.
    pub(super) fn changes_from(&self, known: &Self) -> Vec<String> {
        [
            (&self.contract, &known.contract, "contract"),
            (&self.rules, &known.rules, "developer rules"),
            (&self.knowledge, &known.knowledge, "knowledge index"),
            (&self.task, &known.task, "task"),
        ]
        .into_iter()
        .filter(|(now, before, _)| now != before)
        .map(|(now, _, what)| {
            now.clone().unwrap_or_else(|| format!(include_str!("withdrawn.md"), what = what))
        })
        .collect()
    }
}
