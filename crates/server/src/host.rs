//! The engine, with what its process adds for other clients.

use std::sync::Arc;

use engine::{Client, Engine};
use model::{Command, Error, ErrorCode, Launch, Reply, Result, ServerMessage};
use parking_lot::Mutex;

use crate::{
    ledger::Ledgers,
    link::{self, Link},
    web::Web,
};

/// The program that the engine runs in.
pub enum Owner {
    /// It gets the arguments of each later `frond`.
    Window(Box<dyn Fn(Launch) + Send + Sync>),
    /// It is told to end.
    Server(Box<dyn Fn() + Send + Sync>),
}

pub struct Host {
    pub engine: Arc<Engine>,
    pub(crate) web: Web,
    pub(crate) ledgers: Ledgers,
    owner: Owner,
    /// The window that has attached, if the owner is none.
    window: Mutex<Option<Arc<dyn Link>>>,
}

impl Host {
    pub(crate) fn new(engine: Arc<Engine>, web: Web, owner: Owner) -> Self {
        Self { engine, web, ledgers: Ledgers::default(), owner, window: Mutex::default() }
    }

    /// Without `client`, commands that move a view fail.
    pub fn handle(&self, client: Option<&Client>, command: Command) -> Result<Reply> {
        match (command, client) {
            (Command::Web(command), _) => self.web.handle(command),
            (command, Some(client)) => client.handle(command),
            (command, None) => self.engine.handle(command),
        }
    }

    /// Ends the browsers' connections, saves what is streaming and ends every agent.
    pub fn close(&self) {
        self.web.close();
        self.engine.close();
    }

    pub(crate) fn attach_window(&self, link: &Arc<dyn Link>) {
        *self.window.lock() = Some(link.clone());
    }

    pub(crate) fn detach(&self, link: &Arc<dyn Link>) {
        self.window.lock().take_if(|window| Arc::ptr_eq(window, link));
    }

    /// `confirm` answers the sender. If that has given up waiting, it fails and the launch is dropped.
    pub(crate) fn launch(
        &self,
        launch: Launch,
        confirm: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let attached = self.window.lock().clone();
        match (&self.owner, attached) {
            (Owner::Window(open), _) => confirm().map(|()| open(launch)),
            (_, Some(window)) => confirm()
                .and_then(|()| window.send_text(&link::json(&ServerMessage::Launch(launch))?)),
            (_, None) => Err(Error::coded(ErrorCode::Missing, "Frond runs without a window.")),
        }
    }

    pub(crate) fn stop(&self, confirm: impl FnOnce() -> Result<()>) -> Result<()> {
        match &self.owner {
            Owner::Server(stop) => confirm().map(|()| stop()),
            Owner::Window(_) => {
                Err(Error::new("It is the window that runs on this data. Close that instead."))
            }
        }
    }
}
