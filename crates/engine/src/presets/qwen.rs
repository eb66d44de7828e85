//! Gives Qwen the hook in a copy of the system's default settings, which a variable names.

use std::path::PathBuf;

use acp::Program;
use model::Result;

use super::support::{append, read, set_in, settings_folder, started_with, write_own_file};
use crate::{
    home::Home,
    hook::{Dialect, command_line},
};

const DEFAULTS_VARIABLE: &str = "QWEN_CODE_SYSTEM_DEFAULTS_PATH";
const SYSTEM_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/QwenCode/settings.json"
} else if cfg!(windows) {
    r"C:\ProgramData\qwen-code\settings.json"
} else {
    "/etc/qwen-code/settings.json"
};

pub(super) fn install_hook(program: &mut Program, argv: &[String], home: &Home) -> Result<()> {
    let mut settings = read(&system_defaults(program))?;
    let (event, hook) = Dialect::Qwen.call_hook(&command_line(argv));
    append(&mut settings, &["hooks", event], hook)?;
    let path = write_own_file(home, "qwen.json", &settings.to_string())?;
    program.env.push((DEFAULTS_VARIABLE.into(), path.display().to_string()));
    Ok(())
}

pub(super) fn hooks_switched_off_by(program: &Program) -> Option<String> {
    let files = [
        Some(system_settings(program)),
        Some(program.dir.join(".qwen/settings.json")),
        settings_folder(program, "QWEN_HOME", ".qwen").map(|folder| folder.join("settings.json")),
        Some(system_defaults(program)),
    ];
    started_with(program, &["--safe-mode", "QWEN_CODE_SAFE_MODE", "--bare", "QWEN_CODE_SIMPLE"])
        .or_else(|| set_in(files.into_iter().flatten(), "disableAllHooks"))
}

fn system_settings(program: &Program) -> PathBuf {
    program.variable("QWEN_CODE_SYSTEM_SETTINGS_PATH").map_or(SYSTEM_SETTINGS.into(), Into::into)
}

fn system_defaults(program: &Program) -> PathBuf {
    let beside_settings = || system_settings(program).with_file_name("system-defaults.json");
    program.variable(DEFAULTS_VARIABLE).map_or_else(beside_settings, Into::into)
}
