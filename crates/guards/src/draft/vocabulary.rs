//! Which words of a command say what it does, and how else they are written.

use crate::programs::{Command, listed};

/// Their operands are files or text, never a subcommand.
const WITHOUT_SUBCOMMANDS: &str = "awk basename cat chmod chown cp curl cut date df diff dirname du \
    echo egrep eslint false fd file find grep head jest jq kill killall less ln ls mkdir mv nl pkill \
    prettier printf ps pwd pytest rg rm rmdir rsync scp sed sleep sort ssh stat tail tar tee test \
    touch tr tree true tsc uniq unzip wc wget which";

/// Alone, their names cover far more than any one use of them.
pub(super) const WITH_SUBCOMMANDS: &str = "apt apt-get aws brew bun bundle cargo conda deno docker \
    docker-compose dotnet gcloud gem gh git go helm just kubectl make mise npm pip pnpm poetry rustup \
    systemctl terraform tofu uv yarn";

/// The leading operands that name what the command does: `pr merge` in `gh pr merge 12`.
pub(super) fn subcommand<'a>(command: &Command<'a>) -> Vec<&'a str> {
    let depth = match (command.family, command.operand(0).unwrap_or_default()) {
        (family, _) if listed(WITHOUT_SUBCOMMANDS, family) => 0,
        ("gcloud", _) => 3,
        ("gh" | "aws", _)
        | ("npm" | "pnpm" | "yarn" | "bun" | "mise", "run" | "run-script")
        | ("docker", "compose" | "container" | "image" | "network" | "system" | "volume")
        | ("git", "remote" | "stash" | "submodule" | "worktree")
        | ("go", "mod" | "tool")
        | ("uv", "pip" | "tool")
        | ("deno", "task") => 2,
        _ => 1,
    };
    let is_name = |text: &&str| {
        text.len() <= 40
            && text.starts_with(|c: char| c.is_ascii_lowercase())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let operands = command.operands.iter().take(depth).take_while(|operand| !operand.doubtful);
    operands.map(|operand| operand.word.text.as_str()).take_while(is_name).collect()
}

/// The ways to write a program, the usual one first.
pub(super) fn program_names(program: &str) -> Option<&'static str> {
    among(&["python|python3", "pip|pip3", "apt|apt-get"], program)
}

/// The programs that people use in place of this one.
pub(super) fn rivals(program: &str) -> impl Iterator<Item = &'static str> {
    let groups = ["npm|npx|pnpm|yarn|bun", "pip|uv|poetry|pdm|pipenv|conda", "make|just", "git|jj"];
    among(&groups, program)
        .into_iter()
        .flat_map(|it| it.split('|'))
        .filter(move |it| *it != program)
}

/// The ways to write a subcommand, the usual one first.
pub(super) fn subcommand_names(family: &str, subcommand: &str) -> Option<&'static str> {
    let known: &[&str] = match family {
        "npm" => &["install|i|ci|add", "uninstall|remove|rm|un", "update|up|upgrade", "test|t"],
        "pnpm" => &["install|i", "remove|rm|uninstall|un", "update|up|upgrade", "test|t"],
        "yarn" => &["add|install"],
        "bun" => &["install|i|add|a", "remove|rm"],
        "cargo" => &["build|b", "check|c", "test|t", "run|r", "remove|rm"],
        "brew" => &["uninstall|remove|rm"],
        _ => &[],
    };
    among(known, subcommand)
}

fn among(known: &[&'static str], word: &str) -> Option<&'static str> {
    known.iter().copied().find(|names| names.split('|').any(|name| name == word))
}

/// The options of the command that make it drastic, each in all its spellings.
pub(super) fn drastic_options(command: &Command) -> Vec<&'static str> {
    let known = match (command.family, command.operand(0).unwrap_or_default()) {
        ("git", "push") => "--force|-f --force-with-lease --delete|-d --no-verify --mirror",
        ("git", "commit") => "--no-verify|-n --amend",
        ("git", "reset") => "--hard",
        ("git", "add") => "-A|--all --force|-f",
        ("git", "branch") => "-D",
        ("git", "checkout" | "switch") => "--force|-f",
        ("npm" | "pnpm", _) => "-g|--global --force|-f --legacy-peer-deps",
        ("pip", _) => "--break-system-packages",
        ("rm", _) => "-r|-R|--recursive -f|--force",
        ("sed" | "perl", _) => "-i|--in-place",
        ("find", _) => "-delete",
        _ => "",
    };
    known.split_whitespace().filter(|names| command.has(&names.replace('|', " "))).collect()
}

/// Whether a pattern can hold the word as it is.
pub(super) fn is_simple(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_+.:/@=,".contains(c))
}

/// The pattern for exactly this path.
pub(super) fn exact_path(path: &str) -> String {
    let mut pattern = String::from(if path.trim_end_matches('/').contains('/') { "" } else { "/" });
    for (at, letter) in path.char_indices() {
        if "*?[{\\".contains(letter) || at == 0 && "!#~".contains(letter) {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
    pattern.replace(", ", ",\\ ")
}
