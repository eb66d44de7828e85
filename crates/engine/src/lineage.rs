//! The Tasks and Lineage pages.

use documents::{Folder, Plan};
use jiff::Timestamp;
use model::{
    DocumentKey, Error, ProjectId, Result, Subject, SubjectSession, Task, TaskId, TaskText, Tasks,
};
use store::Store;

use crate::quote::one_line;

const MAX_TITLE_LENGTH: usize = 500;

pub(crate) fn subjects(
    store: &Store,
    project: ProjectId,
    limit: Option<u32>,
) -> Result<Vec<Subject>> {
    let mut subjects = store.read(|db| db.newest_subjects(project, limit.unwrap_or(u32::MAX)))?;
    for SubjectSession { session, plans, .. } in
        subjects.iter_mut().flat_map(|subject| &mut subject.sessions)
    {
        let folder = Folder::new(&session.project.root);
        for link in plans {
            // An unreadable plan is skipped here. The user sees its error on opening it.
            let file = folder.read(&DocumentKey::plan(&link.slug)).ok();
            if let Some(plan) = file.and_then(|file| Plan::parse(&link.slug, &file).ok()) {
                (link.goal, link.approved) = (plan.goal, Some(plan.approved));
            }
        }
    }
    Ok(subjects)
}

pub(crate) fn tasks(
    store: &Store,
    project: ProjectId,
    search: &str,
    only_closed: Option<bool>,
    limit: u32,
    including: Option<TaskId>,
) -> Result<Tasks> {
    let search = search.to_lowercase();
    store.read(|db| {
        let mut tasks = db.tasks(db.project(project)?.id)?;
        let including = including.filter(|id| tasks.iter().any(|task| task.id == *id));
        tasks.retain(|task| {
            let text = format!("{}\n{}", task.title, task.description).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        });
        let count = |closed| tasks.iter().filter(|task| task.closed == closed).count() as u32;
        let within = tasks.iter().filter(|task| only_closed.is_none_or(|it| it == task.closed));
        let listed: Vec<_> = within.take(limit as usize).map(|task| task.id).collect();
        let ids = including.filter(|id| !listed.contains(id)).into_iter().chain(listed);
        let subjects = ids.map(|id| db.subject_of_task(id)).collect::<Result<_>>()?;
        Ok(Tasks { subjects, open: count(false), closed: count(true) })
    })
}

pub(crate) fn create_task(store: &Store, project: ProjectId, text: TaskText) -> Result<TaskId> {
    let text = checked(text)?;
    store.write_synced(|db| db.create_task(db.project(project)?.id, &text, Timestamp::now()))
}

pub(crate) fn edit_task(store: &Store, id: TaskId, text: TaskText) -> Result<()> {
    let TaskText { title, description } = checked(text)?;
    store.write_synced(|db| db.update_task(&Task { title, description, ..db.task(id)? }))
}

pub(crate) fn close_task(store: &Store, id: TaskId, closed: bool) -> Result<()> {
    store.write_synced(|db| db.update_task(&Task { closed, ..db.task(id)? }))
}

pub(crate) fn checked(text: TaskText) -> Result<TaskText> {
    let title = one_line(&text.title, usize::MAX);
    match title.chars().count() {
        0 => Err(Error::new("Give the task a title.")),
        1..=MAX_TITLE_LENGTH => Ok(TaskText { title, ..text }),
        _ => Err(Error::new(format!(
            "A title has at most {MAX_TITLE_LENGTH} characters. Move the rest into the description."
        ))),
    }
}
