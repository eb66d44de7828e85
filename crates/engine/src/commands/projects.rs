use documents::Folder;
use model::{EntryVersion, Error, ProjectCommand, ProjectId, Reply, Result, SessionId};
use store::Store;

use super::reply::done;
use crate::{
    editor,
    engine::Engine,
    knowledge::{
        decisions::{self, Entries},
        page,
    },
    lineage,
    session::create::{Start, Starter},
};

pub(super) fn handle(engine: &Engine, command: ProjectCommand) -> Result<Reply> {
    use ProjectCommand::*;
    let (cx, store, library) = (&engine.cx, &engine.cx.store, &engine.library);
    match command {
        ListProjects => store.read(|db| db.projects()).map(Reply::ListProjects),
        Lineage { project, limit } => {
            library.watch(project)?;
            lineage::subjects(store, project, limit).map(Reply::Lineage)
        }
        ListTasks { project, search, closed, limit, including } => {
            lineage::tasks(store, project, &search, closed, limit, including).map(Reply::ListTasks)
        }
        CreateTask { project, text } => {
            lineage::create_task(store, project, text).map(Reply::CreateTask)
        }
        EditTask { task, text } => done(lineage::edit_task(store, task, text)),
        CloseTask { task, closed } => done(lineage::close_task(store, task, closed)),

        ListKnowledge { project, search, status, limit } => {
            page::list(library, project, &search, status, limit).map(Reply::ListKnowledge)
        }
        CreateEntry { project, entry } => {
            let key = with_entries(store, project, |entries| entries.create(entry))?;
            editor::read(cx, library, project, key).map(Reply::CreateEntry)
        }
        AcceptEntries { project, versions } => done(with_entries(store, project, |entries| {
            versions.iter().try_for_each(|it| entries.accept(it))
        })),
        DiscardEntry { project, version } => {
            remove_entry(store, project, &version, |entries| entries.discard(&version))
                .map(Reply::DiscardEntry)
        }
        DeleteEntry { project, version } => {
            remove_entry(store, project, &version, |entries| entries.delete(&version))
                .map(Reply::DeleteEntry)
        }
        UndoRemoval { project, removal } => {
            done(with_entries(store, project, |entries| entries.undo(&removal)))
        }
        RenewEntry { project, version } => {
            done(with_entries(store, project, |entries| entries.renew(&version)))
        }
        RecheckEntry { project, name } => recheck(engine, project, &name).map(Reply::RecheckEntry),
        ShareFolder { project, shared } => {
            done(Folder::new(store.read(|db| db.project(project))?.root).set_shared(shared))
        }

        ReadDocument { project, key } => {
            editor::read(cx, library, project, key).map(Reply::ReadDocument)
        }
        SaveDocument { project, key, text, base } => {
            editor::save(cx, library, project, key, &text, base.as_deref()).map(Reply::SaveDocument)
        }
    }
}

fn with_entries<T>(
    store: &Store,
    id: ProjectId,
    decide: impl FnOnce(Entries) -> Result<T>,
) -> Result<T> {
    store.write_synced(|db| decide(Entries::new(db, &db.project(id)?)))
}

fn remove_entry<T>(
    store: &Store,
    id: ProjectId,
    version: &EntryVersion,
    remove: impl FnOnce(Entries) -> Result<T>,
) -> Result<T> {
    decisions::back_up(store, &store.read(|db| db.project(id))?, version)?;
    with_entries(store, id, remove)
}

fn recheck(engine: &Engine, id: ProjectId, name: &str) -> Result<SessionId> {
    let store = &engine.cx.store;
    let project = store.read(|db| db.project(id))?;
    let entry = engine.library.entries(&project)?.into_iter().find(|entry| entry.name == name);
    let entry = entry.ok_or_else(|| Error::new(format!("There is no entry {name}.")))?;
    let prompt = decisions::recheck_prompt(&entry)?;
    Starter::new(engine.drivers.clone()).start(Start {
        dir: &project.root,
        agent: &engine.agents.default_agent(store)?,
        first: prompt,
        task: None,
        worktree: None,
    })
}
