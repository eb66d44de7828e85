//! The standing parts of a briefing.

use std::collections::BTreeSet;

use jfyi::Profile;
use model::{Context, Result, Session, ToldCounts};
use serde::{Deserialize, Serialize};

use super::index;
use crate::{
    quote::{one_line, quote},
    rule_files,
    services::Services,
    workspace,
};

const LONGEST_HINT: usize = 600;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sections {
    contract: Option<String>,
    rules: Option<String>,
    knowledge: Option<String>,
    task: Option<String>,
    hints: Option<String>,
    /// The rules that the agent has once it knows these, with those that it reads in a file.
    pub rule_ids: Vec<i64>,
    pub counts: ToldCounts,
}

impl Sections {
    /// Leaves out the rules whose keys are `in_files`.
    pub(super) fn current(
        services: &Services,
        session: &Session,
        in_files: &BTreeSet<String>,
    ) -> Result<Self> {
        let is_known =
            |rule: &str| !in_files.is_empty() && in_files.contains(&rule_files::key(rule));
        let project = workspace::current_key(services, &session.project)?;
        let profile = services.jfyi.profile_without(&project, is_known);
        let profile = profile.context("Cannot read your rules")?;
        let task = services.store.read(|db| db.task_of(session.id))?;
        // A `.frond` that cannot be listed must not keep the user from chatting.
        let standings = services.store.read(|db| services.library.standings(db, &session.project));
        let (knowledge, entries) =
            index::of(&standings.inspect_err(|error| services.report(error)).unwrap_or_default());
        Ok(Self {
            counts: ToldCounts {
                rules: profile.rule_ids.len() as u32,
                rules_left_out: profile.left_out as u32,
                entries: entries as u32,
            },
            knowledge,
            contract: Some(format!(
                include_str!("contract.md"),
                tags = actions::contract().trim_end(),
                session = session.id
            )),
            rules: rules(&profile),
            rule_ids: profile.rule_ids,
            task: task.map(|task| {
                format!(
                    include_str!("task.md"),
                    title = quote(&task.title),
                    description = quote(&task.description)
                )
            }),
            hints: hints(services, session),
        })
    }

    /// What an agent that knows `known` must read to know these.
    pub(super) fn changes_from(&self, known: &Self) -> Vec<String> {
        let withdrawn = |what| Some(format!(include_str!("withdrawn.md"), what = what));
        let rules_withdrawn = if self.rule_ids.is_empty() {
            withdrawn("developer rules")
        } else {
            Some(include_str!("rules-in-files.md").into())
        };
        [
            (&self.contract, &known.contract, withdrawn("contract")),
            (&self.rules, &known.rules, rules_withdrawn),
            (&self.knowledge, &known.knowledge, withdrawn("knowledge index")),
            (&self.task, &known.task, withdrawn("task")),
            // What went wrong stays true when the session recovers.
            (&self.hints, &known.hints, None),
        ]
        .into_iter()
        .filter(|(now, before, _)| now != before)
        .filter_map(|(now, _, withdrawal)| now.clone().or(withdrawal))
        .collect()
    }

    pub(super) fn has_rules_of(&self, other: &Self) -> bool {
        self.rules == other.rules
    }

    /// What is known after a compaction. The summary or the system prompt may still hold an old
    /// version of a part, so each part that was ever given is sent or withdrawn again.
    pub(super) fn blurred(&self, opening: &Self) -> Self {
        let blur = |known: &Option<String>, opening: &Option<String>| {
            known.as_ref().or(opening.as_ref()).map(|_| String::new())
        };
        Self {
            rules: blur(&self.rules, &opening.rules),
            knowledge: blur(&self.knowledge, &opening.knowledge),
            task: blur(&self.task, &opening.task),
            ..Self::default()
        }
    }
}

fn rules(profile: &Profile) -> Option<String> {
    let left_out = (profile.left_out > 0)
        .then(|| format!(include_str!("rules-left-out.md"), count = profile.left_out));
    let parts: Vec<&str> = profile.block.iter().chain(&left_out).map(|it| it.trim_end()).collect();
    (!parts.is_empty()).then(|| format!(include_str!("rules.md"), rules = parts.join("\n")))
}

/// A message is better sent without its hints than not at all.
fn hints(services: &Services, session: &Session) -> Option<String> {
    let hints = services.jfyi.hints_if_worsening(&session.id.to_string());
    let hints = hints.context("Cannot read the session's hints");
    let hints = hints.inspect_err(|error| services.report(error)).ok()?;
    let lines: Vec<String> =
        hints.iter().map(|hint| format!("- {}", quote(&one_line(hint, LONGEST_HINT)))).collect();
    (!lines.is_empty()).then(|| format!(include_str!("hints.md"), hints = lines.join("\n")))
}
