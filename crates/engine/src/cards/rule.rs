//! Rules and guards that an agent proposes.

use std::{collections::HashSet, path::Path};

use model::{Action, CardState, Error, ItemId, Project, Prompt, Result};
use store::Db;

use super::decision::{decide, wrong_kind};
use crate::{
    presets::TOUR,
    profile::{NewRule, Profile, Rule},
    quote::{one_line, quote},
};

const MAX_RULE_LENGTH: usize = 1000;

/// The rule is saved before the commit. Saving it again after a crash changes nothing.
pub(crate) fn confirm(db: &Db, profile: &Profile, id: ItemId) -> Result<()> {
    decide(db, id, CardState::Confirmed, |_, session, card| {
        let Action::ProposeRule { text, guards, rule, everywhere } = &card.action else {
            return Err(wrong_kind(card));
        };
        let guards = guards.clone();
        let project = (!everywhere).then_some(session.project.key.as_str());
        match rule {
            Some(rule) => profile.add_guards(*rule, guards, None),
            None => {
                profile.save_rule(NewRule { text, project, guards, send_back: false }).map(drop)
            }
        }
    })
    .map(drop)
}

/// Asks for guards for one rule, or for those that have none. The agent needs a project to look at,
/// so this picks the one last worked in where any of the rules holds.
pub(crate) fn request_guards(
    db: &Db,
    profile: &Profile,
    only: Option<i64>,
) -> Result<(Project, Prompt)> {
    let is_wanted = |rule: &Rule| only.map_or(rule.guards.is_empty(), |id| id == rule.id);
    let (toured, worked): (Vec<_>, Vec<_>) =
        db.sessions(0)?.into_iter().partition(|it| it.agent == TOUR);
    let mut seen: HashSet<_> = toured.iter().map(|session| session.project.id).collect();
    let projects = worked.into_iter().map(|session| session.project).chain(db.projects()?);
    for project in projects.filter(|it| seen.insert(it.id) && Path::new(&it.root).is_dir()) {
        let mut rules = profile.rules_in_force(&project.key)?;
        rules.retain(is_wanted);
        rules.truncate(actions::MAX_OPEN_RULES);
        let label = match &rules[..] {
            [] => continue,
            [rule] => format!("Draft guards for “{}”", one_line(&rule.text, 60)),
            rules => format!("Draft guards for {} rules", rules.len()),
        };
        let line =
            |rule: &Rule| format!("- {}: {}", rule.id, one_line(&rule.text, MAX_RULE_LENGTH));
        let lines: Vec<_> = rules.iter().map(line).collect();
        let text = format!(include_str!("draft-guards.md"), rules = quote(&lines.join("\n")));
        return Ok((project, Prompt::labelled(label, text)));
    }
    Err(Error::new(match only {
        Some(_) => {
            "That rule holds in no project that Frond has opened. Switch it on, or open its project."
        }
        None => "No rule without guards holds in a project that Frond has opened.",
    }))
}
