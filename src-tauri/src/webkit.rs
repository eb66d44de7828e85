//! The settings that WebKitGTK takes from the environment alone.

use std::{env, ffi::OsStr, path::Path};

/// That renderer draws a blank window on NVIDIA's own driver.
const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
/// With generations, rows that have scrolled out of sight count as old and stay in memory: 80 MiB
/// after a long session. The page's heap is small, so collecting all of it each time costs little.
/// The engine switches them on again for the programs that it starts.
const GENERATIONS: &str = "JSC_useGenerationalGC";

/// Call it before any thread starts.
#[expect(unsafe_code, reason = "WebKit has no other way to take these")]
pub(crate) fn configure() {
    let has_nvidia = needs_switch(Path::new("/sys/module"), env::var_os(SWITCH).as_deref());
    let settings =
        [(SWITCH, "1", has_nvidia), (GENERATIONS, "false", env::var_os(GENERATIONS).is_none())];
    for (name, value, _) in settings.into_iter().filter(|(.., is_needed)| *is_needed) {
        // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
        unsafe { env::set_var(name, value) };
    }
}

/// Other drivers, nouveau among them, keep the faster renderer.
fn needs_switch(kernel_modules: &Path, users_setting: Option<&OsStr>) -> bool {
    users_setting.is_none() && kernel_modules.join("nvidia").is_dir()
}

#[cfg(test)]
mod tests {
    use std::{fs, io};

    use super::*;

    #[test]
    fn only_nvidias_driver_gets_the_switch_and_the_users_setting_wins() -> io::Result<()> {
        let modules = tempfile::tempdir()?;
        for other in ["nouveau", "amdgpu", "nvidia_wmi_ec_backlight"] {
            fs::create_dir(modules.path().join(other))?;
        }
        assert!(!needs_switch(modules.path(), None));

        fs::create_dir(modules.path().join("nvidia"))?;
        assert!(needs_switch(modules.path(), None));
        for setting in ["0", "1", ""] {
            assert!(!needs_switch(modules.path(), Some(setting.as_ref())));
        }
        Ok(())
    }
}
