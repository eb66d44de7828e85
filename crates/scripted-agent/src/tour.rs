//! The built-in tour: its script and the sample project that it works on.

use std::io;
use std::path::Path;

use anyhow::Context;

use crate::calls::write_with_folders;
use crate::script::Script;

/// The first user message of a tour.
pub const TOUR_OPENING: &str = "Set up the web dashboard.";

const FIRMWARE: &str = include_str!("../tour/greenhouse/firmware/valve.c");
const SCHEDULER: &str = include_str!("../tour/greenhouse/src/scheduler.rs");

const SAMPLE_PROJECT: [(&str, &str); 6] = [
    ("README.md", include_str!("../tour/greenhouse/README.md")),
    // Under its real name, Cargo would take the folder for a package of its own.
    ("Cargo.toml", include_str!("../tour/greenhouse/manifest.toml")),
    ("firmware/valve.c", FIRMWARE),
    ("src/lib.rs", include_str!("../tour/greenhouse/src/lib.rs")),
    ("src/scheduler.rs", SCHEDULER),
    ("web/package.json", include_str!("../tour/greenhouse/web/package.json")),
];

/// Texts that read better as files than as JSON strings.
const TEXTS: [(&str, &str); 6] = [
    ("firmware", FIRMWARE),
    ("scheduler", SCHEDULER),
    ("pacedScheduler", include_str!("../tour/paced_scheduler.rs")),
    ("planBody", include_str!("../tour/plan.md")),
    ("entryBody", include_str!("../tour/entry.md")),
    ("dashboard", include_str!("../tour/dashboard.html")),
];

/// Writes the greenhouse project that the tour reads and edits. `dir` should be new or empty.
pub fn create_sample_project(dir: &Path) -> io::Result<()> {
    SAMPLE_PROJECT.iter().try_for_each(|(name, text)| write_with_folders(&dir.join(name), text))
}

pub(crate) fn script() -> anyhow::Result<Script> {
    let mut script: Script = serde_json::from_str(include_str!("../tour/script.json"))
        .context("the tour is not a valid script")?;
    for (name, text) in TEXTS {
        script.values.set(name, text);
    }
    Ok(script)
}
