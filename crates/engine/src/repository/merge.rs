//! Merges a branch into its base. The commit is made aside, and the base is then fast-forwarded to it,
//! so a conflict, a refusal or a kill leaves the base as it was.

use std::{fs, path::Path};

use git::Ended;
use model::{Commit, Context, Error, GitFailureCause, GitOutcome, Result};

use super::{
    branch::Branches,
    reading::Repository,
    status::Status,
    step::{Step, failure},
};

/// Is told the folder and the files before they are stashed, so that not even a kill leaves that unsaid.
pub(crate) type Stashing<'a> = &'a dyn Fn(&str, &[String]) -> Result<()>;

/// With `squash`, the base gets one commit with that message. Gives the base's new tip.
pub(crate) fn merge(
    step: &Step,
    branches: &Branches,
    squash: Option<&str>,
    stash: Option<Stashing>,
) -> Result<Result<Commit, GitOutcome>> {
    let (repository, base) = (&step.repository, branches.require_base()?);
    repository.refuse_if_unfinished()?;
    let tips = repository.head().zip(branches.tip(base));
    let (own, theirs) = tips.ok_or_else(|| Error::new(format!("There is no branch {base}.")))?;
    if branches.status()?.ahead == 0 {
        return Err(Error::new(format!(
            "{base} has all of this branch's commits. Commit your changes first."
        )));
    }
    let may_fast_forward = repository.find(&["config", "merge.ff"]).is_none_or(|it| it != "false");
    let merged = if squash.is_none() && may_fast_forward && repository.is_ancestor(&theirs, &own) {
        own.clone()
    } else {
        match make_commit(step, branches, [&theirs, &own], squash)? {
            Ok(commit) => commit,
            Err(failure) => return Ok(Err(failure)),
        }
    };
    if let Some(folder) = branches.base_folder()
        && let Some(failure) = clear_the_way(step, &folder, [&theirs, &merged], stash)?
    {
        return Ok(Err(failure));
    }
    // The notes count only once the base has that commit.
    branches.record_merge(&own)?;
    if squash.is_some() {
        branches.record_squash(&own, &merged)?;
    }
    let Ended { output, .. } = match branches.base_folder() {
        Some(folder) => {
            let options =
                ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--quiet"];
            step.git(&[&["-C", &folder, "merge"], &options[..], &[&merged]].concat())?
        }
        None => step.git(&[
            "fetch",
            "--quiet",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            ".",
            &format!("{merged}:refs/heads/{base}"),
        ])?,
    };
    if !branches.tip(base).is_some_and(|tip| repository.is_ancestor(&merged, &tip)) {
        let place =
            branches.base_folder().map(|folder| format!(" in {folder}")).unwrap_or_default();
        return Ok(Err(failure(
            GitFailureCause::Program,
            format!("Git could not update {base}{place}, so nothing was merged."),
            output,
        )));
    }
    repository.commit_named(&merged).map(Ok)
}

/// Names the uncommitted files in the base's folder that the merge would change, or with `stash` stashes them.
fn clear_the_way(
    step: &Step,
    folder: &str,
    [from, to]: [&str; 2],
    stash: Option<Stashing>,
) -> Result<Option<GitOutcome>> {
    let base = Repository::require(folder)?;
    base.refuse_if_unfinished()?;
    let (dirty, mut paths) = (Status::of(&base)?.files, base.paths_between(from, to)?);
    paths.retain(|path| dirty.contains_key(path));
    if paths.is_empty() {
        return Ok(None);
    }
    let Some(announce) = stash else {
        let summary = format!(
            "Nothing was merged, because these files have uncommitted changes in {folder}."
        );
        return Ok(Some(failure(GitFailureCause::DirtyBase, summary, paths.join("\n"))));
    };
    announce(folder, &paths)?;
    let list = tempfile::NamedTempFile::new().context("Cannot list the files")?;
    let literal: String = paths.iter().map(|path| format!(":(literal){path}\0")).collect();
    fs::write(&list, literal).context("Cannot list the files")?;
    let source = format!("--pathspec-from-file={}", list.path().display());
    let command = [
        "stash",
        "push",
        "--include-untracked",
        "--message=Before a merge in Frond",
        "--pathspec-file-nul",
        &source,
    ];
    let Ended { succeeded, output } = step.git(&[&["-C", folder], &command[..]].concat())?;
    Ok((!succeeded).then(|| {
        failure(
            GitFailureCause::Program,
            "Git could not stash the files, so nothing was merged.",
            output,
        )
    }))
}

