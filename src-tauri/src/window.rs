use std::sync::Arc;

use engine::{Engine, Home};
use model::{Context, Launch, Result};
use server::Instance;
use tauri::{AppHandle, Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent};

use crate::{
    confirm_close, export, ipc,
    size::{SMALLEST, Size},
    startup_error,
};

/// Runs until the window closes. If the data already has a window, that one gets `launch` instead.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let opened = open_data(&launch).inspect_err(startup_error::show)?;
    let Some((home, instance, engine)) = opened else { return Ok(()) };
    // Without a display Tauri would panic, and no dialog can say why.
    #[cfg(target_os = "linux")]
    gtk::init().context("Cannot reach the display. `frond run` works without one")?;
    open_window(&home, &instance, Arc::new(engine), launch).inspect_err(startup_error::show)
}

fn open_data(launch: &Launch) -> Result<Option<(Home, Instance, Engine)>> {
    let home = Home::locate()?;
    let Some(instance) = Instance::claim(&home, launch)? else { return Ok(None) };
    let engine = Engine::open(home.clone(), cli::programs_folder()?)?;
    Ok(Some((home, instance, engine)))
}

fn open_window(
    home: &Home,
    instance: &Instance,
    engine: Arc<Engine>,
    launch: Launch,
) -> Result<()> {
    let webview_data = home.folder("webview")?;
    let size = Size::stored(&engine);

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(engine.clone())
        .manage(ipc::Page::new(launch))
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
            confirm_close::install(&window, Arc::clone(&app.state::<Arc<Engine>>()));
            size.store_changes(window, Arc::clone(&app.state::<Arc<Engine>>()));
            Ok(())
        })
        .build(tauri::generate_context!())
        .context("Cannot open the window")?;
    let handle = app.handle().clone();
    let mut server = instance
        .serve(engine.clone(), move |launch| bring_forward(&handle, launch))
        .inspect_err(|error| tracing::error!("{error}"))
        .ok();
    app.run(move |app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::Focused(focused), .. } => {
            app.state::<ipc::Page>().set_focused(focused);
        }
        RunEvent::Exit => {
            drop(server.take());
            engine.close();
        }
        _ => {}
    });
    Ok(())
}

fn bring_forward(app: &AppHandle, launch: Launch) {
    app.state::<ipc::Page>().launch(launch);
    let Some(window) = app.get_webview_window("main") else { return };
    if let Err(error) = window.unminimize().and_then(|()| window.set_focus()) {
        tracing::warn!("cannot raise the window: {error}");
    }
}

/// Tauri serves the views under a scheme of its own, or on Windows under a reserved host.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}
