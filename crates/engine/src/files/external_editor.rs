//! Opens a file in the user's own editor.

use std::{path::Path, process::Stdio, thread};

use model::{Context, Error, Result};

use crate::{
    environment,
    home::Home,
    settings::{Settings, expand},
};

/// Tried in this order when `editor` is not set. The system's opener is not among them, because it
/// may run the file.
const KNOWN: [&str; 5] = [
    "zed {file}:{line}",
    "code --goto {file}:{line}",
    "cursor --goto {file}:{line}",
    "subl {file}:{line}",
    "idea --line {line} {file}",
];

pub(crate) fn open(home: &Home, file: &Path, line: Option<u32>) -> Result<()> {
    let settings = home.settings();
    let is_installed = |template: &&str| {
        template.split(' ').next().is_some_and(|name| environment::find(name).is_ok())
    };
    let template = Settings::read(&settings)?
        .editor
        .or_else(|| KNOWN.into_iter().find(is_installed).map(Into::into));
    let template = template.ok_or_else(|| {
        Error::new("Frond found no editor. Name yours in Settings, for example `code --goto {file}:{line}`.")
    })?;
    // Split first, so that a file's name stays one argument whatever it holds.
    let mut words = shlex::split(&template).filter(|words| !words.is_empty()).ok_or_else(|| {
        Error::new(format!(
            "The editor `{template}` in {} is not a command line.",
            settings.display()
        ))
    })?;
    for word in &mut words {
        *word = expand(word, "The editor")?;
    }
    words.extend((!template.contains("{file}")).then(|| "{file}".into()));
    let (file, line) = (file.to_string_lossy(), line.unwrap_or(1).max(1).to_string());
    let args = words[1..].iter().map(|word| word.replace("{line}", &line).replace("{file}", &file));
    let mut command = model::background_command(environment::find(&words[0])?);
    command.envs(environment::added());
    command.args(args).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut editor = command.spawn().context(format_args!("Cannot start {}", words[0]))?;
    thread::spawn(move || editor.wait());
    Ok(())
}
