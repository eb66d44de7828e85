//! `frond rules`: its arguments and its output.

use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use engine::{Engine, Home, ListedRule, Ruling, TrialCall};
use jiff::tz::TimeZone;
use model::{Check, Effect, Error, Guard, GuardCounts, Quote, Result, Suggestion};
use serde_json::json;

use crate::{
    output::{counted, log, print, print_json},
    programs,
};

const QUOTES_SHOWN: usize = 3;
const EXAMPLES: &str = "\
Examples:
  frond rules add 'Use pnpm, not npm' --command 'npm install|i|ci'
  frond rules add 'Ask before changing migrations' --path 'migrations/**' --effect ask
  frond rules add 'Tests must pass' --run 'cargo test' --files '*.rs' --send-back
  frond rules test 'cd web && npm i zod'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// List the rules of all projects, also those that are switched off
    #[arg(long, global = true)]
    all: bool,
    /// A folder of the project
    #[arg(long = "dir", value_name = "DIR", global = true, default_value = ".")]
    folder: String,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// List the rules that apply in the folder, as `frond rules` alone does
    List,
    /// Add a rule, or add guards to the rule that has this text
    Add(Add),
    /// Delete a rule, with its guards
    Remove { id: i64 },
    /// Find rules in what you have said and denied again and again, in all projects
    Suggest,
    /// Say what the guards make of a command, without running it. Exits with 1 if they deny it
    Test {
        /// A command line in quotes, or its words after `--`
        #[arg(required_unless_present = "path")]
        command: Vec<String>,
        /// Test an edit of this file instead
        #[arg(long, value_name = "FILE", conflicts_with = "command")]
        path: Option<String>,
    },
}

