use documents::Folder;
use model::{EntryVersion, Error, Project, ProjectCommand, ProjectId, Reply, Result, SessionId};

use super::done;
use crate::{
    Engine, agents, editor,
    knowledge::{
        decisions::{self, Entries},
        page,
    },
    lineage,
    session::Start,
};

impl Engine {
    pub(super) fn on_projects(&self, command: ProjectCommand) -> Result<Reply> {
        use ProjectCommand::*;
        let (services, store) = (&self.services, &self.services.store);
        match command {
            ListProjects => store.read(|db| db.projects()).map(Reply::ListProjects),
            Lineage { project, limit } => {
                lineage::subjects(services, project, limit).map(Reply::Lineage)
            }
            ListTasks { project, search, closed, limit, including } => {
                lineage::tasks(services, project, &search, closed, limit, including)
                    .map(Reply::ListTasks)
            }
            CreateTask { project, text } => {
                lineage::create_task(services, project, text).map(Reply::CreateTask)
            }
            EditTask { task, text } => done(lineage::edit_task(services, task, text)),
            CloseTask { task, closed } => done(lineage::close_task(services, task, closed)),

            ListKnowledge { project, search, status, limit } => {
                page::list(services, project, &search, status, limit).map(Reply::ListKnowledge)
            }
            CreateEntry { project, entry } => {
                let key = self.with_entries(project, |entries| entries.create(entry))?;
                editor::read(services, project, key).map(Reply::CreateEntry)
            }
            AcceptEntries { project, versions } => done(self.with_entries(project, |entries| {
                versions.iter().try_for_each(|it| entries.accept(it))
            })),
            DiscardEntry { project, version } => self
                .removing(project, &version, |entries| entries.discard(&version))
                .map(Reply::DiscardEntry),
            DeleteEntry { project, version } => self
                .removing(project, &version, |entries| entries.delete(&version))
                .map(Reply::DeleteEntry),
            UndoRemoval { project, removal } => {
                done(self.with_entries(project, |entries| entries.undo(&removal)))
            }
            RenewEntry { project, version } => {
                done(self.with_entries(project, |entries| entries.renew(&version)))
            }
            RecheckEntry { project, name } => self.recheck(project, &name).map(Reply::RecheckEntry),
            ShareFolder { project, shared } => {
                done(Folder::new(self.project(project)?.root).set_shared(shared))
            }

            ReadDocument { project, key } => {
                editor::read(services, project, key).map(Reply::ReadDocument)
            }
            SaveDocument { project, key, text, base } => {
                editor::save(services, project, key, &text, base.as_deref())
                    .map(Reply::SaveDocument)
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
        self.drivers.start(Start {
            dir: &project.root,
            agent: &agents::usual(services)?,
            first: prompt,
            task: None,
            worktree: None,
        })
    }
}
