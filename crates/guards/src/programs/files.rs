//! The paths that common commands write, move or delete.

use super::command::{Command, Word, file_name};
use super::output::found_paths;
use crate::act::Reach;

const LONGEST_FOLDER: usize = 1024;

pub(crate) fn changed_paths(command: &Command) -> Vec<(Word, Reach)> {
    let from = |index: usize, reach| each(command.operands_from(index), reach);
    let value = |options| each(&command.value(options), Reach::File);
    let if_recursive = |reach| if command.has("-r -R --recursive") { reach } else { Reach::File };
    match command.family {
        "rm" => from(0, if_recursive(Reach::Tree)),
        "trash" | "rimraf" => from(0, Reach::Tree),
        "unlink" | "rmdir" | "shred" | "touch" | "mkdir" | "truncate" | "tee" | "sponge" => {
            from(0, Reach::File)
        }
        // A mode such as `-x` reads as an option.
        "chmod" if command.has("-x -w") => from(0, if_recursive(Reach::Folder)),
        "chmod" | "chown" | "chgrp" => from(1, if_recursive(Reach::Folder)),
        "install" if command.has("-d") => from(0, Reach::File),
        "rsync" if command.has("-n --dry-run") => Vec::new(),
        "cp" | "ln" | "install" | "rsync" => transferred(command, 0, false),
        "mv" => transferred(command, 0, true),
        "sed" | "perl" | "ruby" if command.has("-i --in-place") => {
            let script_is_operand = !command.has("-e --expression -f --file")
                && (command.family == "sed" || !command.has("-E"));
            // The `sed` of macOS takes an empty word after `-i`.
            let operands = command.operands_from(0).filter(|word| !word.text.is_empty());
            each(operands.skip(usize::from(script_is_operand)), Reach::File)
        }
        "gofmt" | "goimports" | "prettier" if command.has("-w --write") => from(0, Reach::Folder),
        "dd" => {
            let target =
                |word: &Word| Some((word.with(word.text.strip_prefix("of=")?), Reach::File));
            command.operands_from(0).filter_map(target).collect()
        }
        "curl" | "sort" => value("-o --output"),
        "wget" => value("-O --output-document"),
        "find" if command.has("-delete") => each(&found_paths(command), Reach::File),
        "git" => {
            let mut paths = changed_by_git(command);
            if let Some(folder) = command.value_before(command.position(0), "-C") {
                paths.iter_mut().for_each(|(path, _)| *path = within(&folder, path));
            }
            paths
        }
        _ => Vec::new(),
    }
}

fn changed_by_git(git: &Command) -> Vec<(Word, Reach)> {
    let from = |index: usize, reach| each(git.operands_from(index), reach);
    match git.operand(0).unwrap_or_default() {
        _ if git.has("-n --dry-run --cached") => Vec::new(),
        "rm" => from(1, if git.has("-r") { Reach::Tree } else { Reach::File }),
        "mv" => transferred(git, 1, true),
        "restore" if git.has("-S --staged") && !git.has("-W --worktree") => Vec::new(),
        "restore" | "clean" => from(1, Reach::Folder),
        "checkout" => match git.flags.last().filter(|flag| flag.is("--")) {
            Some(end) => each(&git.words[end.at + 1..], Reach::Folder),
            // The first operand is a branch, unless it looks like a file.
            None if git.operand(1).is_some_and(has_extension) => from(1, Reach::Folder),
            None => from(2, Reach::Folder),
        },
        _ => Vec::new(),
    }
}

/// What copying or moving changes, where the operands start at `first`.
fn transferred(command: &Command, first: usize, moves: bool) -> Vec<(Word, Reach)> {
    let mut sources: Vec<_> = command.operands_from(first).collect();
    let folder = command.value("-t --target-directory");
    let Some(target) = folder.as_ref().or_else(|| sources.pop()) else { return Vec::new() };
    let mut paths = if moves { each(sources.iter().copied(), Reach::Tree) } else { Vec::new() };
    if sources.is_empty() {
        return paths;
    }
    let is_folder = folder.is_some() || sources.len() > 1 || target.text.ends_with(['/', '.']);
    if is_folder || !has_extension(&target.text) {
        let inside = |source: &&Word| within(target, &source.with(file_name(&source.text)));
        paths.extend(sources.iter().map(|source| (inside(source), Reach::Folder)));
    }
    if !is_folder {
        paths.push((target.clone(), Reach::Folder));
    }
    paths
}

fn each<'a>(words: impl IntoIterator<Item = &'a Word>, reach: Reach) -> Vec<(Word, Reach)> {
    words.into_iter().map(|word| (word.clone(), reach)).collect()
}

fn within(folder: &Word, path: &Word) -> Word {
    if path.text.starts_with('/') {
        path.clone()
    } else if folder.text.len() > LONGEST_FOLDER {
        Word::unknown("$path")
    } else {
        Word::join([folder, path], "/")
    }
}

fn has_extension(path: &str) -> bool {
    file_name(path).contains('.')
}
