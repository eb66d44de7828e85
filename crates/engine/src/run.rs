//! One turn with no window, for `frond run`.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use model::{Body, Error, Result, SessionId};
use store::{Changed, Db};

use crate::{
    Engine, agents,
    session::{self, Attendance},
    workspace,
};

const LOOK_EVERY: Duration = Duration::from_millis(50);

pub struct Run {
    pub target: Target,
    pub prompt: String,
    /// Whether permission requests are allowed. Otherwise they are rejected.
    pub allow: bool,
}

pub enum Target {
    /// Without an agent, that of the latest session, else the first one listed.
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
    /// An item other than reply text.
    Item(&'a Body),
}

impl Engine {
    /// Runs one turn, then ends the agent. Ctrl-C stops the turn, and a second one kills the agent.
    pub fn run(&self, run: Run, mut report: impl FnMut(Progress)) -> Result<Ran> {
        let (services, store) = (&self.services, &self.services.store);
        services.environment.keep_own();
        let prompt = session::user_prompt(run.prompt, Vec::new())?;
        let mut install =
            |agent: &str| self.ensure_installed(agent, |line| report(Progress::Installing(&line)));
        let session = match run.target {
            Target::Existing(session) => {
                install(&store.read(|db| db.session(session))?.agent)?;
                session
            }
            Target::New { dir, agent } => {
                let agent = agent.map_or_else(
                    || agents::usual(services),
                    |name| agents::listed_name(services, &name),
                )?;
                let workspace = workspace::open(store, &dir)?;
                install(&agent)?;
                session::create_draft(services, &workspace, &agent)?
            }
        };
        let (sender, outcomes) = mpsc::channel();
        let driver = self
            .drivers
            .driver(session, Attendance::Unattended { allow: run.allow, outcome: sender })?;
        let first = store.write_synced(|db| {
            session::put_first(db, session, &prompt)?;
            db.item_count(session)
        })?;
        driver.wake()?;
        let interrupts = self.runtime.spawn(async move {
            while tokio::signal::ctrl_c().await.is_ok() {
                driver.stop().await;
            }
        });

        let mut reader = Reader { session, position: first + 1, shown: 0, trailing_newlines: None };
        let outcome = loop {
            let ended = outcomes.recv_timeout(LOOK_EVERY);
            store.read(|db| reader.read(db, ended.is_ok(), &mut report))?;
            match ended {
                Ok(outcome) => break outcome,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(Error::new("The session closed before its turn ended."));
                }
            }
        };
        interrupts.abort();
        self.drivers.close();
        Ok(Ran { session, outcome })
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
}

impl Reader {
    fn read(&mut self, db: &Db, ended: bool, report: &mut impl FnMut(Progress)) -> Result<()> {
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
                // A call gets its real title late. Once something follows it, it has it.
                Body::Tool(_) if !ended && Some(item.position) == last => break,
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