#[derive(Args)]
#[command(
    group = ArgGroup::new("guards").args(["command", "path", "code", "run"]).multiple(true),
    group = ArgGroup::new("on_files").args(["code", "run"]).multiple(true),
)]
struct Add {
    /// What agents are told, also when a guard stops them
    text: String,
    /// For all projects
    #[arg(long)]
    everywhere: bool,
    /// Guard shell commands, such as 'npm install|i|ci'
    #[arg(long, value_name = "PATTERN")]
    command: Vec<String>,
    /// Guard paths, in gitignore syntax
    #[arg(long, value_name = "PATTERN")]
    path: Vec<String>,
    /// Guard against added lines that match
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    code: Vec<String>,
    /// A command that must pass after a turn
    #[arg(long, value_name = "COMMAND")]
    run: Vec<String>,
    /// The files that --code and --run are for [default: all]
    #[arg(long, value_name = "PATTERN", requires = "on_files")]
    files: Option<String>,
    /// The time limit of --run [default: 300]
    #[arg(long, value_name = "SECONDS", requires = "run")]
    timeout: Option<u32>,
    /// What the guards do with a match
    #[arg(long, value_enum, ignore_case = true, default_value = "deny", requires = "guards")]
    effect: EffectName,
    /// Send breaches back to the agent without asking
    #[arg(long, requires = "guards")]
    send_back: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum EffectName {
    Deny,
    Ask,
    Allow,
}

pub(crate) fn run(Arguments { action, all, folder: dir, json }: Arguments) -> Result<()> {
    let engine = Engine::open(Home::locate()?, programs::folder()?)?;
    let show =
        |rule: &ListedRule| if json { print_json(&json!(rule)) } else { print(&describe(rule)) };
    match action {
        None | Some(Action::List) => list(&engine.rules((!all).then_some(&dir))?, all, json),
        Some(Action::Add(add)) => {
            let dir = (!add.everywhere).then_some(dir.as_str());
            show(&engine.add_rule(&add.text, dir, add.guards(), add.send_back)?)
        }
        Some(Action::Remove { id }) => {
            let removed = engine.remove_rule(id)?;
            log("Removed:");
            show(&removed)
        }
        Some(Action::Suggest) => suggest(&engine.suggest_rules()?, json),
        Some(Action::Test { mut command, path }) => {
            let call = match path {
                Some(path) => TrialCall::Edit(path),
                None if command.len() == 1 => TrialCall::Line(command.remove(0)),
                None => TrialCall::Words(command),
            };
            report(engine.test_rules(&dir, call)?, json)
        }
    }
}

impl Add {
    fn guards(&self) -> Vec<Guard> {
        let effect = match self.effect {
            EffectName::Deny => Effect::Deny,
            EffectName::Ask => Effect::Ask,
            EffectName::Allow => Effect::Allow,
        };
        let (files, timeout) = (|| self.files.clone(), self.timeout);
        let commands = self.command.iter().cloned().map(|pattern| Check::Command { pattern });
        let paths = self.path.iter().cloned().map(|pattern| Check::Path { pattern });
        let code = self.code.iter().cloned().map(|pattern| Check::Code { pattern, files: files() });
        let runs =
            self.run.iter().cloned().map(|command| Check::Run { command, files: files(), timeout });
        commands.chain(paths).chain(code).chain(runs).map(|it| Guard::new(it, effect)).collect()
    }
}

fn list(rules: &[ListedRule], all: bool, json: bool) -> Result<()> {
    if json {
        return print_json(&json!(rules));
    }
    if rules.is_empty() {
        let none = if all { "There are no rules" } else { "No rules apply in this folder" };
        log(&format!("{none}. `frond rules add` makes one."));
    }
    rules.iter().try_for_each(|rule| print(&describe(rule)))
}

fn suggest(suggestions: &[Suggestion], json: bool) -> Result<()> {
    if json {
        return print_json(&json!(suggestions));
    }
    for (number, Suggestion { text, guards, project, sessions, quotes, .. }) in
        (1..).zip(suggestions)
    {
        let scope = project.as_ref().map_or("Everywhere".into(), |key| format!("In {key}"));
        let mut lines =
            vec![text.clone(), format!("{scope}, from {}", counted(*sessions, "session"))];
        lines.extend(guards.iter().map(describe_guard));
        lines.extend(quotes.iter().take(QUOTES_SHOWN).map(
            |Quote { text, denied, session, at, .. }| {
                let day = at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d");
                format!("{day}  {session}  {} {text}", if *denied { "denied:" } else { "said:" })
            },
        ));
        print(&format!("{:<5} {}\n", format!("{number}."), indented(&lines.join("\n"))))?;
    }
    log(match suggestions {
        [] => "Nothing to suggest yet. `frond import` brings in your sessions from the terminal.",
        _ => "Accept or dismiss them on the Rules page, or use `frond rules add`.",
    });
    Ok(())
}

fn report(ruling: Option<Ruling>, json: bool) -> Result<()> {
    let printed = match &ruling {
        Some(ruling) if json => print_json(&json!(ruling)),
        None if json => print_json(&json!({ "verdict": "none" })),
        Some(Ruling { verdict, by, subject }) => print(&format!(
            "{:6}{}\n      Rule {}: {}\n",
            name(*verdict),
            indented(subject),
            by.rule,
            indented(&by.text)
        )),
        None => print("none  No guard matches, so the agent's own permissions decide.\n"),
    };
    if ruling.is_some_and(|it| it.verdict == Effect::Deny) {
        return Err(Error::new("An agent would be stopped."));
    }
    printed
}

/// The rule's text, a line of facts, and a line for each guard.
fn describe(rule: &ListedRule) -> String {
    let GuardCounts { stops, breaches, overrides } = rule.counts;
    let times = |verb: &str, count: u32| match count {
        0 => None,
        1 => Some(format!("{verb} once")),
        _ => Some(format!("{verb} {count} times")),
    };
    let facts = [
        Some(rule.project.as_ref().map_or("Everywhere".into(), |key| format!("In {key}"))),
        (!rule.enabled).then(|| "switched off".into()),
        (!rule.told).then(|| "not told to agents".into()),
        rule.send_back.then(|| "sends breaches back".into()),
        times("stopped", stops),
        times("broken", breaches),
        times("overridden", overrides),
    ];
    let mut lines =
        vec![rule.text.clone(), facts.into_iter().flatten().collect::<Vec<_>>().join(", ")];
    lines.extend(rule.guards.iter().map(|guard| {
        let remark = if guard.pending {
            "  (off until you accept it on the Rules page)"
        } else if rule.often_overridden.contains(guard) {
            "  (often overridden)"
        } else {
            ""
        };
        describe_guard(guard) + remark
    }));
    format!("{:<5} {}\n", rule.id, indented(&lines.join("\n")))
}

fn describe_guard(guard: &Guard) -> String {
    let effect = name(guard.effect);
    match &guard.check {
        Check::Command { pattern } => format!("{effect} command `{pattern}`"),
        Check::Path { pattern } => format!("{effect} path `{pattern}`"),
        Check::Code { pattern, files: None } => format!("{effect} code `{pattern}`"),
        Check::Code { pattern, files: Some(files) } => {
            format!("{effect} code `{pattern}` in `{files}`")
        }
        Check::Run { command, files, .. } => match files {
            Some(files) => format!("run `{command}` after changes to `{files}`"),
            None => format!("run `{command}` after changes"),
        },
    }
}

fn name(effect: Effect) -> &'static str {
    match effect {
        Effect::Deny => "deny",
        Effect::Ask => "ask",
        Effect::Allow => "allow",
    }
}

fn indented(text: &str) -> String {
    text.lines().collect::<Vec<_>>().join("\n      ")
}
