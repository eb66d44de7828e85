//! Takes a session's work through git: commit, merge, push and pull request. Each leaves a notice.

mod checks;
mod messages;
mod own_part;
mod selection;

use std::path::Path;

use jiff::Timestamp;
use model::{
    Body, BranchStatus, Commit, CommitPreview, Error, GitFailureCause, GitOutcome, ItemId,
    NewCommit, Notice, NoticeLevel, Result, Session, SessionId,
};
use store::Origin;

pub(crate) use self::messages::send_failure;
use self::selection::Selection;
use crate::{
    context::AppContext,
    profile::Profile,
    quote::name_some,
    repository::{self, Branches, Committed, Repository, Status, Step, Steps, failure},
    session::Drivers,
    workspace,
};

const SHORT_HASH: usize = 7;
const FILES_NAMED: usize = 5;

/// The git steps of one session.
pub(crate) struct SessionGit<'a> {
    pub cx: &'a AppContext,
    pub profile: &'a Profile,
    pub drivers: &'a Drivers,
    pub steps: &'a Steps,
    pub session: Session,
}

impl SessionGit<'_> {
    pub(crate) fn status(&self) -> Result<Option<BranchStatus>> {
        let Some(repository) = Repository::around(&self.session.dir)? else { return Ok(None) };
        self.finish_interrupted(&repository)?;
        let status = Status::of(&repository)?;
        let own = selection::own_changes(self.cx, self.session.id, &repository, &status)?;
        let (dirty, dirty_of_session) = (status.files.len() as u32, own.len() as u32);
        Ok(Some(BranchStatus { dirty, dirty_of_session, ..Branches::of(&repository).status()? }))
    }

    pub(crate) fn preview(&self) -> Result<CommitPreview> {
        let repository = Repository::require(&self.session.dir)?;
        self.finish_interrupted(&repository)?;
        Ok(Selection::read(self.cx, self.session.id, &repository)?.preview(&repository))
    }

    pub(crate) fn draft_message(&self, paths: &[String]) -> Result<String> {
        messages::draft(self.cx, self.drivers, &self.session, paths)
    }

    pub(crate) fn commit(&self, new: &NewCommit) -> Result<GitOutcome> {
        if new.message.trim().is_empty() {
            return Err(Error::new("Write a commit message."));
        }
        let step = self.begin()?;
        let repository = &step.repository;
        if repository.unfinished() != Some("merge") {
            repository.refuse_if_unfinished()?;
        }
        let chosen = Selection::read(self.cx, self.session.id, repository)?.choose(new)?;
        checks::refuse_conflict_marks(repository, &chosen)?;
        if !new.despite_guards
            && let Some(stop) = checks::guards(
                self.cx,
                &self.profile.guards(&self.session.project.key)?,
                self.session.id,
                &step,
                &chosen,
            )?
        {
            return Ok(stop);
        }
        let files: Vec<_> = chosen.into_iter().map(|it| it.into_commit_file()).collect();
        let made = repository::commit(&step, self.session.id, &files, &new.message, |it| {
            self.note_commit(it)
        })?;
        if made.is_err() && step.is_cancelled() {
            return Err(Error::new("Cancelled. Nothing was committed."));
        }
        if let Err(output) = made {
            return Ok(failure(
                GitFailureCause::Program,
                "Git or one of its hooks refused, so nothing was committed.",
                output,
            ));
        }
        let dirty = Status::of(repository)?.files;
        let swept = files.iter().filter(|it| it.part.is_some() && !dirty.contains_key(&it.path));
        let swept: Vec<_> = swept.map(|it| it.path.clone()).collect();
        if !swept.is_empty() {
            let text = format!(
                "A hook staged {} whole, so the commit has the edits that you left out.",
                name_some(&swept, FILES_NAMED)
            );
            self.note(self.session.id, ItemId::generate(), text, None)?;
        }
        Ok(GitOutcome::default())
    }

    pub(crate) fn set_base(&self, base: &str) -> Result<()> {
        let step = self.begin()?;
        Branches::of(&step.repository).set_base(base)
    }

    pub(crate) fn merge(&self, squash: Option<&str>, stash: bool) -> Result<GitOutcome> {
        if squash.is_some_and(|message| message.trim().is_empty()) {
            return Err(Error::new("Write a message for the squashed commit."));
        }
        let step = self.begin()?;
        let branches = Branches::of(&step.repository);
        if let Some(folder) = branches.base_folder() {
            repository::refuse_during_turn(self.cx, Path::new(&folder))?;
        }
        let announce = |folder: &str, paths: &[String]| {
            let files = name_some(paths, FILES_NAMED);
            let text = format!(
                "Your uncommitted changes to {files} go into git's stash. `git stash pop` in {folder} brings them back."
            );
            self.note(self.session.id, ItemId::generate(), text, None)
        };
        let tip = match repository::merge(&step, &branches, squash, stash.then_some(&announce))? {
            Ok(tip) => tip,
            Err(failure) => return Ok(failure),
        };
        let is_new = step.repository.head().as_ref() != Some(&tip.hash);
        let verb = if squash.is_some() { "Squashed" } else { "Merged" };
        let text =
            format!("{verb} into {}, which is now at {}.", branches.require_base()?, short(&tip));
        self.note(self.session.id, ItemId::generate(), text, is_new.then_some(tip))?;
        Ok(GitOutcome::default())
    }

    pub(crate) fn resolve_conflicts(&self) -> Result<GitOutcome> {
        let step = self.begin()?;
        let base = Branches::of(&step.repository).require_base()?.to_owned();
        match repository::begin_merging_base(&step, &base)? {
            Ok(paths) if paths.is_empty() => {}
            Ok(paths) => messages::send_conflicts(self.drivers, self.session.id, &base, &paths)?,
            Err(failure) => return Ok(failure),
        }
        Ok(GitOutcome::default())
    }

    /// With `request`, its title and body, a pull request is opened too.
    pub(crate) fn push(&self, remote: &str, request: Option<[&str; 2]>) -> Result<GitOutcome> {
        if request.is_some_and(|[title, _]| title.trim().is_empty()) {
            return Err(Error::new("Give the pull request a title."));
        }
        let step = self.begin()?;
        let branches = Branches::of(&step.repository);
        let pushed = repository::push(&step, &branches, remote)?;
        if pushed.failure.is_some() {
            return Ok(pushed);
        }
        let opened = request.map(|[title, body]| {
            repository::open_pull_request(&step, &branches, remote, title, body)
        });
        let url = opened
            .as_ref()
            .and_then(|it| it.as_ref().ok()?.url.as_ref())
            .filter(|url| url.contains("/pull/"));
        let request = url.map(|url| format!(" Its pull request is {url}")).unwrap_or_default();
        let text = format!(
            "Pushed {} to {remote}.{request}",
            branches.current.as_deref().unwrap_or_default()
        );
        self.note(self.session.id, ItemId::generate(), text, None)?;
        opened.unwrap_or(Ok(pushed))
    }

    pub(crate) fn cancel(&self) {
        self.steps.cancel(&workspace::checkout(self.session.dir.as_ref()));
    }

    fn begin(&self) -> Result<Step<'_>> {
        let step = self.steps.begin(self.cx, &self.session.dir)?;
        repository::finish_interrupted(&step.repository, |it| self.note_commit(it))?;
        Ok(step)
    }

    fn finish_interrupted(&self, repository: &Repository) -> Result<()> {
        self.steps
            .unless_running(&repository.root, || {
                repository::finish_interrupted(repository, |it| self.note_commit(it))
            })
            .unwrap_or(Ok(()))
    }

    fn note_commit(&self, Committed { commit, session, item }: Committed) -> Result<()> {
        self.note(
            session,
            item,
            format!("Committed {}: {}", short(&commit), commit.subject),
            Some(commit),
        )
    }

    fn note(
        &self,
        session: SessionId,
        item: ItemId,
        text: String,
        commit: Option<Commit>,
    ) -> Result<()> {
        let notice = Notice { commit, ..Notice::new(NoticeLevel::Info, text) };
        self.cx.store.write_synced(|db| {
            // A commit that was interrupted may outlive its session.
            let Ok(known) = db.session(session) else { return Ok(()) };
            db.add_to_lineage(&known)?;
            db.put_item(
                Origin { session, turn: None, at: Timestamp::now() },
                item,
                &Body::Notice(notice),
            )
        })
    }
}

fn short(commit: &Commit) -> &str {
    commit.hash.get(..SHORT_HASH).unwrap_or(&commit.hash)
}
