//! With `export`, all that the views can call. `capabilities/main.json` allows these and nothing else.

use std::sync::Arc;

use engine::Engine;
use model::{Command, Context, Error, Event, Launch, Reply, Result};
use tauri::{State, Url, WebviewWindow, async_runtime::spawn_blocking, ipc::Channel};
use tauri_plugin_dialog::DialogExt;

use crate::notifications::Notifier;

#[tauri::command]
pub(crate) async fn command(engine: State<'_, Arc<Engine>>, command: Command) -> Result<Reply> {
    let engine = Arc::clone(&engine);
    spawn_blocking(move || engine.handle(command)).await.context("Frond failed")?
}

#[tauri::command]
pub(crate) fn listen(
    engine: State<Arc<Engine>>,
    launch: State<Launch>,
    channel: Channel<Vec<Event>>,
) -> Result<Launch> {
    let notifier = Notifier::start()?;
    engine.listen(move |batch| {
        notifier.announce(&batch);
        if let Err(error) = channel.send(batch) {
            tracing::warn!("cannot reach the window: {error}");
        }
    })?;
    Ok(Launch::clone(&launch))
}

#[tauri::command]
pub(crate) async fn pick_folder(window: WebviewWindow) -> Result<Option<String>> {
    let dialog = window.dialog().file().set_parent(&window).set_title("Pick a folder to work in");
    let picked = spawn_blocking(move || dialog.blocking_pick_folder())
        .await
        .context("Cannot show the folder picker")?;
    Ok(picked.map(|path| path.to_string()))
}

#[tauri::command]
pub(crate) async fn open_link(url: String) -> Result<()> {
    let link = Url::parse(&url).context(format_args!("Cannot open {url}"))?;
    if !matches!(link.scheme(), "http" | "https" | "mailto") {
        return Err(Error::new(format!("Frond opens only web and mail links, not {url}.")));
    }
    open::that_detached(link.as_str()).context(format_args!("Cannot open {url}"))
}
