use std::{
    path::{self, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use engine::Home;
use model::Launch;
use tauri::{RunEvent, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent};

use crate::{export, ipc, open_engine};

pub(crate) fn open(dir: Option<PathBuf>, agent: Option<String>) -> Result<()> {
    #[cfg(target_os = "linux")]
    anyhow::ensure!(
        ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty())),
        "There is no display to open the window on. `frond run` works without one."
    );
    let dir = dir.map(path::absolute).transpose().context("Cannot use that folder")?;
    let launch = Launch { dir: dir.map(|dir| dir.display().to_string()), agent };
    let engine = Arc::new(open_engine()?);
    let webview_data = Home::locate()?.folder("webview")?;

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(engine.clone())
        .manage(launch)
        .invoke_handler(tauri::generate_handler![
            ipc::command,
            ipc::listen,
            ipc::pick_folder,
            ipc::open_link,
            export::session_markdown,
            export::save_markdown
        ])
        .setup(|app| {
            WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
                .title("Frond")
                .inner_size(1360.0, 860.0)
                .min_inner_size(800.0, 600.0)
                .prevent_overflow()
                // The views take dropped files themselves.
                .disable_drag_drop_handler()
                .enable_clipboard_access()
                .data_directory(webview_data)
                .on_navigation(is_own_page)
                .build()?;
            Ok(())
        })
        .build(tauri::generate_context!())
        .context("Cannot open the window")?;
    app.run(move |_, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::Focused(focused), .. } => {
            engine.set_focused(focused);
        }
        RunEvent::Exit => engine.close(),
        _ => {}
    });
    Ok(())
}

/// Tauri serves the views under a scheme of its own, or on Windows under a reserved host.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}
