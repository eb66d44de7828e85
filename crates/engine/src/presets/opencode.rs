//! Gives OpenCode the hook as a plugin, through `OPENCODE_CONFIG_CONTENT`.

use acp::Program;
use model::{Error, Result};
use url::Url;

use super::support::{append, read_variable, started_with, write_own_file};
use crate::{home::Home, hook::opencode_plugin};

const VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";

pub(super) fn install_hook(program: &mut Program, argv: &[String], home: &Home) -> Result<()> {
    let mut config = read_variable(program, VARIABLE)?;
    let path = write_own_file(home, "opencode.mjs", &opencode_plugin(argv))?;
    let url = Url::from_file_path(&path)
        .map_err(|()| Error::new(format!("{} is not an absolute path", path.display())))?;
    append(&mut config, &["plugin"], url.as_str().into())?;
    program.env.push((VARIABLE.into(), config.to_string()));
    Ok(())
}

pub(super) fn hooks_switched_off_by(program: &Program) -> Option<String> {
    started_with(program, &["OPENCODE_PURE", "--pure"])
}
