//! Builds the views with Vite and hands them to Tauri, so that plain `cargo` builds the whole app.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    for input in
        ["ui", "package.json", "package-lock.json", "vite.config.ts", "src-tauri/capabilities"]
    {
        println!("cargo:rerun-if-changed={input}");
    }
    println!("cargo:rerun-if-env-changed=TAURI_CONFIG");

    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
            .args(["ci", "--include=dev"]))?;
    }
    let views = PathBuf::from(env::var("OUT_DIR")?).join("views");
    run(Command::new("node")
        .args(["node_modules/vite/bin/vite.js", "build", "--emptyOutDir", "--outDir"])
        .arg(&views))?;

    let mut config: Value =
        env::var("TAURI_CONFIG").map_or(Ok(json!({})), |given| serde_json::from_str(&given))?;
    config["build"]["frontendDist"] = json!(fs::canonicalize(views)?);
    println!("cargo:rustc-env=TAURI_CONFIG={config}");

    let commands = tauri_build::AppManifest::new().commands(&[
        "command",
        "listen",
        "pick_folder",
        "open_link",
    ]);
    let attributes =
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    Ok(tauri_build::try_build(attributes.app_manifest(commands))?)
}

fn modified(path: impl AsRef<Path>) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn run(command: &mut Command) -> Result {
    let status = command.status().map_err(|cause| {
        format!("cannot run {command:?}: {cause}. Frond needs Node 20 or newer to build.")
    })?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} ended with {status}").into()) }
}
