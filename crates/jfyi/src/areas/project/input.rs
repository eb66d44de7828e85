//! Checks the projects that users and agents name.

use std::path::Path;

use rusqlite::Connection;

use super::aliases::{current_key, repository_folder, with_home};
use super::key::project_key;
use crate::base::{Error, Result, UserId, arguments};

const PROJECT_LIMIT: usize = 4096;

/// The key to store a rule under. What could never match a session is refused.
pub(crate) fn resolve_typed(db: &Connection, user: UserId, typed: &str) -> Result<String> {
    let typed =
        arguments::bounded("project_id", typed, PROJECT_LIMIT)?.trim_matches(['"', '\'', '`']);
    let expanded = with_home(typed);
    let is_missing = expanded != typed && !Path::new(&expanded).is_dir();
    let is_relative = matches!(expanded.split(['/', '\\']).next(), Some("." | ".."));
    let key = project_key(&expanded);
    let lacks_repository = lacks_repository(typed, &key);
    if is_missing
        || is_relative
        || lacks_repository
        || key.is_empty()
        || key.starts_with(['~', '$', '%'])
    {
        let problem = if is_missing {
            format!("there is no folder {expanded}")
        } else if lacks_repository {
            "this address names no repository".into()
        } else {
            "this names no project".into()
        };
        let hint = "Give the folder's full path, or its git remote, as in github.com/team/shop.";
        return Err(Error::invalid("project_id", format_args!("{problem}. {hint}")));
    }
    let key = current_key(db, user, &key)?;
    current_key(db, user, &repository_folder(&key).unwrap_or(key))
}

/// On these hosts a repository is always under an owner. Elsewhere it may be at the top.
fn lacks_repository(typed: &str, key: &str) -> bool {
    match key.split('/').collect::<Vec<_>>()[..] {
        ["github.com" | "gitlab.com" | "bitbucket.org" | "codeberg.org", ref path @ ..] => {
            path.len() < 2
        }
        [_host] => typed.starts_with("https://") || typed.starts_with("http://"),
        _ => false,
    }
}

/// A project as it is stored and compared.
pub(crate) fn project_id(argument: &str, project: &str) -> Result<String> {
    let key = project_key(arguments::bounded(argument, project, PROJECT_LIMIT)?);
    if key.is_empty() {
        return Err(Error::invalid(argument, "must be a git remote, a path or a folder name"));
    }
    Ok(key)
}

/// A [`project_id`], or none for an empty key.
pub(crate) fn optional_project_id(argument: &str, project: &str) -> Result<Option<String>> {
    (!project.trim().is_empty()).then(|| project_id(argument, project)).transpose()
}
