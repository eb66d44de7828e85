//! How the views reach an engine in another process. The shell only passes their messages on.

use std::{sync::Arc, thread};

use engine::{Engine, Home};
use model::{Command, Context, Error, Reply, Result, WindowCommand};
use parking_lot::Mutex;
use server::{Connection, Link, Remote};
use tauri::{State, async_runtime::spawn_blocking, ipc::Channel};

pub(crate) struct Attachment {
    home: Home,
    remote: Option<Remote>,
    /// Made before the window opens, so that a failure is told where Frond was started.
    first: Mutex<Option<Arc<dyn Link>>>,
    current: Mutex<Option<Arc<dyn Link>>>,
}

impl Attachment {
    pub(crate) fn new(home: Home, remote: Option<Remote>) -> Result<Arc<Self>> {
        let attachment = Self { home, remote, first: Mutex::default(), current: Mutex::default() };
        *attachment.first.lock() = Some(attachment.connect()?);
        Ok(Arc::new(attachment))
    }

    pub(crate) fn close(&self) {
        self.current.lock().take().inspect(|link| link.close());
    }

    fn connect(&self) -> Result<Arc<dyn Link>> {
        match &self.remote {
            Some(remote) => remote.connect(),
            None => Ok(Arc::new(Connection::open(&self.home).map_err(|cause| {
                Error::new("`frond serve` has ended. Start it again, or open Frond anew.")
                    .caused_by(cause)
            })?)),
        }
    }
}

/// `messages` gets each message, and then null.
#[tauri::command]
pub(crate) async fn open_connection(
    attachment: State<'_, Arc<Attachment>>,
    messages: Channel<Option<String>>,
) -> Result<()> {
    let attachment = Arc::clone(&attachment);
    let open = move || {
        attachment.close();
        let first = attachment.first.lock().take();
        let link = first.map_or_else(|| attachment.connect(), Ok)?;
        *attachment.current.lock() = Some(link.clone());
        let pass_on = move || {
            let received =
                || link.receive().inspect_err(|error| tracing::warn!("{error}")).ok().flatten();
            let lines = std::iter::from_fn(received)
                .map(|line| Some(String::from_utf8_lossy(&line).into()));
            let _window_has_closed = lines.chain([None]).try_for_each(|line| messages.send(line));
        };
        thread::Builder::new()
            .name("connection".into())
            .spawn(pass_on)
            .map(drop)
            .context("Cannot connect")
    };
    spawn_blocking(open).await.context("Cannot connect")?
}

#[tauri::command]
pub(crate) async fn send_message(
    attachment: State<'_, Arc<Attachment>>,
    text: String,
) -> Result<()> {
    let link =
        attachment.current.lock().clone().ok_or_else(|| Error::new("There is no connection."))?;
    spawn_blocking(move || link.send_text(&text)).await.context("Cannot send")?
}

/// This machine's rules as an export, for an engine on another.
#[tauri::command]
pub(crate) async fn own_rules(attachment: State<'_, Arc<Attachment>>) -> Result<Reply> {
    let home = attachment.home.clone();
    let export =
        WindowCommand::Jfyi { method: "GET".into(), path: "/api/export/all".into(), body: None };
    let read = move || Engine::open(home, cli::programs_folder()?)?.handle(Command::Window(export));
    spawn_blocking(read).await.context("Cannot read this machine's rules")?
}
