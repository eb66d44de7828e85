//! Routes each command of the window to the code that carries it out.

use documents::Folder;
use model::{
    Command, EntryVersion, Error, Project, ProjectId, Reply, RestReply, Result, SessionId,
};

use crate::{
    Engine, agents,
    cards::Cards,
    editor,
    feed::Signal,
    knowledge::{
        decisions::{self, Entries},
        page,
    },
    lineage,
    session::user_prompt,
    workspace,
};

impl Engine {
    pub fn handle(&self, command: Command) -> Result<Reply> {
        let Self { services, drivers, .. } = self;
        let store = &services.store;
        let cards = Cards { services, drivers };
        let done = |result: Result<()>| result.map(|()| Reply::Done);
        match command {
            Command::ListAgents => Ok(Reply::ListAgents(agents::list(services))),
            Command::OpenWorkspace { dir: Some(dir) } => {
                Ok(Reply::OpenWorkspace(Some(workspace::open(store, &dir)?)))
            }
            Command::OpenWorkspace { dir: None } => {
                workspace::latest(store).map(Reply::OpenWorkspace)
            }
            Command::StartSession { dir, agent, text, task } => drivers
                .start_session(&dir, &agent, user_prompt(text)?, task)
                .map(Reply::StartSession),
            Command::StartTour => drivers.start_tour().map(Reply::StartTour),
            Command::Send { session, text } => done(drivers.send(session, text)),
            Command::Resend { item } => done(drivers.resend(item)),
            Command::Stop { session } => done(drivers.stop(session)),
            Command::ResumeQueue { session } => done(drivers.resume_queue(session)),
            Command::RemoveQueued { item } => done(drivers.remove_queued(item)),
            Command::AnswerPermission { item, option } => done(drivers.answer(item, option)),

            Command::View { session, around } => {
                done(services.feed.send(Signal::View { session, around }))
            }
            Command::Page { direction } => done(services.feed.send(Signal::Page(direction))),
            Command::Highlight { item, block } => {
                done(services.feed.send(Signal::Highlight { item, block }))
            }

            Command::ConfirmTask { card, task } => done(cards.confirm_task(card, task)),
            Command::CaptureFlags { card } => done(cards.capture_flags(card)),
            Command::OpenCard { card } => cards.open(card).map(Reply::OpenCard),
            Command::ApprovePlan { card, hash, mode } => {
                done(cards.approve_plan(card, &hash, mode))
            }
            Command::RequestChanges { card, hash, comments } => {
                done(cards.request_changes(card, &hash, comments))
            }
            Command::AcceptEntry { card, hash } => done(cards.accept_entry(card, hash)),
            Command::DiscardCard { card, hash } => done(cards.discard_entry(card, hash)),
            Command::CancelCard { card } => done(cards.cancel(card)),

            Command::ListProjects => store.read(|db| db.projects()).map(Reply::ListProjects),
            Command::Lineage { project } => {
                lineage::subjects(services, project).map(Reply::Lineage)
            }
            Command::CreateTask { project, text } => {
                lineage::create_task(services, project, text).map(Reply::CreateTask)
            }
            Command::EditTask { task, text } => done(lineage::edit_task(services, task, text)),
            Command::CloseTask { task, closed } => {
                done(lineage::close_task(services, task, closed))
            }
            Command::Told { session } => store.read(|db| db.tellings(session)).map(Reply::Told),

            Command::ListKnowledge { project, search, status, limit } => {
                page::list(services, project, &search, status, limit).map(Reply::ListKnowledge)
            }
            Command::CreateEntry { project, entry } => {
                let key = self.with_entries(project, |entries| entries.create(entry))?;
                editor::read(services, project, key).map(Reply::CreateEntry)
            }
            Command::AcceptEntries { project, versions } => {
                done(self.with_entries(project, |entries| {
                    versions.iter().try_for_each(|it| entries.accept(it))
                }))
            }
            Command::DiscardEntry { project, version } => self
                .removing(project, &version, |entries| entries.discard(&version))
                .map(Reply::DiscardEntry),
            Command::DeleteEntry { project, version } => self
                .removing(project, &version, |entries| entries.delete(&version))
                .map(Reply::DeleteEntry),
            Command::UndoRemoval { project, removal } => {
                done(self.with_entries(project, |entries| entries.undo(&removal)))
            }
            Command::RenewEntry { project, version } => {
                done(self.with_entries(project, |entries| entries.renew(&version)))
            }
            Command::RecheckEntry { project, name } => {
                self.recheck(project, &name).map(Reply::RecheckEntry)
            }
            Command::ShareFolder { project, shared } => {
                done(Folder::new(self.project(project)?.root).set_shared(shared))
            }

            Command::ReadDocument { project, key } => {
                editor::read(services, project, key).map(Reply::ReadDocument)
            }
            Command::SaveDocument { project, key, text, base } => {
                editor::save(services, project, key, &text, base.as_deref())
                    .map(Reply::SaveDocument)
            }
            Command::Render { text } => {
                Ok(Reply::Render(markdown::render(documents::without_front_matter(&text))))
            }

            Command::Jfyi { method, path, body } => {
                let (status, body) =
                    self.runtime.block_on(services.jfyi.request(&method, &path, body));
                Ok(Reply::Jfyi(RestReply { status, body }))
            }
            Command::Preferences => store.read(|db| db.preferences()).map(Reply::Preferences),
            Command::SetPreference { key, value } => {
                done(store.write(|db| db.set_preference(&key, &value)))
            }
        }
    }

    fn project(&self, id: ProjectId) -> Result<Project> {
        self.services.store.read(|db| db.project(id))
    }

    fn with_entries<T>(
        &self,
        id: ProjectId,
        decide: impl FnOnce(Entries) -> Result<T>,
    ) -> Result<T> {
        self.services.store.write_synced(|db| decide(Entries::new(db, &db.project(id)?)))
    }

    fn removing<T>(
        &self,
        id: ProjectId,
        version: &EntryVersion,
        remove: impl FnOnce(Entries) -> Result<T>,
    ) -> Result<T> {
        decisions::keep(&self.services.store, &self.project(id)?, version)?;
        self.with_entries(id, remove)
    }

    fn recheck(&self, id: ProjectId, name: &str) -> Result<SessionId> {
        let (services, project) = (&self.services, self.project(id)?);
        let standings = services.store.read(|db| services.library.standings(db, &project))?;
        let standing = standings.iter().find(|standing| standing.name == name);
        let prompt = decisions::recheck_prompt(
            standing.ok_or_else(|| Error::new(format!("There is no entry {name}.")))?,
        )?;
        self.drivers.start_session(&project.root, &agents::usual(services)?, prompt, None)
    }
}
