//! WebKitGTK's DMA-BUF renderer draws a blank window on NVIDIA's own driver.

use std::{env, ffi::OsStr, path::Path};

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// Switches that renderer off where it fails. Call it before any thread starts.
#[expect(unsafe_code, reason = "WebKit takes this setting from the environment alone")]
pub(crate) fn avoid_blank_window() {
    if needs_switch(Path::new("/sys/module"), env::var_os(SWITCH).as_deref()) {
        // SAFETY: the process has one thread, so nothing reads the environment meanwhile.
        unsafe { env::set_var(SWITCH, "1") };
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
