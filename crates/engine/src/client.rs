//! Windows and other programs that use one engine at the same time.

use std::sync::Arc;

use model::{Command, Event, Reply, Result};
use sqlite_file::CommitListener;

use crate::{
    commands,
    engine::Engine,
    environment,
    feed::{self, View},
    files::attachments,
    session::create::Starter,
};

/// One client's way to the engine. Clones share a view, and dropping the last one ends the feed.
#[derive(Clone)]
pub struct Client {
    engine: Arc<Engine>,
    view: Arc<View>,
    starter: Arc<Starter>,
}

impl Client {
    /// Carries out a command. Those that move a view apply to this client's alone.
    pub fn handle(&self, command: Command) -> Result<Reply> {
        commands::handle(&self.engine, Some(&self.view), &self.starter, command)
    }

    /// The viewed session counts as seen only while the client has the focus.
    pub fn set_focused(&self, focused: bool) {
        self.view.set_focused(focused);
    }
}

impl Engine {
    /// Adds a client with a view of its own, whose events go to `sink` on a thread of their own.
    /// `sink` may block: that delays this client alone, and nothing queues up meanwhile.
    pub fn connect(
        self: &Arc<Self>,
        sink: impl FnMut(Vec<Event>) + Send + 'static,
    ) -> Result<Client> {
        let starter = Arc::new(Starter::new(self.drivers.clone()));
        Ok(Client { engine: self.clone(), view: self.start_feed(sink)?, starter })
    }

    /// For a program with one client: sends events to `sink`, in place of any earlier listener.
    /// [`Self::handle`] and [`Self::set_focused`] move its view.
    pub fn listen(&self, sink: impl FnMut(Vec<Event>) + Send + 'static) -> Result<()> {
        *self.own_view.lock() = Some(self.start_feed(sink)?);
        Ok(())
    }

    /// Carries out a command. Those that move a view apply to that of [`Self::listen`].
    pub fn handle(&self, command: Command) -> Result<Reply> {
        let view = self.own_view.lock().clone();
        commands::handle(self, view.as_deref(), &self.starter, command)
    }

    /// As [`Client::set_focused`], for the client of [`Self::listen`].
    pub fn set_focused(&self, focused: bool) {
        if let Some(view) = &*self.own_view.lock() {
            view.set_focused(focused);
        }
    }

    fn start_feed(&self, sink: impl FnMut(Vec<Event>) + Send + 'static) -> Result<Arc<View>> {
        // Asking the login shell is slow, and a client will soon want its variables.
        self.runtime.spawn_blocking(|| environment::added().count());
        self.listeners.get_or_init(|| self.welcome_first_client());
        feed::start(self.cx.clone(), sink).map(Arc::new)
    }

    fn welcome_first_client(&self) -> [CommitListener; 2] {
        self.importer.follow_if_wanted().unwrap_or_else(|error| self.cx.report(&error));
        // While a message is being sent, its files belong to neither a draft nor the queue. So
        // unused files are removed only before the first client can send one.
        let cx = self.cx.clone();
        self.runtime.spawn_blocking(move || {
            if let Err(error) = attachments::remove_unused(&cx) {
                cx.report(&error);
            }
        });
        let signals = self.cx.signals.clone();
        let wake = move || signals.committed();
        let listeners = [self.cx.store.listen(wake.clone()), self.profile.listen(wake.clone())];
        // Something may have been committed since the engine opened.
        wake();
        listeners
    }
}
