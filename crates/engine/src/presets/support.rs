//! What several presets need, to read an agent's settings and to add to them for one process.

use std::{
    env, fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use acp::Program;
use jsonc_parser::ParseOptions;
use model::{Context, Error, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::home::Home;

/// The folder that `variable` names, or else the one called `name` in the home folder.
pub(super) fn settings_folder(program: &Program, variable: &str, name: &str) -> Option<PathBuf> {
    let home = || program.variable("HOME").map(PathBuf::from).or_else(env::home_dir);
    program.variable(variable).map(PathBuf::from).or_else(|| Some(home()?.join(name)))
}

/// Returns null for a missing file.
pub(super) fn read(path: &Path) -> Result<Value> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Value::Null),
        text => {
            let source = path.display().to_string();
            parse(&text.context(format_args!("Cannot read {source}"))?, &source)
        }
    }
}

/// The JSON in one of the program's variables, or null.
pub(super) fn read_variable(program: &Program, name: &str) -> Result<Value> {
    parse(&program.variable(name).unwrap_or_default(), name)
}

fn parse(text: &str, source: &str) -> Result<Value> {
    let text = text.trim_start_matches('\u{feff}');
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default())
        .context(format_args!("Cannot read {source}"))
}

/// The value at that path of the user's settings, which is made null if it is missing.
pub(super) fn entry<'a>(settings: &'a mut Value, path: &[&str]) -> Result<&'a mut Value> {
    path.iter().try_fold(settings, |parent, key| match parent {
        Value::Null | Value::Object(_) => Ok(&mut parent[key]),
        _ => Err(Error::new(format!("Cannot add {key} to a setting that is not an object"))),
    })
}

/// Adds to the list at that path, after what the user has there. Returns the new item's index.
pub(super) fn append(settings: &mut Value, path: &[&str], item: Value) -> Result<usize> {
    match entry(settings, path)? {
        Value::Array(list) => {
            list.push(item);
            Ok(list.len() - 1)
        }
        missing @ Value::Null => {
            *missing = json!([item]);
            Ok(0)
        }
        _ => Err(Error::new(format!("The setting {} is not a list", path.join(".")))),
    }
}

/// Names the file, among these from the strongest to the weakest, that switches `setting` on.
pub(super) fn set_in(files: impl IntoIterator<Item = PathBuf>, setting: &str) -> Option<String> {
    let value = |path: PathBuf| Some((read(&path).ok()?[setting].as_bool()?, path));
    let (is_on, path) = files.into_iter().find_map(value)?;
    is_on.then(|| format!("{setting} in {}", path.display()))
}

/// Names the first of these variables and flags that the program is started with.
pub(super) fn started_with(program: &Program, switches: &[&str]) -> Option<String> {
    let is_on = |value: String| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on");
    let is_given = |switch: &&&str| {
        program.args.iter().any(|arg| arg == **switch)
            || program.variable(switch).is_some_and(is_on)
    };
    switches.iter().find(is_given).map(ToString::to_string)
}

/// Writes a file for an agent to read, in Frond's own folder. It is named after its text, so that
/// agents that start side by side never get each other's.
pub(super) fn write_own_file(home: &Home, name: &str, text: &str) -> Result<PathBuf> {
    let folder = home.folder("hooks")?;
    let path = folder.join(format!("{}-{name}", &sha256(text)[..12]));
    let written = NamedTempFile::new_in(&folder).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        Ok(file.persist(&path)?)
    });
    written.context(format_args!("Cannot write {}", path.display()))?;
    Ok(path)
}

pub(super) fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
