//! Changes `settings.json` and keeps the rest of it: comments, order and unknown keys.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode, ObjectPropName};
use model::{Context, Entry, Error, Result, Section};
use parking_lot::Mutex;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::{
    expand::holds_key,
    file::{Settings, check_name, key, parse_options, read_file},
};
use crate::presets::TOUR;

/// Commands run side by side, and each edit must see the one before.
static EDITING: Mutex<()> = Mutex::new(());

/// `previous` is the name that the entry has in the file, unless it is new.
pub(crate) fn save_entry(
    path: &Path,
    section: Section,
    previous: Option<&str>,
    entry: &Entry,
) -> Result<()> {
    let (name, target) = (entry.name.trim(), entry.target.trim());
    check(section, entry)?;
    let values = values(entry)?;
    let named_values = values.iter().map(|(name, value)| format!("{name}={value}"));
    let words = [target.to_owned(), entry.args.join(" ")];
    words.into_iter().chain(named_values).try_for_each(|text| refuse_keys(&text))?;

    edit(path, |root, settings| {
        let mut others =
            settings.entries(section).keys().filter(|it| Some(it.as_str()) != previous);
        if others.any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(Error::new(format!("The name {name} is taken. Pick another.")));
        }
        let entries = root.object_value_or_set(key(section));
        if let Some(ObjectPropName::String(written)) =
            previous.and_then(|it| entries.get(it)?.name())
        {
            written.set_raw_value(Value::from(name).to_string());
        } else if let Some(previous) = previous.filter(|previous| *previous != name) {
            remove(&entries, previous);
        }
        let object = entries.object_value_or_set(name);
        let (target_key, values_key, others): (_, _, &[_]) = if entry.remote {
            ("url", "headers", &["command", "args", "env"])
        } else {
            ("command", "env", &["url", "headers"])
        };
        // Zed's older form has the arguments and variables inside the command, which is replaced.
        let was_nested = object.object_value("command").is_some();
        others.iter().for_each(|key| remove(&object, key));
        set(&object, target_key, target.into());

        // What has not changed is left as it was written, with the comments inside it.
        let before = previous.and_then(|it| settings.entries(section).get(it)?.as_ref().ok());
        let before = before.filter(|_| !was_nested);
        if !entry.remote && before.is_none_or(|before| before.args != entry.args) {
            set(&object, "args", entry.args.clone().into());
        }
        let before = before.filter(|before| before.remote == entry.remote);
        if before.is_none() || values.is_empty() {
            remove(&object, values_key);
        }
        let before = before.map_or(&[][..], |before| &before.values);
        if !values.is_empty() {
            let object = object.object_value_or_set(values_key);
            let gone = before.iter().filter(|(old, _)| !values.iter().any(|(new, _)| new == old));
            gone.for_each(|(name, _)| remove(&object, name));
            for (name, value) in values.iter().filter(|pair| !before.contains(pair)) {
                set(&object, name, value.as_str().into());
            }
        }
        Ok(())
    })
}

pub(crate) fn remove_entry(path: &Path, section: Section, name: &str) -> Result<()> {
    edit(path, |root, _| {
        if let Some(entries) = root.object_value(key(section)) {
            remove(&entries, name);
        }
        Ok(())
    })
}

/// With an empty command, Frond looks for a well-known editor.
pub(crate) fn set_editor(path: &Path, command: &str) -> Result<()> {
    refuse_keys(command)?;
    if shlex::split(command).is_none() {
        return Err(Error::new("That is not a command line. Check that its quotes are closed."));
    }
    edit(path, |root, _| {
        match command.trim() {
            "" => remove(root, "editor"),
            command => set(root, "editor", command.into()),
        }
        Ok(())
    })
}

fn check(section: Section, entry: &Entry) -> Result<()> {
    let (name, target) = (entry.name.trim(), entry.target.trim());
    let is_address = ["http://", "https://", "${"].iter().any(|start| target.starts_with(start));
    let problem = match entry.remote {
        _ if name.is_empty() => "Give it a name.",
        _ if name == TOUR => "That name belongs to Frond's tour. Pick another.",
        true if section == Section::Agents => "An agent needs a command, not a URL.",
        true if !is_address => "Give a URL that starts with http:// or https://.",
        false if target.is_empty() => "Give the command that starts it.",
        _ => return check_name(section, name),
    };
    Err(Error::new(problem))
}

fn values(entry: &Entry) -> Result<Vec<(String, String)>> {
    let (separator, form) = if entry.remote { (':', "Name: value") } else { ('=', "NAME=value") };
    let pair = |(index, line): (usize, &String)| {
        let pair = line.split_once(separator).map(|(name, value)| (name.trim(), value.trim()));
        pair.filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace))
            .map(|(name, value)| (name.into(), value.into()))
            .ok_or_else(|| Error::new(format!("Line {} is not of the form {form}.", index + 1)))
    };
    entry.values.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(pair).collect()
}

fn refuse_keys(text: &str) -> Result<()> {
    if !holds_key(text) {
        return Ok(());
    }
    Err(Error::new(
        "That looks like a key, and settings.json is plain text. Export the key in your shell's profile, say as MY_KEY, write ${MY_KEY} here in its place, and start Frond again.",
    ))
}

fn set(object: &CstObject, key: &str, value: CstInputValue) {
    match object.get(key) {
        Some(property) => property.set_value(value),
        None => drop(object.append(key, value)),
    }
}

fn remove(object: &CstObject, key: &str) {
    while let Some(property) = object.get(key) {
        property.remove();
    }
}

fn edit(path: &Path, change: impl FnOnce(&CstObject, &Settings) -> Result<()>) -> Result<()> {
    let _editing = EDITING.lock();
    let attempt = format!("Cannot save {}", path.display());
    // Bytes that do not decode would be lost.
    let text =
        read_file(path)?.checked_text().map_err(|problem| problem.to_string()).context(&attempt)?;
    let settings = Settings::parse(&text, path).map_err(|error| {
        Error::new(format!("{error}. Nothing was saved. Mend the file, then try again."))
            .caused_by(error)
    })?;

    let root = CstRootNode::parse(&text, &parse_options()).context(&attempt)?;
    change(&root.object_value_or_set(), &settings)?;
    replace(path, &root.to_string()).context(&attempt)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link into someone's dotfiles stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    if let Ok(metadata) = path.metadata() {
        if metadata.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}
