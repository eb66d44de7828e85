//! What the user can ask of a session.

use jiff::Timestamp;
use model::{Body, Context, Delivery, Error, ItemId, Prompt, Result, SessionId, TaskId};
use store::{Db, NewSession, Place};

use super::{Attendance, Drivers, Request};
use crate::{agents, quote::one_line, services::Services, workspace};

const TITLE_LENGTH: usize = 60;

pub(crate) fn user_prompt(text: String) -> Result<Prompt> {
    if text.trim().is_empty() {
        return Err(Error::new("The message is empty."));
    }
    Ok(Prompt::new(text))
}

/// Stores a new session, titled after its first message.
pub(crate) fn create(
    services: &Services,
    dir: &str,
    agent: &str,
    first: &Prompt,
    task: Option<TaskId>,
) -> Result<SessionId> {
    let workspace = workspace::open(&services.store, dir)?;
    let title = one_line(first.label.as_ref().unwrap_or(&first.text), TITLE_LENGTH);
    let new =
        NewSession { project: workspace.project.id, dir: &workspace.dir, agent, title: &title };
    services.store.write(|db| {
        if let Some(task) = task
            && db.project(db.task(task)?.project)?.key != workspace.project.key
        {
            return Err(Error::new(
                "The task belongs to another project. Pick one of that project's folders.",
            ));
        }
        let session = db.create_session(&new, Timestamp::now())?;
        task.map_or(Ok(()), |task| db.join_task(session, task))?;
        Ok(session)
    })
}

impl Drivers {
    pub(crate) fn start_session(
        &self,
        dir: &str,
        agent: &str,
        first: Prompt,
        task: Option<TaskId>,
    ) -> Result<SessionId> {
        self.start(dir, &agents::listed_name(&self.services, agent)?, first, task)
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
        self.start(
            &dir.to_string_lossy(),
            agents::TOUR,
            user_prompt(scripted_agent::TOUR_OPENING.into())?,
            None,
        )
    }

    fn start(
        &self,
        dir: &str,
        agent: &str,
        first: Prompt,
        task: Option<TaskId>,
    ) -> Result<SessionId> {
        let session = create(&self.services, dir, agent, &first, task)?;
        self.change_queue(session, |db| db.enqueue(session, &first, Place::Last))?;
        Ok(session)
    }

    pub(crate) fn send(&self, session: SessionId, text: String) -> Result<()> {
        let prompt = user_prompt(text)?;
        self.change_queue(session, |db| enqueue_and_resume(db, session, &prompt))
    }

    pub(crate) fn resend(&self, id: ItemId) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.item(id))?;
        self.change_queue(session, |db| {
            let (_, mut item) = db.item(id)?;
            let Body::User(prompt) = &mut item.body else {
                return Err(Error::new("Only a message to the agent can be sent again."));
            };
            if !matches!(prompt.delivery, Delivery::NotSent | Delivery::Uncertain) {
                return Ok(());
            }
            enqueue_and_resume(
                db,
                session,
                &Prompt { delivery: Delivery::Waiting, ..prompt.clone() },
            )?;
            prompt.delivery = Delivery::Resent;
            db.update_item(session, &item)
        })
    }

    pub(crate) fn resume_queue(&self, session: SessionId) -> Result<()> {
        self.change_queue(session, |db| db.set_queue_paused(session, false))
    }

    pub(crate) fn remove_queued(&self, item: ItemId) -> Result<()> {
        match self.services.store.write_synced(|db| db.dequeue(item))? {
            Some(_) => Ok(()),
            None => Err(Error::new("That message has already left the queue.")),
        }
    }

    pub(crate) fn stop(&self, session: SessionId) -> Result<()> {
        self.driver(session, Attendance::Window)?.send(Request::Stop)
    }

    pub(crate) fn answer(&self, item: ItemId, option: String) -> Result<()> {
        let (session, _) = self.services.store.read(|db| db.item(item))?;
        self.driver(session, Attendance::Window)?.send(Request::Answer { item, option })
    }

    /// Commits a change that may owe the agent a message, and has the driver look at the queue.
    /// The driver comes first, so that nothing is queued which no process would send.
    pub(crate) fn change_queue(
        &self,
        session: SessionId,
        change: impl FnOnce(&Db) -> Result<()>,
    ) -> Result<()> {
        let driver = self.driver(session, Attendance::Window)?;
        self.services.store.write_synced(change)?;
        driver.wake()
    }
}

/// What the user says after a Stop or a failure usually answers it, so it overtakes a paused queue.
fn enqueue_and_resume(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    let place = if db.queue_paused(session)? { Place::First } else { Place::Last };
    db.enqueue(session, prompt, place)?;
    db.set_queue_paused(session, false)
}
