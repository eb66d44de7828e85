//! What a command prints, where the line itself tells.

use std::path::Path;

use super::command::{Command, Word};

pub(crate) fn output(
    command: &Command,
    input: Option<Word>,
    cwd: Option<&Path>,
    root: &Path,
) -> Option<Word> {
    let path = |path: &Path| Word::known(path.to_string_lossy());
    let with_line_ends = |word: Word| word.with(word.text.replace("\\n", "\n"));
    match command.family {
        "cat" if matches!(command.operand(0), None | Some("-")) => input,
        "tee" => input,
        "echo" => {
            let text = Word::join(&command.words[command.position(0)..], " ");
            Some(if command.has("-e") { with_line_ends(text) } else { text })
        }
        "printf" => match &command.words[1..] {
            [format] => Some(with_line_ends(format.clone())),
            [format, items @ ..] if matches!(&*format.text, "%s" | "%s\\n") => {
                Some(Word::join(items, if format.text == "%s" { "" } else { "\n" }))
            }
            _ => None,
        },
        "pwd" => cwd.map(path),
        "git" if command.has("--show-toplevel") && !command.has("-C") => Some(path(root)),
        "which" => command.operands_from(0).next().cloned(),
        "command" if command.has("-v") => command.operands_from(0).next().cloned(),
        "find" => Some(Word::join(&found_paths(command), "\n")),
        _ => None,
    }
}

/// A path in each folder that `find` searches, which stands for all that it finds there.
pub(super) fn found_paths(find: &Command) -> Vec<Word> {
    let is_test = |word: &Word| word.text.starts_with(['-', '(', '!']);
    let words = &find.words[1..];
    let words =
        &words[words.iter().take_while(|word| matches!(&*word.text, "-L" | "-H")).count()..];
    let (folders, tests) = words.split_at(words.iter().position(is_test).unwrap_or(words.len()));
    let is_negated = tests.iter().any(|word| matches!(&*word.text, "!" | "-not" | "-prune"));
    let name = find.value("-name -iname").filter(|name| !is_negated && name.text.len() <= 255);
    let name = name.unwrap_or(Word::unknown("$found"));
    let here = [Word::known(".")];
    let folders = if folders.is_empty() { &here } else { folders };
    folders.iter().map(|folder| Word::join([folder, &name], "/")).collect()
}
