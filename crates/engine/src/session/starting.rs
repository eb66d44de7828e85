//! New sessions. Each begins as a hidden draft, and its first message puts it on the list.

use jiff::Timestamp;
use model::{Activity, Context, Error, NewWorktree, Prompt, Result, SessionId, TaskId, Workspace};
use store::{Db, NewSession, Place};

use super::{Drivers, Request, user_prompt};
use crate::{agents, locked, quote::one_line, services::Services, workspace, worktree};

const TITLE_LENGTH: usize = 60;

pub(crate) struct Start<'a> {
    pub dir: &'a str,
    pub agent: &'a str,
    pub first: Prompt,
    pub task: Option<TaskId>,
    pub worktree: Option<NewWorktree>,
}

pub(crate) fn create_draft(
    services: &Services,
    workspace: &Workspace,
    agent: &str,
) -> Result<SessionId> {
    let new = NewSession {
        project: workspace.project.id,
        dir: &workspace.dir,
        agent,
        worktree: None,
        setup: None,
    };
    services.store.write(|db| db.create_session(&new, Timestamp::now()))
}

/// Queues a message ahead of all others, and names a draft after it.
pub(crate) fn put_first(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    if db.session(session)?.title.is_empty() {
        db.set_title(session, &title(prompt))?;
    }
    db.enqueue(session, prompt, Place::First)?;
    db.set_queue_paused(session, false)
}

fn title(prompt: &Prompt) -> String {
    let names = prompt.attachments.iter().map(|attachment| &attachment.name);
    let mut titles = prompt
        .label
        .iter()
        .chain([&prompt.text])
        .chain(names)
        .map(|text| one_line(text, TITLE_LENGTH));
    titles.find(|title| !title.is_empty()).unwrap_or_else(|| "Untitled".into())
}

impl Drivers {
    /// If the folder turns out to have moved, its idle agents end, and start again in the new place.
    pub(crate) fn open_workspace(&self, dir: &str) -> Result<Workspace> {
        let store = &self.services.store;
        let before = store.read(|db| db.checkouts())?;
        let workspace = workspace::open(&self.services, dir)?;
        let now = &workspace.project;
        if before.iter().any(|it| it.project.id == now.id && it.project.root != now.root) {
            let mut idle = store.read(|db| db.sessions(0))?;
            idle.retain(|it| it.project.id == now.id && it.activity == Activity::Idle);
            self.close_where(|id| idle.iter().any(|session| session.id == id));
        }
        Ok(workspace)
    }

    pub(crate) fn prepare(&self, dir: &str, agent: &str) -> Result<SessionId> {
        let (workspace, agent) =
            (self.open_workspace(dir)?, agents::listed_name(&self.services, agent)?);
        let mut prepared = locked(&self.prepared);
        let session = self.draft(prepared.take(), &workspace, &agent)?;
        *prepared = Some(session);
        self.attended(session)?.send(Request::Prepare)?;
        Ok(session)
    }

    pub(crate) fn start(
        &self,
        Start { dir, agent, first, task, worktree }: Start,
    ) -> Result<SessionId> {
        let services = &self.services;
        let (workspace, agent) = (self.open_workspace(dir)?, agents::listed_name(services, agent)?);
        if let Some(task) = task
            && services.store.read(|db| db.project(db.task(task)?.project))?.key
                != workspace.project.key
        {
            return Err(Error::new(
                "The task belongs to another project. Pick one of that project's folders.",
            ));
        }
        let prepared = locked(&self.prepared).take();
        let session = match worktree {
            None => self.draft(prepared, &workspace, &agent)?,
            Some(NewWorktree { setup }) => {
                prepared.inspect(|draft| self.abandon(*draft));
                let made = worktree::create(&services.home, &workspace, &title(&first))?;
                let setup = setup.as_deref().filter(|command| !command.trim().is_empty());
                let new = NewSession {
                    project: workspace.project.id,
                    dir: &made.dir,
                    agent: &agent,
                    worktree: Some(&made.root),
                    setup,
                };
                let created = services.store.write(|db| db.create_session(&new, Timestamp::now()));
                created.map_err(|error| made.take_back(workspace.dir.as_ref(), error))?
            }
        };
        self.change_queue(session, |db| {
            task.map_or(Ok(()), |task| db.join_task(session, task))?;
            put_first(db, session, &first)
        })?;
        Ok(session)
    }

    pub(crate) fn start_tour(&self) -> Result<SessionId> {
        let attempt = "Cannot write the tour's sample project";
        let tours = self.services.home.folder("tours")?;
        let dir = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(tours)
            .context(attempt)?
            .keep()
            .join("greenhouse");
        scripted_agent::create_sample_project(&dir).context(attempt)?;
        let workspace = workspace::open(&self.services, &dir.to_string_lossy())?;
        let session = create_draft(&self.services, &workspace, agents::TOUR)?;
        let first = user_prompt(scripted_agent::TOUR_OPENING.into(), Vec::new())?;
        self.change_queue(session, |db| put_first(db, session, &first))?;
        Ok(session)
    }

    /// The prepared draft if it is for this folder and agent, else a new one.
    fn draft(
        &self,
        prepared: Option<SessionId>,
        workspace: &Workspace,
        agent: &str,
    ) -> Result<SessionId> {
        if let Some(id) = prepared {
            let draft = self.services.store.read(|db| db.session(id))?;
            if draft.dir == workspace.dir && draft.agent == agent {
                return Ok(id);
            }
            self.abandon(id);
        }
        create_draft(&self.services, workspace, agent)
    }

    /// Ends a draft's agent without waiting for it. Recovery deletes the draft.
    fn abandon(&self, draft: SessionId) {
        let _already_closed = self.running_driver(draft).map(|driver| driver.send(Request::Close));
    }
}
