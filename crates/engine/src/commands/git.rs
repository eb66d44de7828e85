use model::{GitCommand, Reply, Result};

use super::reply::done;
use crate::{
    commits::{self, SessionGit},
    engine::Engine,
    worktree,
};

pub(super) fn handle(engine: &Engine, command: GitCommand) -> Result<Reply> {
    use GitCommand::*;
    let Engine { cx, profile, drivers, git_steps: steps, .. } = engine;
    let of = |id| {
        cx.store.read(|db| db.session(id)).map(|session| SessionGit {
            cx,
            profile,
            drivers,
            steps,
            session,
        })
    };
    match command {
        BranchStatus { session } => of(session)?.status().map(Reply::BranchStatus),
        PreviewCommit { session } => of(session)?.preview().map(Reply::PreviewCommit),
        DraftCommitMessage { session, paths } => {
            of(session)?.draft_message(&paths).map(Reply::DraftCommitMessage)
        }
        Commit { session, commit } => of(session)?.commit(&commit).map(Reply::Commit),
        Merge { session, squash, stash } => {
            of(session)?.merge(squash.as_deref(), stash).map(Reply::Merge)
        }
        SetBase { session, base } => done(of(session)?.set_base(&base)),
        ResolveConflicts { session } => {
            of(session)?.resolve_conflicts().map(Reply::ResolveConflicts)
        }
        Push { session, remote } => of(session)?.push(&remote, None).map(Reply::Push),
        OpenPullRequest { session, remote, title, body } => {
            of(session)?.push(&remote, Some([&title, &body])).map(Reply::OpenPullRequest)
        }
        CancelGit { session } => done(of(session).map(|git| git.cancel())),
        SendGitFailure { session, summary, output } => {
            done(commits::send_failure(drivers, session, &summary, &output))
        }
        FindCommits { hash } => {
            cx.store.read(|db| db.commits_beginning(&hash)).map(Reply::FindCommits)
        }
        WorktreeChoices { dir } => worktree::choices(&dir).map(Reply::WorktreeChoices),
    }
}
