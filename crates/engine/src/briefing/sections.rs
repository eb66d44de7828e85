//! The parts of a briefing that stay true from one prompt to the next.

use std::collections::BTreeSet;

use model::{BriefingCounts, Result, Session};
use serde::{Deserialize, Serialize};

use super::index;
use crate::{
    context::AppContext,
    knowledge::Library,
    profile::{Profile, ServedRules},
    quote::{one_line, quote},
    rule_files, workspace,
};

const MAX_HINT_LENGTH: usize = 600;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sections {
    contract: Option<String>,
    rules: Option<String>,
    knowledge: Option<String>,
    task: Option<String>,
    hints: Option<String>,
    /// The rules in these sections, and those that the agent reads in an instruction file.
    pub rule_ids: Vec<i64>,
    pub counts: BriefingCounts,
}

impl Sections {
    /// Leaves out the rules whose keys are `in_files`.
    pub(super) fn current(
        cx: &AppContext,
        profile: &Profile,
        library: &Library,
        session: &Session,
        in_files: &BTreeSet<String>,
    ) -> Result<Self> {
        let is_known =
            |rule: &str| !in_files.is_empty() && in_files.contains(&rule_files::key(rule));
        let project = workspace::current_key(cx, profile, &session.project)?;
        let served = profile.served_rules(&project, is_known)?;
        let task = cx.store.read(|db| db.task_of(session.id))?;
        // A `.frond` that cannot be listed must not keep the user from chatting.
        let states = library.entries(&session.project);
        let (knowledge, entries) =
            index::of(&states.inspect_err(|error| cx.report(error)).unwrap_or_default());
        Ok(Self {
            counts: BriefingCounts {
                rules: served.rule_ids.len() as u32,
                rules_left_out: served.left_out as u32,
                entries: entries as u32,
            },
            knowledge,
            contract: Some(format!(
                include_str!("contract.md"),
                tags = actions::contract().trim_end(),
                session = session.id
            )),
            rules: rules(&served),
            rule_ids: served.rule_ids,
            task: task.map(|task| {
                format!(
                    include_str!("task.md"),
                    title = quote(&task.title),
                    description = quote(&task.description)
                )
            }),
            hints: hints(cx, profile, session),
        })
    }

    /// The sections that differ from `known`, and a withdrawal for each that is gone.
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
            // Hints are never withdrawn, because what went wrong stays true when the session recovers.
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

    /// What the agent can be assumed to know after a compaction. The summary or the system prompt
    /// may still hold an old version of a part, so each part that was ever given is sent or
    /// withdrawn again.
    pub(super) fn after_compaction(&self, opening: &Self) -> Self {
        let outdated = |known: &Option<String>, opening: &Option<String>| {
            known.as_ref().or(opening.as_ref()).map(|_| String::new())
        };
        Self {
            rules: outdated(&self.rules, &opening.rules),
            knowledge: outdated(&self.knowledge, &opening.knowledge),
            task: outdated(&self.task, &opening.task),
            ..Self::default()
        }
    }
}

pub(super) fn rules(served: &ServedRules) -> Option<String> {
    let left_out = (served.left_out > 0)
        .then(|| format!(include_str!("rules-left-out.md"), count = served.left_out));
    let parts: Vec<&str> = served.block.iter().chain(&left_out).map(|it| it.trim_end()).collect();
    (!parts.is_empty()).then(|| format!(include_str!("rules.md"), rules = parts.join("\n")))
}

/// A message is better sent without its hints than not at all.
fn hints(cx: &AppContext, profile: &Profile, session: &Session) -> Option<String> {
    let hints = profile.hints(session.id).inspect_err(|error| cx.report(error)).ok()?;
    let lines: Vec<String> =
        hints.iter().map(|hint| format!("- {}", quote(&one_line(hint, MAX_HINT_LENGTH)))).collect();
    (!lines.is_empty()).then(|| format!(include_str!("hints.md"), hints = lines.join("\n")))
}
