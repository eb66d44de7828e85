//! New sessions. Each begins as a hidden draft, and its first message puts it on the list.

use std::sync::Arc;

use jiff::Timestamp;
use model::{
    Activity, Context, Error, NewWorktree, Prompt, Result, Session, SessionId, TaskId, Workspace,
};
use parking_lot::Mutex;
use store::{NewSession, Place};

use super::{handle::Request, registry::Drivers};
use crate::{
    context::AppContext,
    presets::TOUR,
    prompts, workspace,
    worktree::{self, Worktree},
};

/// Where a new session works.
pub(crate) enum Location<'a> {
    Folder(&'a Workspace),
    /// A worktree that has just been made from the workspace. It is removed again if that fails.
    Made {
        workspace: &'a Workspace,
        worktree: &'a Worktree,
        setup: Option<&'a str>,
    },
    /// The folder of another session, with its worktree and any set-up that has yet to run.
    SameAs(&'a Session),
}

/// Every session is created here.
pub(crate) fn draft(cx: &AppContext, location: Location, agent: &str) -> Result<SessionId> {
    let insert = |project, dir: &str, worktree: Option<&str>, setup: Option<&str>| {
        let new = NewSession { project, dir, agent, worktree, setup };
        cx.store.write(|db| db.create_session(&new, Timestamp::now()))
    };
    match location {
        Location::Folder(workspace) => insert(workspace.project.id, &workspace.dir, None, None),
        Location::Made { workspace, worktree: made, setup } => {
            let setup = setup.filter(|command| !command.trim().is_empty());
            insert(workspace.project.id, &made.dir, Some(&made.root), setup)
                .map_err(|error| made.roll_back(workspace.dir.as_ref(), error))
        }
        Location::SameAs(other) => {
            let setup = cx.store.read(|db| db.setup(other.id))?;
            insert(other.project.id, &other.dir, other.worktree.as_deref(), setup.as_deref())
        }
    }
}

pub(crate) struct Start<'a> {
    pub dir: &'a str,
    pub agent: &'a str,
    pub first: Prompt,
    pub task: Option<TaskId>,
    pub worktree: Option<NewWorktree>,
}

/// Starts sessions for one client, and gets one ready while the user types its first message.
pub(crate) struct Starter {
    drivers: Arc<Drivers>,
    /// The draft whose agent was started early.
    prepared: Mutex<Option<SessionId>>,
}

impl Drop for Starter {
    fn drop(&mut self) {
        self.prepared.get_mut().take().inspect(|draft| self.abandon(*draft));
    }
}

impl Starter {
    pub(crate) fn new(drivers: Arc<Drivers>) -> Self {
        Self { drivers, prepared: Mutex::default() }
    }

    /// If the folder turns out to have moved, its idle agents end, and start again in the new place.
    pub(crate) fn open_workspace(&self, dir: &str) -> Result<Workspace> {
        let cx = &self.drivers.cx;
        let before = cx.store.read(|db| db.checkouts())?;
        let workspace = workspace::open(cx, &self.drivers.launcher.profile, dir)?;
        let now = &workspace.project;
        if before.iter().any(|it| it.project.id == now.id && it.project.root != now.root) {
            let sessions = cx.store.read(|db| db.sessions(0))?.into_iter();
            let idle =
                sessions.filter(|it| it.project.id == now.id && it.activity == Activity::Idle);
            self.drivers.close(&idle.map(|session| session.id).collect::<Vec<_>>());
        }
        Ok(workspace)
    }

    pub(crate) fn prepare(&self, dir: &str, agent: &str) -> Result<SessionId> {
        let workspace = self.open_workspace(dir)?;
        let agent = self.drivers.launcher.agents.listed_name(agent)?;
        let session = {
            let mut prepared = self.prepared.lock();
            let session = self.reuse_or_create(prepared.take(), &workspace, &agent)?;
            *prepared.insert(session)
        };
        self.drivers.get_or_start(session)?.send(Request::Prepare)?;
        Ok(session)
    }

    pub(crate) fn start(
        &self,
        Start { dir, agent, first, task, worktree }: Start,
    ) -> Result<SessionId> {
        let cx = &self.drivers.cx;
        let workspace = self.open_workspace(dir)?;
        let agent = self.drivers.launcher.agents.listed_name(agent)?;
        if let Some(task) = task
            && cx.store.read(|db| db.project(db.task(task)?.project))?.key != workspace.project.key
        {
            return Err(Error::new(
                "The task belongs to another project. Pick one of that project's folders.",
            ));
        }
        let prepared = self.prepared.lock().take();
        let session = match worktree {
            None => self.reuse_or_create(prepared, &workspace, &agent)?,
            Some(options) => {
                prepared.inspect(|draft| self.abandon(*draft));
                let worktree =
                    &worktree::create(&cx.home, &workspace, &prompts::title(&first), &options)?;
                draft(
                    cx,
                    Location::Made {
                        workspace: &workspace,
                        worktree,
                        setup: options.setup.as_deref(),
                    },
                    &agent,
                )?
            }
        };
        self.send_first(session, &first, task)
    }

    pub(crate) fn start_tour(&self) -> Result<SessionId> {
        let (cx, attempt) = (&self.drivers.cx, "Cannot write the tour's sample project");
        let parent = tempfile::Builder::new().prefix("").tempdir_in(cx.home.folder("tours")?);
        let dir = parent.context(attempt)?.keep().join("greenhouse");
        scripted_agent::create_sample_project(&dir).context(attempt)?;
        let workspace =
            workspace::open(cx, &self.drivers.launcher.profile, &dir.to_string_lossy())?;
        let session = draft(cx, Location::Folder(&workspace), TOUR)?;
        self.send_first(session, &Prompt::new(scripted_agent::TOUR_OPENING.into()), None)
    }

    fn send_first(
        &self,
        session: SessionId,
        first: &Prompt,
        task: Option<TaskId>,
    ) -> Result<SessionId> {
        self.drivers.change_queue(session, |db| {
            task.map_or(Ok(()), |task| db.join_task(session, task))?;
            prompts::name_draft(db, session, first)?;
            db.enqueue(session, first, Place::First)?;
            db.set_queue_paused(session, false)
        })?;
        Ok(session)
    }

    /// The prepared draft if it is for this folder and agent, else a new one.
    fn reuse_or_create(
        &self,
        prepared: Option<SessionId>,
        workspace: &Workspace,
        agent: &str,
    ) -> Result<SessionId> {
        let cx = &self.drivers.cx;
        if let Some(id) = prepared {
            let draft = cx.store.read(|db| db.session(id))?;
            if draft.dir == workspace.dir && draft.agent == agent {
                return Ok(id);
            }
            self.abandon(id);
        }
        draft(cx, Location::Folder(workspace), agent)
    }

    /// Ends a draft's agent without waiting for it. Recovery deletes the draft.
    fn abandon(&self, draft: SessionId) {
        self.drivers.get(draft).inspect(|driver| driver.close());
    }
}
