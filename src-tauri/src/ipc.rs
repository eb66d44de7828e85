//! With `export`, all that the views can call. `capabilities/main.json` allows these and nothing else.

use std::sync::Arc;

use engine::{Client, Engine};
use model::{Command, Context, Error, Event, Launch, Reply, Result};
use parking_lot::Mutex;
use tauri::{State, Theme, Url, WebviewWindow, async_runtime::spawn_blocking, ipc::Channel};
use tauri_plugin_dialog::DialogExt;

use crate::notifications::Notifier;

/// The page in the window. It connects once it has loaded, and again after a reload.
pub(crate) struct Page(Mutex<PageState>);

struct PageState {
    /// What the page opens on when it connects.
    first_launch: Launch,
    connection: Option<(Client, Channel<Launch>)>,
}

impl Page {
    pub(crate) fn new(first_launch: Launch) -> Self {
        Self(Mutex::new(PageState { first_launch, connection: None }))
    }

    /// Passes on the arguments of a later `frond`. One without arguments leaves the page as it is.
    pub(crate) fn launch(&self, launch: Launch) {
        let mut state = self.0.lock();
        match &state.connection {
            _ if launch == Launch::default() => {}
            None => state.first_launch = launch,
            Some((_, launches)) => send(launches, launch),
        }
    }

    pub(crate) fn set_focused(&self, focused: bool) {
        if let Some(client) = self.client() {
            client.set_focused(focused);
        }
    }

    fn client(&self) -> Option<Client> {
        self.0.lock().connection.as_ref().map(|(client, _)| client.clone())
    }
}

#[tauri::command]
pub(crate) async fn command(
    engine: State<'_, Arc<Engine>>,
    page: State<'_, Page>,
    command: Command,
) -> Result<Reply> {
    let (engine, client) = (Arc::clone(&engine), page.client());
    let handle = move || match client {
        Some(client) => client.handle(command),
        // The page reads its preferences while it connects.
        None => engine.handle(command),
    };
    spawn_blocking(handle).await.context("Frond failed")?
}

#[tauri::command]
pub(crate) fn listen(
    engine: State<Arc<Engine>>,
    page: State<Page>,
    channel: Channel<Vec<Event>>,
    later: Channel<Launch>,
) -> Result<Launch> {
    let notifier = Notifier::start()?;
    // The page may send a command as soon as it has the first batch. The lock holds that back
    // until the client is stored.
    let mut state = page.0.lock();
    let client = engine.connect(move |batch| {
        notifier.announce(&batch);
        send(&channel, batch);
    })?;
    state.connection = Some((client, later));
    Ok(state.first_launch.clone())
}

fn send<T: serde::Serialize>(channel: &Channel<T>, message: T) {
    if let Err(error) = channel.send(message) {
        tracing::warn!("cannot reach the window: {error}");
    }
}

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
