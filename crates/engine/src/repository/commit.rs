//! Commits chosen files through an index of their own, so that all else stays as the user has it.
//!
//! One git process makes the commit and then brings the user's index up to date, also if Frond is
//! killed meanwhile. What it needs is in a folder beside git's own files, which is also the record from
//! which an interrupted commit is finished.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use git::Ended;
use model::{Commit, Context, ItemId, Result, SessionId};
use serde::{Deserialize, Serialize};

use super::{reading::Repository, step::Step};
use crate::{acts, diff, environment::GIT};

const FOLDER_PREFIX: &str = "frond-commit-";
/// No git still works in a folder of this age.
const ABANDONED: Duration = Duration::from_hours(24);
/// These run as aliases, because git has a shell for those on every system.
const COMMIT: &str = r#"GIT_INDEX_FILE="$FROND_COMMIT/index" git commit --quiet --file="$FROND_COMMIT/message" && git rev-parse HEAD >"$FROND_COMMIT/hash""#;
const UPDATE_INDEX: &str = r#"git --literal-pathspecs reset --quiet --pathspec-file-nul --pathspec-from-file="$FROND_COMMIT/paths" && git update-index -z --index-info <"$FROND_COMMIT/staged" && : >"$FROND_COMMIT/done""#;
const ATTEMPT: &str = "Cannot prepare the commit";

pub(crate) struct CommitFile {
    pub path: String,
    /// Its mode in HEAD.
    pub mode: Option<String>,
    /// Its content, if only a part of its changes is committed.
    pub part: Option<Vec<u8>>,
    pub staged: bool,
}

pub(crate) struct Committed {
    pub commit: Commit,
    pub session: SessionId,
    /// The id for its notice, which is the same however often it is reported.
    pub item: ItemId,
}

#[derive(Serialize, Deserialize)]
struct Record {
    session: SessionId,
    item: ItemId,
    parent: String,
    paths: HashSet<String>,
}

/// `files` must not be empty. Gives git's output if no commit was made.
pub(crate) fn commit(
    step: &Step,
    session: SessionId,
    files: &[CommitFile],
    message: &str,
    report: impl Fn(Committed) -> Result<()>,
) -> Result<Result<(), String>> {
    let repository = &step.repository;
    let folder = tempfile::Builder::new().prefix(FOLDER_PREFIX).tempdir_in(&repository.git_folder);
    let folder = folder.context(ATTEMPT)?;
    prepare(repository, folder.path(), session, files, message)?;
    let Ended { output, .. } =
        step.run(script(repository, folder.path(), &format!("{COMMIT} && {UPDATE_INDEX}")))?;
    let Some(hash) = made(repository, folder.path())? else { return Ok(Err(output)) };
    finish(repository, &folder.keep(), &hash, report).map(Ok)
}

/// Reports the commits that git made after Frond had ended. No step may be running.
pub(crate) fn finish_interrupted(
    repository: &Repository,
    report: impl Fn(Committed) -> Result<()>,
) -> Result<()> {
    let entries =
        fs::read_dir(&repository.git_folder).context("Cannot read git's folder")?.flatten();
    for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(FOLDER_PREFIX)) {
        let (folder, age) = (entry.path(), entry.metadata().and_then(|it| it.modified()).ok());
        if let Some(hash) = noted_hash(&folder) {
            finish(repository, &folder, &hash, &report)?;
        } else if age.and_then(|at| at.elapsed().ok()) > Some(ABANDONED) {
            remove(&folder)?;
        }
    }
    Ok(())
}

