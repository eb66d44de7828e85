//! Which names mean the same project.

use std::collections::{HashMap, HashSet};
use std::{env, path::Path};

use rusqlite::{Connection, OptionalExtension, params};

use super::key::{is_absolute, project_key};
use crate::base::{Result, UserId, select};

/// The key that the project with this key or alias is stored under.
pub(crate) fn current_key(db: &Connection, user: UserId, name: &str) -> Result<String> {
    let mut statement =
        db.prepare_cached("SELECT key FROM project_aliases WHERE user_id = ? AND alias = ?")?;
    let key = statement.query_row(params![user, name], |row| row.get(0)).optional()?;
    Ok(key.unwrap_or_else(|| name.to_owned()))
}

/// Whether the name is a project's alias or key. A plain folder has no alias, so its rules tell.
pub(crate) fn is_known(db: &Connection, user: UserId, name: &str) -> Result<bool> {
    let query = "SELECT 1 FROM project_aliases WHERE user_id = ?1 AND ?2 IN (alias, key)
                 UNION ALL SELECT 1 FROM rules WHERE user_id = ?1 AND project_id = ?2";
    Ok(db.prepare_cached(query)?.exists(params![user, name])?)
}

/// All of a user's aliases.
#[derive(Default)]
pub(crate) struct Aliases {
    keys: HashMap<String, String>,
    /// The aliases of each key, in lower case.
    names: HashMap<String, Vec<String>>,
}

impl Aliases {
    pub(crate) fn read(db: &Connection, user: UserId) -> Result<Self> {
        let query = "SELECT alias, key FROM project_aliases WHERE user_id = ?";
        let mut aliases = Self::default();
        for (alias, key) in select::<(String, String)>(db, query, [user], |row| row.try_into())? {
            aliases.names.entry(key.clone()).or_default().push(alias.to_lowercase());
            aliases.keys.insert(alias, key);
        }
        Ok(aliases)
    }

    /// Which of the `stored` keys mean the project that a caller names.
    ///
    /// The end of a name, such as `shop` or `team/shop`, matches the whole name only if no other
    /// project has the same ending.
    pub(crate) fn matching<'a>(
        &self,
        name: &str,
        stored: impl Iterator<Item = &'a str>,
    ) -> HashSet<String> {
        let exact = self.key(name);
        let wanted = repository_folder(&exact).map_or(exact.clone(), |folder| self.key(&folder));
        let stored: HashSet<&str> = stored.collect();
        let keys: HashMap<&str, String> = stored.iter().map(|it| (*it, self.key(it))).collect();
        let ending_in = |end: &str| -> HashSet<&String> {
            let is_whole = |key: &&String| !self.ends_in(&wanted, key);
            keys.values().filter(|key| self.ends_in(key, end)).filter(is_whole).collect()
        };
        let longer = ending_in(&wanted);
        let is_match = |key: &String| {
            [&exact, &wanted].contains(&key)
                || (longer.len() == 1 && longer.contains(key))
                || (self.ends_in(&wanted, key) && ending_in(key).iter().all(|it| **it == wanted))
        };
        keys.iter().filter(|(_, key)| is_match(key)).map(|(it, _)| (*it).to_owned()).collect()
    }

    /// Earlier versions stored `~/blog` and the addresses of web pages as they were typed.
    fn key(&self, name: &str) -> String {
        let key = project_key(&with_home(name));
        self.keys.get(&key).cloned().unwrap_or(key)
    }

    /// Whether `end` is the last part, but not all, of one of the project's names.
    fn ends_in(&self, key: &str, end: &str) -> bool {
        let has_end =
            |name: &String| name.strip_suffix(end).is_some_and(|it| it.ends_with(['/', '\\']));
        !is_absolute(end)
            && (has_end(&key.to_lowercase())
                || self.names.get(key).into_iter().flatten().any(has_end))
    }
}

/// Replaces a leading `~` with the home folder.
pub(super) fn with_home(name: &str) -> String {
    match (Path::new(name.trim()).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => name.to_owned(),
    }
}

/// For a folder on this machine, the real path of its repository, or else its own.
pub(super) fn repository_folder(path: &str) -> Option<String> {
    // On Windows, merely looking at a network path would sign in to that server.
    let path = Some(Path::new(path)).filter(|it| it.is_absolute() && !path.starts_with(r"\\"))?;
    let real = dunce::canonicalize(path).ok()?;
    let is_top = |dir: &&Path| dir.join(".git").is_file() || dir.join(".git/HEAD").is_file();
    Some(real.ancestors().find(is_top).unwrap_or(&real).to_str()?.to_owned())
}