fn make_commit(
    step: &Step,
    branches: &Branches,
    [theirs, own]: [&str; 2],
    squash: Option<&str>,
) -> Result<Result<String, GitOutcome>> {
    let (repository, base) = (&step.repository, branches.require_base()?);
    let refused =
        |output| Ok(Err(failure(GitFailureCause::Program, "Nothing was merged.", output)));
    let common = branches.squashed().map(|[own, _]| format!("--merge-base={own}"));
    let mut command = vec!["merge-tree", "--write-tree", "--name-only"];
    command.extend(common.as_deref().into_iter().chain([theirs, own]));
    let Ended { succeeded, output } = step.git(&command)?;
    let Some(tree) = id_in(&output) else { return refused(output) };
    if !succeeded {
        let conflicts: Vec<_> =
            output.lines().filter(|line| line.starts_with("CONFLICT")).collect();
        let shown = if conflicts.is_empty() { output.clone() } else { conflicts.join("\n") };
        return Ok(Err(failure(
            GitFailureCause::Conflict,
            format!("The branch conflicts with {base}. Nothing was merged."),
            shown,
        )));
    }

    let name = branches.current.as_deref().unwrap_or(own);
    let message =
        squash.map_or_else(|| format!("Merge branch '{name}' into {base}"), |it| it.trim().into());
    let file = tempfile::NamedTempFile::new().context("Cannot write the message")?;
    fs::write(&file, message + "\n").context("Cannot write the message")?;
    let path = Path::display(file.path()).to_string();
    let hooks = [("pre-merge-commit", None), ("commit-msg", Some(&*path))];
    for (name, argument) in hooks.into_iter().skip(squash.is_some().into()) {
        let hook = step.git(
            &[&["hook", "run", "--ignore-missing", name, "--"], argument.as_slice()].concat(),
        )?;
        if !hook.succeeded {
            let summary = format!("The {name} hook refused, so nothing was merged.");
            return Ok(Err(failure(GitFailureCause::Program, summary, hook.output)));
        }
    }
    let mut command = vec!["commit-tree", tree, "-F", &path, "-p", theirs];
    command.extend(squash.is_none().then_some(["-p", own]).into_iter().flatten());
    command.extend(
        repository
            .find(&["config", "--bool", "commit.gpgSign"])
            .filter(|it| it == "true")
            .map(|_| "-S"),
    );
    let Ended { succeeded, output } = step.git(&command)?;
    match id_in(&output).filter(|_| succeeded) {
        Some(commit) => Ok(Ok(commit.into())),
        None => refused(output),
    }
}

/// A merge driver or a signing program may print lines around it.
fn id_in(output: &str) -> Option<&str> {
    output.lines().find(|line| line.len() >= 40 && line.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Merges the base into the working tree without committing. Gives the files that conflict.
pub(crate) fn begin_merging_base(
    step: &Step,
    base: &str,
) -> Result<Result<Vec<String>, GitOutcome>> {
    let repository = &step.repository;
    if repository.unfinished() != Some("merge") {
        repository.refuse_if_unfinished()?;
        let Ended { output, .. } = step.git(&[
            "merge",
            "--no-commit",
            "--no-ff",
            "--no-squash",
            "--no-autostash",
            "--no-overwrite-ignore",
            "--",
            base,
        ])?;
        if repository.unfinished().is_none() {
            return Ok(Err(failure(
                GitFailureCause::Program,
                format!("Git did not begin to merge {base} here."),
                output,
            )));
        }
    }
    let files = Status::of(repository)?.files.into_iter();
    Ok(Ok(files.filter(|(_, file)| file.conflicted).map(|(path, _)| path).collect()))
}
