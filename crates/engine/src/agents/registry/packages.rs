//! Installs a package of npm or PyPI into a folder, and gives its program.

use std::{
    fs,
    path::{Path, PathBuf},
};

use model::{Context, Error, Result};
use serde_json::Value;

use crate::{environment, profile::redact};

/// `npx` itself would look for the package in each project first, and go by that project's `.npmrc`.
pub(super) async fn with_npm(package: &str, folder: &Path) -> Result<PathBuf> {
    let prefix = folder.display().to_string();
    run(
        "npm",
        &["install", "--no-audit", "--no-fund", "--prefix", &prefix, "--", package],
        folder,
        [],
    )
    .await?;
    let name =
        package.rsplit_once('@').map(|it| it.0).filter(|it| !it.is_empty()).unwrap_or(package);
    let modules = folder.join("node_modules");
    let manifest =
        fs::read(modules.join(name).join("package.json")).context("npm installed nothing")?;
    let manifest: Value = serde_json::from_slice(&manifest).context("its package is damaged")?;
    let short = name.rsplit('/').next().unwrap_or(name);
    let programs = manifest["bin"].as_object().filter(|programs| !programs.contains_key(short));
    let program = programs.and_then(|it| it.keys().next()).map_or(short, String::as_str);
    environment::find(&modules.join(".bin").join(program).to_string_lossy())
}

pub(super) async fn with_uv(package: &str, folder: &Path) -> Result<PathBuf> {
    let programs = folder.join("bin");
    let places = [("UV_TOOL_DIR", folder.join("tools")), ("UV_TOOL_BIN_DIR", programs.clone())];
    run("uv", &["tool", "install", "--", package], folder, places).await?;
    let name = package.split(['@', '=', '[', '>', '<', '~']).next().unwrap_or(package);
    environment::find(&programs.join(name).to_string_lossy())
}

pub(super) async fn run<const N: usize>(
    command: &str,
    args: &[&str],
    folder: &Path,
    places: [(&str, PathBuf); N],
) -> Result<()> {
    environment::find(command).map_err(|cause| {
        Error::new(format!(
            "it needs {command}, and Frond found none. Install that, then start Frond again."
        ))
        .caused_by(cause)
    })?;
    let args = args.iter().map(ToString::to_string).collect();
    let mut program = environment::program(command, command.into(), args, folder);
    program.env.extend(places.map(|(name, path)| (name.into(), path.display().to_string())));
    let finished = acp::run_to_end(program).await?;
    if finished.succeeded {
        return Ok(());
    }
    Err(Error::new(format!(
        "{command} {}. Nothing was changed.\n{}",
        finished.status,
        redact(&finished.output)
    )))
}
