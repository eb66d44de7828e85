//! Exports: a session as Markdown, for the clipboard or a file, and the profile as a file.

use std::fs;

use engine::{Archive, Home};
use model::{Context, Result, SessionId};
use tauri::{WebviewWindow, async_runtime::spawn_blocking};
use tauri_plugin_dialog::DialogExt;

/// At four bytes each, these still fit the 255 bytes of a file name.
const NAME_LETTERS: usize = 60;

#[tauri::command]
pub(crate) async fn session_markdown(session: SessionId) -> Result<String> {
    spawn_blocking(move || markdown(session)).await.context("Cannot export the session")?
}

#[tauri::command]
pub(crate) async fn save_markdown(
    window: WebviewWindow,
    session: SessionId,
    title: String,
) -> Result<()> {
    let dialog = window
        .dialog()
        .file()
        .set_parent(&window)
        .set_title("Export to Markdown")
        .set_file_name(file_name(&title));
    spawn_blocking(move || {
        let Some(picked) = dialog.blocking_save_file() else { return Ok(()) };
        let path = picked.into_path().context("Cannot save there")?;
        fs::write(&path, markdown(session)?)
            .context(format_args!("Cannot write {}", path.display()))
    })
    .await
    .context("Cannot export the session")?
}

/// Gives the path that was written, or nothing if the user cancels.
#[tauri::command]
pub(crate) async fn save_profile(
    window: WebviewWindow,
    name: String,
    text: String,
) -> Result<Option<String>> {
    let dialog =
        window.dialog().file().set_parent(&window).set_title("Export profile").set_file_name(name);
    spawn_blocking(move || {
        let Some(picked) = dialog.blocking_save_file() else { return Ok(None) };
        let path = picked.into_path().context("Cannot save there")?;
        fs::write(&path, text).context(format_args!("Cannot write {}", path.display()))?;
        Ok(Some(path.display().to_string()))
    })
    .await
    .context("Cannot export the profile")?
}

fn markdown(session: SessionId) -> Result<String> {
    Archive::open(&Home::locate()?)?.markdown(session)
}

fn file_name(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(NAME_LETTERS).collect();
    format!("{}.md", if stem.is_empty() { "session" } else { &stem })
}
