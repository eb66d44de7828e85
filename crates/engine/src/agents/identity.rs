//! Which known agent stands behind a name.

use std::path::Path;

use super::preset::{PRESETS, Preset};
use crate::{services::Services, settings::Settings};

/// The preset of that name. For a custom agent, whatever it is called, the one whose program it runs.
pub(crate) fn preset_behind(services: &Services, name: &str) -> Option<&'static str> {
    let custom = Settings::read(&services.home.settings()).ok()?.agents;
    let preset = match custom.into_iter().find(|(listed, _)| listed.eq_ignore_ascii_case(name)) {
        Some((_, entry)) => {
            let command = entry.ok()?.target;
            let program = Path::new(&command).file_stem()?;
            PRESETS.iter().find(|preset| program == preset.command)?
        }
        None => Preset::named(name).ok()?,
    };
    Some(preset.name)
}
