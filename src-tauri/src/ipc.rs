//! With `export`, all that the views can call. `capabilities/main.json` allows these and nothing else.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use engine::Engine;
use model::{Command, Context, Error, Event, Launch, Reply, Result};
use tauri::{State, Theme, Url, WebviewWindow, async_runtime::spawn_blocking, ipc::Channel};
use tauri_plugin_dialog::DialogExt;

use crate::notifications::Notifier;

/// What the command line has asked for, on its way to the views.
pub(crate) struct Launches(Mutex<(Launch, Option<Channel<Launch>>)>);

impl Launches {
    pub(crate) fn new(first: Launch) -> Self {
        Self(Mutex::new((first, None)))
    }

    /// Before the views listen, it takes the place of the first. A bare `frond` asks for nothing.
    pub(crate) fn pass_on(&self, launch: Launch) {
        match &mut *self.state() {
            _ if launch == Launch::default() => {}
            (first, None) => *first = launch,
            (_, Some(views)) => {
                if let Err(error) = views.send(launch) {
                    tracing::warn!("cannot reach the window: {error}");
                }
            }
        }
    }

    /// Gives the first, and sends the later ones to `views`.
    fn connect(&self, views: Channel<Launch>) -> Launch {
        let (first, later) = &mut *self.state();
        *later = Some(views);
        first.clone()
    }

    fn state(&self) -> MutexGuard<'_, (Launch, Option<Channel<Launch>>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[tauri::command]
pub(crate) async fn command(engine: State<'_, Arc<Engine>>, command: Command) -> Result<Reply> {
    let engine = Arc::clone(&engine);
    spawn_blocking(move || engine.handle(command)).await.context("Frond failed")?
}

#[tauri::command]
pub(crate) fn listen(
    engine: State<Arc<Engine>>,
    launches: State<Launches>,
    channel: Channel<Vec<Event>>,
    later: Channel<Launch>,
) -> Result<Launch> {
    let notifier = Notifier::start()?;
    engine.listen(move |batch| {
        notifier.announce(&batch);
        if let Err(error) = channel.send(batch) {
            tracing::warn!("cannot reach the window: {error}");
        }
    })?;
    Ok(launches.connect(later))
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
