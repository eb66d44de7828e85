//! Answers one event of an agent's hook. Outside a session of Frond's it needs no engine, starts no
//! program and waits for nobody.

use std::{
    io::Read,
    path::{self, Path, PathBuf},
};

use guards::Effect;
use model::{Context, Error, Result};
use store::{GuardEvent, GuardOutcome};

use crate::{
    acts, briefing,
    home::Home,
    hook::{self, Answer, Call, Dialect, Event},
    profile::RuleReader,
    spool,
    workspace::{self, Located},
};

/// What `frond hook` prints for the event in `input`. `folder` takes the place of `FROND_HOME`. It
/// fails only for an unknown agent: any other failure is an answer, which lets the call go on.
pub fn answer_hook(agent: &str, folder: Option<&Path>, input: impl Read) -> Result<String> {
    let agent = Dialect::named(agent)?;
    let event = agent.read(input);
    let answer = hook::forward(agent, &event).unwrap_or_else(|| {
        let answer = event.and_then(|event| answer_alone(agent, &home(folder)?, event));
        answer.unwrap_or_else(|error| Answer::NotWorking(error.message))
    });
    Ok(agent.write(&answer))
}

fn home(folder: Option<&Path>) -> Result<Home> {
    let Some(folder) = folder else { return Home::locate() };
    path::absolute(folder).map(Home::at).context("Cannot use --home")
}

fn answer_alone(agent: Dialect, home: &Home, event: Event) -> Result<Answer> {
    match event {
        Event::Other => Ok(Answer::Nothing),
        Event::Call(call) => judge(agent, home, call),
        Event::SessionStart { cwd } => {
            let rules = RuleReader::open(home)?;
            let served = rules.served_rules(&locate(&rules, cwd)?.project, |_| false)?;
            Ok(briefing::rules_block(&served).map_or(Answer::Nothing, Answer::Context))
        }
    }
}

fn judge(agent: Dialect, home: &Home, mut call: Call) -> Result<Answer> {
    let rules = RuleReader::open(home)?;
    let Located { project, place } = locate(&rules, call.cwd)?;
    let guards = rules.guards(&project)?;
    if guards.is_empty() {
        return Ok(Answer::Nothing);
    }
    acts::on_disk(&mut call.acts, &place);
    let verdict = guards.judge.call(&call.acts, &place);

    let Some(verdict) = verdict.as_ref().filter(|it| it.effect != Effect::Allow) else {
        if let Some((index, cause)) = guards.judge.broken().first() {
            let rule = guards.get(*index).rule;
            return Err(Error::new(format!("Mend the guard of rule {rule}: {cause}")));
        }
        return Ok(if verdict.is_some() && call.allowable {
            Answer::Allow
        } else {
            Answer::Nothing
        });
    };
    let by = guards.get(verdict.guard);
    // Frond never hears what the user answers in a terminal, so a question is not counted.
    if verdict.effect == Effect::Deny || !agent.can_ask() {
        let stop = GuardEvent::now(&by, agent.name(), GuardOutcome::Stop);
        if let Err(error) = spool::append(home, &stop) {
            tracing::error!("The stop holds, but is not counted. {error}");
        }
    }
    Ok(match verdict.effect {
        Effect::Ask => Answer::Ask(format!("Frond: {}", by.text)),
        _ => Answer::Deny(hook::stop_reason(&by.text, &verdict.subject)),
    })
}

/// An event that names no folder is about the one in which the agent started the hook.
fn locate(rules: &RuleReader, cwd: Option<PathBuf>) -> Result<Located> {
    workspace::locate(rules, cwd.as_deref().unwrap_or(Path::new(".")))
}
