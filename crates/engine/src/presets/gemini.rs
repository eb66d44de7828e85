//! What Frond has to know of Gemini's own settings. It never writes them.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use acp::Program;
use serde_json::Value;

use super::support;

pub(super) const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

/// Whether Gemini trusts the folder by itself. Returns `None` if it has never been told.
pub(super) fn trusts(program: &Program, dir: &Path) -> Option<bool> {
    let settings = read(&folder(program)?.join("settings.json")).unwrap_or_default();
    if settings["security"]["folderTrust"]["enabled"] == false {
        return Some(true);
    }
    let path = program.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH").map(PathBuf::from);
    let path = path.or_else(|| Some(folder(program)?.join("trustedFolders.json")))?;
    let rules: BTreeMap<String, String> = serde_json::from_value(read(&path)?).ok()?;
    let covers = |(path, level): &(String, String)| {
        let folder = Path::new(path).ancestors().nth((level == "TRUST_PARENT").into());
        folder.and_then(|it| dunce::canonicalize(it).ok()).is_some_and(|it| dir.starts_with(it))
    };
    let (_, level) = rules.into_iter().filter(covers).max_by_key(|(path, _)| path.len())?;
    Some(level != "DO_NOT_TRUST")
}

/// The answer that the user's variables give for every folder, if they do.
pub(super) fn forced_trust(program: &Program) -> Option<bool> {
    if program.variable("GEMINI_RESTRICTED_MODE").as_deref() == Some("true") {
        return Some(false);
    }
    program.variable(TRUST_VARIABLE)?.parse().ok()
}

/// With no method chosen, Gemini opens new sessions with the key from its environment, yet refuses
/// to load one. Naming that method is safe only if none is chosen, because it deletes the login of
/// any other.
pub(super) fn sign_in_to_restore(program: &Program) -> Option<String> {
    let system = program.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let files = [
        folder(program)?.join("settings.json"),
        program.dir.join(".gemini/settings.json"),
        system.unwrap_or_else(|| "/etc/gemini-cli/settings.json".into()).into(),
    ];
    let has_no_method = |path: &PathBuf| {
        read(path).is_some_and(|settings| settings["security"]["auth"]["selectedType"].is_null())
    };
    files.iter().all(has_no_method).then(|| "gemini-api-key".into())
}

fn folder(program: &Program) -> Option<PathBuf> {
    let home = program.variable("GEMINI_CLI_HOME").or_else(|| program.variable("HOME"));
    Some(home.map(PathBuf::from).or_else(env::home_dir)?.join(".gemini"))
}

/// Returns null for a missing file, and `None` for a damaged one, which Gemini itself reports.
fn read(path: &Path) -> Option<Value> {
    support::read(path).ok()
}
