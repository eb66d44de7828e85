//! Which known agent stands behind a name.

use std::path::Path;

use super::preset::{PRESETS, Preset};
use crate::{services::Services, settings::Settings};

/// The preset's own name, for that or its id in the ACP registry, in any letter case.
pub(crate) fn preset_called(name: &str) -> Option<&'static str> {
    Some(Preset::named(name).ok()?.name)
}

/// The preset of that name. For a custom agent, whatever it is called, the one whose program it
/// runs, also through a launcher such as `npx`.
pub(crate) fn preset_behind(services: &Services, name: &str) -> Option<&'static str> {
    let custom = Settings::read(&services.home.settings()).ok()?.agents;
    let preset = match custom.into_iter().find(|(listed, _)| listed.eq_ignore_ascii_case(name)) {
        Some((_, entry)) => {
            let launcher = entry.ok()?.expanded(name, &services.environment).ok()?;
            let program = Path::new(&launcher.target).file_stem()?;
            PRESETS.iter().find(|preset| {
                program == preset.command
                    || launcher.args.iter().any(|arg| arg.contains(preset.package))
            })?
        }
        None => Preset::named(name).ok()?,
    };
    Some(preset.name)
}
