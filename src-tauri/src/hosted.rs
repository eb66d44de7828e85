//! How the views reach an engine in the window's own process.

use std::sync::Arc;

use engine::Client;
use model::{Command, Context, Event, Launch, Reply, Result};
use parking_lot::Mutex;
use server::{Backlog, Host};
use tauri::{State, WebviewWindow, async_runtime::spawn_blocking, ipc::Channel};

use crate::notifications;

/// The page in the window. It connects once it has loaded, and again after a reload.
pub(crate) struct Page(Mutex<PageState>);

struct PageState {
    /// What the page opens on when it connects.
    first_launch: Launch,
    connection: Option<(Client, Channel<Launch>)>,
    backlog: Arc<Backlog>,
}

impl Page {
    pub(crate) fn new(first_launch: Launch) -> Self {
        Self(Mutex::new(PageState { first_launch, connection: None, backlog: Arc::default() }))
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
    host: State<'_, Arc<Host>>,
    page: State<'_, Page>,
    command: Command,
) -> Result<Reply> {
    // The page reads its preferences while it connects, and so may have no client yet.
    let (host, client) = (Arc::clone(&host), page.client());
    spawn_blocking(move || host.handle(client.as_ref(), command)).await.context("Frond failed")?
}

#[tauri::command]
pub(crate) fn acknowledge(page: State<Page>, batches: u32) {
    page.0.lock().backlog.acknowledge(batches);
}

#[tauri::command]
pub(crate) fn listen(
    window: WebviewWindow,
    host: State<Arc<Host>>,
    page: State<Page>,
    channel: Channel<Vec<Event>>,
    later: Channel<Launch>,
) -> Result<Launch> {
    // The page may send a command as soon as it has the first batch. The lock holds that back
    // until the client is stored.
    let mut state = page.0.lock();
    std::mem::take(&mut state.backlog).close();
    let backlog = state.backlog.clone();
    let client = host.engine.connect(move |batch| {
        notifications::announce(&window, &batch);
        backlog.add(|| send(&channel, batch));
    })?;
    state.connection = Some((client, later));
    Ok(state.first_launch.clone())
}

fn send<T: serde::Serialize>(channel: &Channel<T>, message: T) {
    if let Err(error) = channel.send(message) {
        tracing::warn!("cannot reach the window: {error}");
    }
}
