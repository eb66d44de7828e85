//! WebKitGTK animates each notch of the wheel, and drops what is left of the movement whenever the
//! transcript corrects its position for a row that it has just measured.

use tauri::WebviewWindow;
use webkit2gtk::{SettingsExt, WebViewExt};

pub(crate) fn follow_the_wheel_at_once(window: &WebviewWindow) -> tauri::Result<()> {
    window.with_webview(|webview| {
        if let Some(settings) = WebViewExt::settings(&webview.inner()) {
            settings.set_enable_smooth_scrolling(false);
        }
    })
}
