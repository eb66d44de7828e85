//! Tauri's macros write to `OUT_DIR`, which only a package with a build script has.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
}
