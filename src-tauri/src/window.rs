use std::sync::Arc;

use engine::{Engine, Home};
use model::{Context, Launch, Result};
use serde_json::json;
use server::{Claim, Instance, Owner, Remote, Views};
use tauri::{
    App, AppHandle, Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent,
};

use crate::{
    attached::{self, Attachment},
    confirm_close, desktop,
    hosted::{self, Page},
    notifications,
    size::{Place, SMALLEST, Size},
    startup_error,
};

pub(crate) const VIEWS: Views = include!(concat!(env!("OUT_DIR"), "/views.rs"));

/// Where the window's engine runs.
enum Backend {
    Hosted(Instance, Arc<Engine>),
    /// With the host that `ssh` reaches, if it is on another machine.
    Attached(Arc<Attachment>, Option<String>),
}

/// Runs until the window closes. If the data already has a window, that one gets `launch` instead.
pub(crate) fn run(mut launch: Launch) -> Result<()> {
    let Some((home, backend)) = reach_engine(&mut launch).inspect_err(startup_error::show)? else {
        return Ok(());
    };
    // Without a display Tauri would panic, and no dialog can say why.
    #[cfg(target_os = "linux")]
    gtk::init()
        .context("Cannot reach the display. `frond serve` and `frond run` work without one")?;
    match backend {
        Backend::Hosted(instance, engine) => host(&home, &instance, engine, launch),
        Backend::Attached(attachment, remote) => attach(&home, attachment, remote, &launch),
    }
    .inspect_err(startup_error::show)
}

fn reach_engine(launch: &mut Launch) -> Result<Option<(Home, Backend)>> {
    let home = Home::locate()?;
    if let Some(remote) = launch.dir.as_deref().and_then(Remote::parse).transpose()? {
        launch.dir = remote.dir.clone();
        let host = remote.host.clone();
        return Ok(Some((
            home.clone(),
            Backend::Attached(Attachment::new(home, Some(remote))?, Some(host)),
        )));
    }
    let backend = match Instance::claim(&home, launch)? {
        Claim::Host(instance) => Backend::Hosted(
            instance,
            Arc::new(Engine::open(home.clone(), cli::programs_folder()?)?),
        ),
        Claim::Attach => Backend::Attached(Attachment::new(home.clone(), None)?, None),
        Claim::HandedOver => return Ok(None),
    };
    Ok(Some((home, backend)))
}

fn host(home: &Home, instance: &Instance, engine: Arc<Engine>, launch: Launch) -> Result<()> {
    let app = build(home, "Frond".into(), String::new(), Place::Preferences(engine.clone()))?;
    app.manage(Page::new(launch));
    let handle = app.handle().clone();
    let host = instance.host(
        engine,
        VIEWS,
        Owner::Window(Box::new(move |launch| bring_forward(&handle, launch))),
    );
    app.manage(host.clone());
    let mut server =
        instance.listen(host.clone()).inspect_err(|error| tracing::error!("{error}")).ok();
    app.run(move |app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::Focused(focused), .. } => {
            app.state::<Page>().set_focused(focused)
        }
        RunEvent::Exit => {
            drop(server.take());
            host.close();
        }
        _ => {}
    });
    Ok(())
}

fn attach(
    home: &Home,
    attachment: Arc<Attachment>,
    remote: Option<String>,
    launch: &Launch,
) -> Result<()> {
    let title = remote.as_ref().map_or("Frond".into(), |host| format!("Frond on {host}"));
    let script = format!("window.frondAttached = {};", json!({"remote": remote, "launch": launch}));
    let app = build(home, title, script, Place::File(home.folder("window")?.join("size.json")))?;
    app.manage(attachment.clone());
    app.run(move |_, event| {
        if matches!(event, RunEvent::Exit) {
            attachment.close();
        }
    });
    Ok(())
}

/// `script` runs before the views.
fn build(home: &Home, title: String, script: String, place: Place) -> Result<App> {
    let (webview_data, size) = (home.folder("webview")?, Size::stored(&place));
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            hosted::command,
            hosted::listen,
            hosted::acknowledge,
            attached::open_connection,
            attached::send_message,
            notifications::notify,
            attached::own_rules,
            desktop::come_forward,
            desktop::pick_folder,
            desktop::open_link,
            desktop::set_theme,
            desktop::set_zoom,
            desktop::save_file
        ])
        .setup(move |app| {
            let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
                .title(title)
                .initialization_script(script)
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
            // Closing a window that has only attached stops nothing.
            if let Place::Preferences(engine) = &place {
                confirm_close::install(&window, engine.clone());
            }
            size.store_changes(window, place);
            Ok(())
        })
        .build(tauri::generate_context!())
        .context("Cannot open the window")
}

fn bring_forward(app: &AppHandle, launch: Launch) {
    app.state::<Page>().launch(launch);
    if let Some(Err(error)) = app.get_webview_window("main").map(desktop::come_forward) {
        tracing::warn!("{error}");
    }
}

/// Tauri serves the views under a scheme of its own, or on Windows under a reserved host.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || (cfg!(windows) && url.host_str() == Some("tauri.localhost"))
}