fn prepare(
    repository: &Repository,
    folder: &Path,
    session: SessionId,
    files: &[CommitFile],
    message: &str,
) -> Result<()> {
    let (index, parent) = (folder.join("index"), repository.head_or_empty()?);
    let git = |args: &[&str], input: &str| {
        GIT.pipe(&repository.root, args, input.as_bytes(), Some(&index))
    };
    copy_index(&repository.git_folder.join("index"), &index).context(ATTEMPT)?;
    // A merge is committed with all that it has staged.
    if repository.unfinished().is_none() {
        git(&["read-tree", "--reset", &parent], "")?;
    }
    let (mut paths, mut parts, mut staged) = (String::new(), String::new(), String::new());
    for CommitFile { path, mode, part, staged: is_staged } in files {
        paths.extend([path, "\0"]);
        let entry = |mode: &str, content: &[u8]| {
            let id = GIT.pipe(
                &repository.root,
                &["hash-object", "-w", "--stdin", "--path", path],
                content,
                None,
            )?;
            Result::<_>::Ok(format!("{mode} {}\t{path}\0", String::from_utf8_lossy(&id).trim()))
        };
        let Some(mode) = mode else { continue };
        if let Some(content) = part {
            parts += &entry(mode, content)?;
        }
        if let Some(content) =
            is_staged.then(|| still_staged(repository, path, part.as_deref())).flatten()
        {
            staged += &entry(mode, &content)?;
        }
    }
    git(&["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], &paths)?;
    git(&["update-index", "-z", "--index-info"], &parts)?;
    let record = Record {
        session,
        item: ItemId::generate(),
        parent,
        paths: files.iter().map(|it| it.path.clone()).collect(),
    };
    let record = serde_json::to_string(&record).context(ATTEMPT)?;
    let texts = [("message", message), ("paths", &paths), ("staged", &staged), ("record", &record)];
    texts.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).context(ATTEMPT)
}

/// What the user had staged and the commit lacks stays staged, on top of the commit. As with `git commit FILE`,
/// a file that is committed whole supersedes the staged lines that it has changed again.
fn still_staged(repository: &Repository, path: &str, part: Option<&[u8]>) -> Option<Vec<u8>> {
    let [old, staged] = ["HEAD", ":0"].map(|version| repository.checked_out(version, path).ok());
    let (old, staged) = old.zip(staged).filter(|_| repository.unfinished().is_none())?;
    match part {
        Some(part) => Some(diff::merge(&old, part, &staged).unwrap_or(staged)),
        None => {
            let whole = acts::read_file(&repository.root.join(path))?;
            diff::merge(&old, &whole, &staged).filter(|merged| *merged != whole)
        }
    }
}

/// The copy saves git from reading every file again. It keeps its time, by which git knows what to trust in it.
fn copy_index(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(from.metadata()?.modified()?)
}

fn script(repository: &Repository, folder: &Path, script: &str) -> std::process::Command {
    let mut command = GIT.for_user("git", &repository.root);
    command
        .args(["-c", &format!("alias.frond-commit=!{script}"), "frond-commit"])
        .env("FROND_COMMIT", folder);
    command
}

/// A step that is cancelled during the `post-commit` hook has made its commit without noting it.
fn made(repository: &Repository, folder: &Path) -> Result<Option<String>> {
    let parent = record(folder)?.parent;
    let has_our_tree = |_: &String| {
        let tree = GIT.pipe(&repository.root, &["write-tree"], &[], Some(&folder.join("index")));
        let tree = tree.map(|id| String::from_utf8_lossy(&id).trim().to_owned());
        tree.ok() == repository.find(&["rev-parse", "HEAD^{tree}"])
    };
    Ok(noted_hash(folder)
        .or_else(|| repository.head().filter(|head| *head != parent).filter(has_our_tree)))
}

fn finish(
    repository: &Repository,
    folder: &Path,
    hash: &str,
    report: impl Fn(Committed) -> Result<()>,
) -> Result<()> {
    let Record { session, item, parent, paths } = record(folder)?;
    report(Committed { commit: repository.commit_named(hash)?, session, item })?;
    if repository.head().as_deref() == Some(hash) {
        fs::write(folder.join("hash"), hash).context("Cannot note the commit")?;
        if !folder.join("done").exists() {
            let ended = git::act(
                script(repository, folder, UPDATE_INDEX),
                Duration::from_mins(1),
                &false.into(),
            )?;
            ended
                .succeeded
                .then_some(())
                .ok_or(ended.output)
                .context("The commit is made, but git's index is not up to date")?;
        }
        // A hook may have added files, which would otherwise be staged to be changed back.
        let staged: HashSet<_> = repository
            .list(&["diff-index", "--cached", "-z", "--name-only", &parent, "--"])?
            .into_iter()
            .collect();
        let mut added = repository.paths_between(&parent, hash)?;
        added.retain(|path| !paths.contains(path) && !staged.contains(path));
        if !added.is_empty() {
            let reset = [
                "--literal-pathspecs",
                "reset",
                "--quiet",
                "--pathspec-file-nul",
                "--pathspec-from-file=-",
            ];
            GIT.pipe(&repository.root, &reset, added.join("\0").as_bytes(), None)?;
        }
    }
    remove(folder)
}

fn noted_hash(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join("hash"))
        .ok()
        .map(|it| it.trim().to_owned())
        .filter(|it| !it.is_empty())
}

fn record(folder: &Path) -> Result<Record> {
    let path: PathBuf = folder.join("record");
    let attempt = format!("Cannot read {}", path.display());
    serde_json::from_slice(&fs::read(&path).context(&attempt)?).context(attempt)
}

fn remove(folder: &Path) -> Result<()> {
    fs::remove_dir_all(folder).context(format_args!("Cannot remove {}", folder.display()))
}
