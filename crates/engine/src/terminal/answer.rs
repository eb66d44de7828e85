//! Answers one event of an agent's hook. Outside a session of Frond's it needs no engine, starts no
//! program and waits for nobody.

use std::{
    env,
    io::Read,
    iter,
    path::{self, Path, PathBuf},
};

use guards::{Act, Check, Effect, Guard, Judge, Place};
use model::{Context, Error, Result};
use store::{GuardEvent, GuardOutcome};

use crate::{
    acts, briefing,
    home::Home,
    hook::{self, Answer, Call, Dialect, Event},
    profile::{Guards, RuleReader},
    spool,
    workspace::{self, Located},
};

/// In which agents tell their hooks the folder that the session began in.
const PROJECT_VARIABLES: [&str; 3] =
    ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "QWEN_PROJECT_DIR"];
/// A patch can name any number of folders, and each takes a look at the disk.
const MAX_FOLDERS: usize = 32;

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
        Event::Call(call) => judge(agent, home, &call),
        Event::SessionStart { cwd } => {
            let rules = RuleReader::open(home)?;
            let served = rules.served_rules(&locate(&rules, cwd.as_deref())?.project, |_| false)?;
            Ok(briefing::rules_block(&served).map_or(Answer::Nothing, Answer::Context))
        }
    }
}

/// The strictest answer of the projects that the call is made in, or made on.
fn judge(agent: Dialect, home: &Home, call: &Call) -> Result<Answer> {
    let rules = RuleReader::open(home)?;
    let here = locate(&rules, call.cwd.as_deref())?;
    let (mut answer, mut roots) = (Answer::Nothing, Vec::new());
    let others = other_folders(call, &here.place.cwd).map(|it| workspace::locate(&rules, &it));
    for located in iter::once(Ok(here.clone())).chain(others) {
        let Located { project, place: Place { root, .. } } = located?;
        if roots.contains(&root) {
            continue;
        }
        let place = Place { root: root.clone(), ..here.place.clone() };
        match judge_in(agent, home, call, &rules.guards(&project)?, &place)? {
            denial @ Answer::Deny(_) => return Ok(denial),
            question @ Answer::Ask(_) => answer = question,
            // Only the project in which the call is made can allow it.
            other if roots.is_empty() => answer = other,
            _ => {}
        }
        roots.push(root);
    }
    Ok(answer)
}

/// Where the session began, as its shell may have left that project, and where the call writes.
fn other_folders(call: &Call, cwd: &Path) -> impl Iterator<Item = PathBuf> {
    let began_in = PROJECT_VARIABLES.iter().filter_map(env::var_os).map(PathBuf::from);
    let written = call.acts.iter().filter_map(|act| match act {
        Act::Write { path, .. } | Act::Delete { path } | Act::Move { from: path, .. } => {
            Some(cwd.join(path.parent()?))
        }
        Act::Shell { .. } | Act::Exec { .. } => None,
    });
    began_in.chain(written).filter(move |it| it.is_absolute() && it != cwd).take(MAX_FOLDERS)
}

fn judge_in(
    agent: Dialect,
    home: &Home,
    call: &Call,
    guards: &Guards,
    place: &Place,
) -> Result<Answer> {
    if guards.is_empty() {
        return Ok(Answer::Nothing);
    }
    let mut acts = call.acts.clone();
    acts::on_disk(&mut acts, place);
    let verdict = guards.judge.call(&acts, place);

    let Some(verdict) = verdict.as_ref().filter(|it| it.effect != Effect::Allow) else {
        if weakens_guards(&acts, place) {
            return Ok(Answer::Ask("Frond: This would change your rules, or their hook.".into()));
        }
        if let Some((index, cause)) = guards.judge.broken().first() {
            let rule = guards.get(*index).rule;
            return Err(Error::new(format!("Mend the guard of rule {rule}: {cause}")));
        }
        let is_allowed = verdict.is_some() && call.allowable;
        return Ok(if is_allowed { Answer::Allow } else { Answer::Nothing });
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

/// An agent that a guard has stopped may well try to remove the guard.
fn weakens_guards(acts: &[Act], place: &Place) -> bool {
    let names_frond = |act: &Act| match act {
        Act::Shell { line, .. } => line.contains("frond") || line.contains("jfyi"),
        other => matches!(other, Act::Exec { .. }),
    };
    let guards = ["frond rules remove|add", "frond hooks remove", "jfyi token|import"]
        .map(|pattern| Guard::new(Check::Command { pattern: pattern.into() }, Effect::Ask));
    acts.iter().any(names_frond) && Judge::new(guards).call(acts, place).is_some()
}

/// An event that names no folder is about the one in which the agent started the hook.
fn locate(rules: &RuleReader, cwd: Option<&Path>) -> Result<Located> {
    workspace::locate(rules, cwd.unwrap_or(Path::new(".")))
}
