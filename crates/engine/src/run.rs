//! One turn with no window, for `frond run`.

use std::{
    mem,
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use model::{
    Activity, Body, BreachState, Delivery, Error, ItemId, Notice, NoticeLevel, OptionCategory,
    OptionValue, Prompt, Result, Session, SessionId, ToolStatus,
};
use store::{Changed, Db, Store};

use crate::{
    agents,
    changes::breaches,
    engine::Engine,
    environment,
    export::breach_summary,
    history,
    prompts::user_prompt,
    session::{
        Unattended,
        create::{self, Location},
    },
    workspace,
};

const POLL_EVERY: Duration = Duration::from_millis(50);
const DEFAULT_START_LIMIT: Duration = Duration::from_secs(60);
/// If an agent takes longer than this to start, the user is told that Frond waits for it.
const SLOW_START: Duration = Duration::from_secs(10);
/// How long an agent that is out of time has to stop by itself.
const TIME_TO_STOP: Duration = Duration::from_secs(3);

pub struct Run {
    pub target: Target,
    pub prompt: String,
    /// Whether permission requests are allowed. Otherwise they are rejected.
    pub allow: bool,
}

#[derive(Default)]
pub struct RunOptions {
    /// The id or name of one of the agent's modes. Without it, the agent chooses.
    pub mode: Option<String>,
    /// The limit for the agent's start and the turn together. Without it, only the start has a limit.
    pub timeout: Option<Duration>,
    /// Whether Gemini may trust the project, from now on.
    pub trust: bool,
}

pub enum Target {
    /// The agent defaults to the latest session's, and else to the first one that is installed.
    New {
        dir: String,
        agent: Option<String>,
    },
    Existing(SessionId),
}

/// A turn that ran. It is stored whether or not it went well.
pub struct Ran {
    pub session: SessionId,
    pub outcome: Result<()>,
}

/// What a turn has added to its transcript since the last report.
pub enum Progress<'a> {
    /// How far the installation of a missing agent has come.
    Installing(&'a str),
    /// More of the agent's reply. Messages are set apart by a blank line.
    Reply(&'a str),
    /// An item other than reply text, or a notice about the run that is not stored.
    Item(&'a Body),
}

impl Engine {
    /// Runs one turn, then ends the agent. Ctrl-C stops the turn, and a second one kills the agent.
    pub fn run(&self, run: Run, report: impl FnMut(Progress)) -> Result<Ran> {
        self.run_with(run, RunOptions::default(), report)
    }

    pub fn run_with(
        &self,
        run: Run,
        RunOptions { mode, timeout, trust }: RunOptions,
        mut report: impl FnMut(Progress),
    ) -> Result<Ran> {
        let (cx, store) = (&self.cx, &self.cx.store);
        environment::skip_login_shell();
        let prompt = user_prompt(run.prompt, Vec::new())?;
        let mut install = |agent: &str| {
            let Some(package) = self.agents.missing_package(agent)? else { return Ok(()) };
            let progress = |line: String| report(Progress::Installing(&line));
            self.runtime.block_on(agents::install(&self.installs, package, false, progress))
        };
        let session = match run.target {
            Target::Existing(session) => {
                install(&store.read(|db| db.session(session))?.agent)?;
                self.importer.catch_up(session);
                if history::terminal_session(cx, session)?.is_some_and(|it| it.seems_running) {
                    let text = "This session still seems to run in a terminal, which will not see this turn.";
                    report(Progress::Item(&Body::Notice(Notice::new(NoticeLevel::Warning, text))));
                }
                session
            }
            Target::New { dir, agent } => {
                let agent = agent.map_or_else(
                    || self.agents.default_agent(store),
                    |name| self.agents.listed_name(&name),
                )?;
                let workspace = workspace::open(cx, &self.profile, &dir)?;
                install(&agent)?;
                create::draft(cx, Location::Folder(&workspace), &agent)?
            }
        };
        if trust {
            let project = store.read(|db| db.session(session))?.project;
            agents::trust::set(store, &project.root, Some(true))?;
        }
        let (sender, outcomes) = mpsc::channel();
        let start_limit = timeout.unwrap_or(DEFAULT_START_LIMIT);
        let driver = self.drivers.get_or_start(session)?;
        let first = driver
            .run(prompt, Unattended { allow: run.allow, mode, start_limit, outcome: sender })?;
        let interrupted = driver.clone();
        let interrupts = self.runtime.spawn(async move {
            while tokio::signal::ctrl_c().await.is_ok() {
                interrupted.stop().await;
            }
        });

        let mut reader = Reader {
            session,
            position: first + 1,
            shown: 0,
            trailing_newlines: None,
            running: Vec::new(),
        };
        let began = Instant::now();
        let mut status = Status { session, first, began, start_limit, last_line: None };
        let (mut stops, mut has_started) = (0, false);
        let (outcome, agent) = loop {
            let ended = outcomes.recv_timeout(POLL_EVERY);
            let Session { activity, agent, .. } = store.read(|db| {
                status.report(db, &mut report)?;
                reader.read(db, ended.is_ok(), &mut report)?;
                db.session(session)
            })?;
            // The session is idle before its start, and again when that has failed.
            has_started |= stops == 0 && !matches!(activity, Activity::Idle | Activity::Starting);
            // A start that runs out of time fails by itself, and shows what the agent printed.
            let grace = TIME_TO_STOP * (stops + u32::from(!has_started));
            if ended.is_err() && timeout.is_some_and(|it| began.elapsed() >= it + grace) {
                stops += 1;
                self.runtime.block_on(driver.stop());
            }
            match ended {
                Ok(outcome) => break (outcome, agent),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    break (Err(Error::new("The session closed before its turn ended.")), agent);
                }
            }
        };
        interrupts.abort();
        self.drivers.close(&[session]);
        self.profile.flush();
        // There is no window to show what went wrong beside the turn, such as at the start.
        for error in cx.signals.take_unreported() {
            report(Progress::Item(&Body::Notice(Notice::new(NoticeLevel::Warning, &error))));
        }
        let outcome = timeout.filter(|_| stops > 0).map_or(outcome, |timeout| {
            let seconds = timeout.as_secs_f64();
            let what = if has_started {
                "The turn did not end".into()
            } else {
                format!("{agent} never started: it did not answer")
            };
            Err(Error::new(format!(
                "{what} within the --timeout of {seconds} s, so Frond stopped it."
            )))
        });
        let kept_rules = report_breaches(store, session, first, &mut report);
        Ok(Ran { session, outcome: outcome.and(kept_rules) })
    }
}

/// Fails if one is still open, so that a script does not go on with work that breaks a rule.
fn report_breaches(
    store: &Store,
    session: SessionId,
    first: u32,
    report: &mut impl FnMut(Progress),
) -> Result<()> {
    let found = store.read(|db| breaches::since(db, session, first))?;
    for (_, breach) in &found {
        let notice = Notice::new(NoticeLevel::Warning, breach_summary(breach));
        report(Progress::Item(&Body::Notice(notice)));
    }
    match found.iter().filter(|(_, breach)| breach.state == BreachState::Open).count() {
        0 => Ok(()),
        1 => Err(Error::new("The turn left a breach of your rules. Review it in Frond's window.")),
        open => Err(Error::new(format!(
            "The turn left {open} breaches of your rules. Review them in Frond's window."
        ))),
    }
}

/// Says what a window would show beside the transcript: a slow start, and the agent's mode.
struct Status {
    session: SessionId,
    /// The position of the turn's message.
    first: u32,
    began: Instant,
    start_limit: Duration,
    last_line: Option<String>,
}

impl Status {
    fn report(&mut self, db: &Db, report: &mut impl FnMut(Progress)) -> Result<()> {
        let Some(line) = self.line(db)?.filter(|line| self.last_line.as_ref() != Some(line)) else {
            return Ok(());
        };
        report(Progress::Item(&Body::Notice(Notice::new(NoticeLevel::Info, &line))));
        self.last_line = Some(line);
        Ok(())
    }

    fn line(&self, db: &Db) -> Result<Option<String>> {
        let session = db.session(self.session)?;
        let agent = &session.agent;
        if session.activity == Activity::Starting {
            let seconds = self.start_limit.as_secs_f64();
            let line = format!("Waiting for {agent} to answer. Frond gives up after {seconds} s.");
            return Ok((self.began.elapsed() >= SLOW_START).then_some(line));
        }
        let message = db.item_at(self.session, self.first)?;
        let is_sent = message.is_some_and(|item| {
            matches!(item.body, Body::User(it) if matches!(it.delivery, Delivery::Sending | Delivery::Delivered))
        });
        let options = db.report(self.session)?.options;
        let option = options.iter().find(|it| is_sent && it.category == OptionCategory::Mode);
        Ok(option.and_then(|option| {
            let OptionValue::Choice(id) = &option.value else { return None };
            let mode = option.choices.iter().find(|mode| mode.id == *id);
            let about = mode.map(|it| it.description.as_ref().unwrap_or(&it.name));
            let about = about.filter(|about| !about.eq_ignore_ascii_case(id));
            let about = about.map(|about| format!(" ({about})")).unwrap_or_default();
            Some(format!("{agent}'s mode: {id}{about}"))
        }))
    }
}

/// Walks a growing transcript in order, waiting at an item until it has its final form.
struct Reader {
    session: SessionId,
    position: u32,
    /// How many bytes of the message at `position` have been reported.
    shown: usize,
    /// How many line ends the reply so far ends with, once there is any.
    trailing_newlines: Option<usize>,
    /// The calls that were reported before their end. A guard may still stop them.
    running: Vec<ItemId>,
}

impl Reader {
    fn read(&mut self, db: &Db, ended: bool, report: &mut impl FnMut(Progress)) -> Result<()> {
        for id in mem::take(&mut self.running) {
            match &db.item(id)?.1.body {
                body @ Body::Tool(call) if call.was_stopped() => report(Progress::Item(body)),
                Body::Tool(call) if call.status == ToolStatus::Running => self.running.push(id),
                _ => {}
            }
        }
        let items = db.changed_items(self.session, self.position..u32::MAX, 0)?;
        let last = items.last().map(|changed| changed.item.position);
        for Changed { item, streaming } in items {
            match &item.body {
                Body::Agent { .. } if streaming => {
                    self.reply(&db.streamed_text(item.id, self.shown)?, report)
                }
                Body::Agent { text } => {
                    self.reply(text.get(self.shown..).unwrap_or_default(), report)
                }
                // A call's real title comes late, so it is reported only once something follows it.
                Body::Tool(_) if !ended && Some(item.position) == last => break,
                body @ Body::Tool(call) if call.status == ToolStatus::Running => {
                    self.running.push(item.id);
                    report(Progress::Item(body));
                }
                // The reply to Frond's own message follows, and would make no sense without it.
                Body::User(Prompt { label: Some(label), .. }) => {
                    report(Progress::Item(&Body::Notice(Notice::new(NoticeLevel::Info, label))))
                }
                _ if streaming => {}
                body => report(Progress::Item(body)),
            }
            if streaming {
                break;
            }
            (self.position, self.shown) = (item.position + 1, 0);
        }
        Ok(())
    }

    fn reply(&mut self, text: &str, report: &mut impl FnMut(Progress)) {
        if text.is_empty() {
            return;
        }
        if let Some(newlines) = self.trailing_newlines.filter(|_| self.shown == 0) {
            report(Progress::Reply(&"\n".repeat(2_usize.saturating_sub(newlines))));
        }
        self.trailing_newlines = Some(text.len() - text.trim_end_matches('\n').len());
        self.shown += text.len();
        report(Progress::Reply(text));
    }
}
