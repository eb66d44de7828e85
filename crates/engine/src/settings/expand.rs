//! Fills in `~` and variables in a setting, as a shell would.

use std::{env, sync::LazyLock};

use model::{Error, Result};
use regex::Regex;

use crate::{environment, profile::secret_kinds};

/// `${NAME}`, `${NAME:-default}`, whose default may hold another, and VS Code's `${env:NAME}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:env:)?([A-Za-z_][A-Za-z0-9_]*)(?::-((?:[^{}]|\{[^{}]*\})*))?\}")
        .expect("the pattern is valid")
});

/// `owner` is the agent, server or editor that an error names.
pub(crate) fn expand(text: &str, owner: &str) -> Result<String> {
    let (first, rest) = text.split_at(text.find(['/', '\\']).unwrap_or(text.len()));
    // Elsewhere a `$NAME` without braces may be part of a password, or be meant for `sh -c`.
    let start = match first {
        "~" => env::home_dir().map(|home| home.display().to_string()),
        _ => first.strip_prefix('$').and_then(environment::variable),
    };
    let (mut expanded, text) = start.map_or((String::new(), text), |start| (start, rest));
    let mut copied = 0;
    for found in VARIABLE.captures_iter(text) {
        let (whole, name) = (found.get_match(), &found[1]);
        let value = match (environment::variable(name), found.get(2)) {
            (Some(value), default) if !value.is_empty() || default.is_none() => value,
            (_, Some(default)) => expand(default.as_str(), owner)?,
            (_, None) => {
                return Err(Error::new(format!(
                    "{owner} needs the variable {name}, which is not set. Export it in your shell's profile, then start Frond again."
                )));
            }
        };
        expanded.extend([&text[copied..whole.start()], &value]);
        copied = whole.end();
    }
    Ok(expanded + &text[copied..])
}

/// As [`expand`], but in a list such as `~/bin:$PATH` the start of each path is expanded.
pub(super) fn expand_paths(text: &str, owner: &str) -> Result<String> {
    let is_path = |part: &str| {
        let is_cut_variable = part.matches("${").count() > part.matches('}').count();
        !is_cut_variable && (part.contains('/') || part.starts_with(['$', '~', '.']))
    };
    if !text.split(':').all(|part| part.is_empty() || is_path(part)) {
        return expand(text, owner);
    }
    let paths = text.split(':').map(|part| expand(part, owner));
    Ok(paths.collect::<Result<Vec<_>>>()?.join(":"))
}

/// Whether the text holds a key of its own, also as a variable's default.
pub(super) fn holds_key(text: &str) -> bool {
    let is_key = |text: &str| !secret_kinds(text).is_empty();
    let mut defaults = VARIABLE.captures_iter(text).filter_map(|found| found.get(2));
    is_key(&VARIABLE.replace_all(text, " ")) || defaults.any(|it| holds_key(it.as_str()))
}
