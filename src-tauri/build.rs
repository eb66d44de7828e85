//! Builds the views with Vite, for the window, for browsers and for the dashboard of `jfyi`, so that plain `cargo` builds
//! the whole app.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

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
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, mode) in [("dashboard", "dashboard"), ("views", "production")] {
        build_views(mode, &out.join(name))?;
        let files = embedded_files(&out.join(name), "")?;
        fs::write(out.join(format!("{name}.rs")), format!("&[{files}]"))?;
    }
    pack_relocations();
    #[cfg(feature = "window")]
    build_window(&out.join("views"))?;
    Ok(())
}

#[cfg(feature = "window")]
fn build_window(views: &Path) -> Result {
    use serde_json::{Value, json};

    let mut config: Value =
        env::var("TAURI_CONFIG").map_or(Ok(json!({})), |given| serde_json::from_str(&given))?;
    config["build"]["frontendDist"] = json!(fs::canonicalize(views)?);
    println!("cargo:rustc-env=TAURI_CONFIG={config}");

    // Permissions that Tauri generated would land in a folder that it watches, and cause a second build.
    let commands =
        tauri_build::AppManifest::new().permissions_path_pattern("src-tauri/capabilities/*.toml");
    let attributes =
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    Ok(tauri_build::try_build(attributes.app_manifest(commands))?)
}

/// Every start reads the table of relocations, which is 2 MiB unless it is packed. The C library
/// can read a packed one since its version 2.36.
fn pack_relocations() {
    let is_native = env::var("HOST") == env::var("TARGET");
    let printed = Command::new("getconf").arg("GNU_LIBC_VERSION").output().map(|it| it.stdout);
    let printed = String::from_utf8(printed.unwrap_or_default()).unwrap_or_default();
    let minor = printed.trim().strip_prefix("glibc 2.").and_then(|it| it.parse::<u32>().ok());
    if is_native && minor >= Some(36) {
        println!("cargo:rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn build_views(mode: &str, out: &Path) -> Result {
    run(Command::new("node")
        .args(["node_modules/vite/bin/vite.js", "build", "--mode", mode])
        .args(["--logLevel", "warn", "--emptyOutDir", "--outDir"])
        .arg(out))
}

/// Rust source for the path and the content of each file under `folder`.
fn embedded_files(folder: &Path, prefix: &str) -> Result<String> {
    let mut source = String::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        source += &if path.is_dir() {
            embedded_files(&path, &format!("{name}/"))?
        } else {
            format!("({name:?}, include_bytes!({path:?})),\n")
        };
    }
    Ok(source)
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
