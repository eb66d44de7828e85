//! Trying guards that have not been saved. Nothing is run, and nothing is counted.

use guards::{Judge, Place};
use model::{Context, Effect, Error, Guard, PastMatch, PastMatches, Result};
use store::PastCall;

use crate::{acts, context::AppContext, presets::TOUR, profile::MAX_GUARDS, quote::one_line};

const MAX_EXAMPLES: usize = 5;

/// Refuses what a rule could not be saved with, and names the guard and the cause.
pub(crate) fn validate(guards: &[Guard]) -> Result<()> {
    if guards.len() > MAX_GUARDS {
        return Err(Error::new(format!("A rule can have at most {MAX_GUARDS} guards.")));
    }
    guards.iter().try_for_each(|guard| {
        guard
            .validate()
            .context(format_args!("Cannot use the guard `{}`", one_line(&guard.name(), 60)))
    })
}

/// The latest calls that these guards would have stopped or asked about, in the project with this
/// key, or in all projects but the tour's.
pub(crate) fn past_matches(
    cx: &AppContext,
    guards: Vec<Guard>,
    project: Option<&str>,
) -> Result<PastMatches> {
    validate(&guards)?;
    let (judge, home) = (Judge::new(guards), std::env::home_dir());
    let mut found = PastMatches::default();
    for past in cx.store.read(|db| db.latest_calls(project))? {
        let PastCall { call, item, position, at, session, agent, dir, root } = past;
        if project.is_none() && agent == TOUR {
            continue;
        }
        found.searched += 1;
        let place = Place { cwd: dir.into(), home: home.clone(), ..Place::at(root) };
        let verdict = judge.call(&acts::of(&call), &place);
        let Some(verdict) = verdict.filter(|it| it.effect != Effect::Allow) else { continue };
        found.count += 1;
        if found.examples.len() < MAX_EXAMPLES {
            let subject = verdict.subject;
            found.examples.push(PastMatch { session, item, position, agent, at, subject });
        }
    }
    Ok(found)
}
