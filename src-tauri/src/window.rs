use std::{
    path::{self, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use engine::{Engine, Home};
use model::Launch;
use tauri::{AppHandle, Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent};

use crate::{
    closing, export,
    instance::Instance,
    ipc, open_engine, refusal,
    size::{SMALLEST, Size},
};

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
    run(launch).inspect_err(refusal::show)
}

fn run(launch: Launch) -> Result<()> {
    let home = Home::locate()?;
    let Some(instance) = Instance::claim(&home, &launch)? else { return Ok(()) };
    let engine = Arc::new(open_engine()?);
    let webview_data = home.folder("webview")?;
    let size = Size::remembered(&engine);

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(engine.clone())
        .manage(ipc::Launches::new(launch))
        .invoke_handler(tauri::generate_handler![
            ipc::command,
            ipc::listen,
            ipc::pick_folder,
            ipc::open_link,
            ipc::set_theme,
            ipc::set_zoom,
            export::session_markdown,
            export::save_markdown,
            export::save_profile
        ])
        .setup(move |app| {
            let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
                .title("Frond")
                .inner_size(size.width, size.height)
                .maximized(size.maximized)
                .min_inner_size(SMALLEST.width, SMALLEST.height)
                .prevent_overflow()
                // The views take dropped files themselves.
                .disable_drag_drop_handler()
                .enable_clipboard_access()
                .data_directory(webview_data)
                .on_navigation(is_own_page)
                .build()?;
            #[cfg(target_os = "linux")]
            crate::scrolling::follow_the_wheel_at_once(&window)?;
            closing::ask_first(&window, Arc::clone(&app.state::<Arc<Engine>>()));
            size.follow(window, Arc::clone(&app.state::<Arc<Engine>>()));
            Ok(())
        })
        .build(tauri::generate_context!())
        .context("Cannot open the window")?;
    let mut listening = None;
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            let app = app.clone();
            listening = instance
                .listen(move |launch| open_again(&app, launch))
                .inspect_err(|error| {
                    tracing::error!("cannot listen for a second `frond`: {error:#}")
                })
                .ok();
        }
        RunEvent::WindowEvent { event: WindowEvent::Focused(focused), .. } => {
            engine.set_focused(focused);
        }
        RunEvent::Exit => {
            drop(listening.take());
            engine.close();
        }
        _ => {}
    });
    Ok(())
}

fn open_again(app: &AppHandle, launch: Launch) {
    app.state::<ipc::Launches>().pass_on(launch);
    let Some(window) = app.get_webview_window("main") else { return };
    if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
        tracing::warn!("cannot raise the window: {error}");
    }
}

/// Tauri serves the views under a scheme of its own, or on Windows under a reserved host.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}
