//! What the operating system does for the views. `capabilities/` lists all that they can call.

use std::fs;

use model::{Context, Error, Result};
use tauri::{Theme, Url, WebviewWindow, async_runtime::spawn_blocking};
use tauri_plugin_dialog::DialogExt;

#[tauri::command]
pub(crate) async fn pick_folder(window: WebviewWindow) -> Result<Option<String>> {
    let dialog = window.dialog().file().set_parent(&window).set_title("Pick a folder to work in");
    let picked = spawn_blocking(move || dialog.blocking_pick_folder())
        .await
        .context("Cannot show the folder picker")?;
    Ok(picked.map(|path| path.to_string()))
}

/// For what the system draws: the title bar, file pickers and the lists of selects.
#[tauri::command]
pub(crate) fn set_theme(window: WebviewWindow, theme: Option<Theme>) -> Result<()> {
    window.set_theme(theme).context("Cannot change the theme")
}

#[tauri::command]
pub(crate) async fn open_link(url: String) -> Result<()> {
    let link = Url::parse(&url).context(format_args!("Cannot open {url}"))?;
    if !matches!(link.scheme(), "http" | "https" | "mailto") {
        return Err(Error::new(format!("Frond opens only web and mail links, not {url}.")));
    }
    open::that_detached(link.as_str()).context(format_args!("Cannot open {url}"))
}

#[tauri::command]
pub(crate) fn set_zoom(window: WebviewWindow, level: f64) -> Result<()> {
    window.set_zoom(level).context("Cannot zoom")
}

/// Asks where. Gives the path that was written, or nothing if the user cancels.
#[tauri::command]
pub(crate) async fn save_file(
    window: WebviewWindow,
    title: String,
    name: String,
    text: String,
) -> Result<Option<String>> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title).set_file_name(name);
    spawn_blocking(move || {
        let Some(picked) = dialog.blocking_save_file() else { return Ok(None) };
        let path = picked.into_path().context("Cannot save there")?;
        fs::write(&path, text).context(format_args!("Cannot write {}", path.display()))?;
        Ok(Some(path.display().to_string()))
    })
    .await
    .context("Cannot save the file")?
}

#[tauri::command]
pub(crate) fn come_forward(window: WebviewWindow) -> Result<()> {
    window.unminimize().and_then(|()| window.set_focus()).context("Cannot raise the window")
}
