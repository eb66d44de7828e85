//! Routes each command of the window to the code that carries it out.

mod changes;
mod corrections;
mod projects;
mod rule_files;
mod sessions;

use std::path::Path;

use model::{
    CardCommand, Command, Error, FileCommand, ReadingCommand, Reply, RestReply, Result,
    WindowCommand,
};

use crate::{
    Engine,
    cards::Cards,
    corrections::record,
    diff,
    feed::View,
    files::{attachments, editor, preview},
    reading, search,
};

impl Engine {
    /// Carries out a command. Those that move a view apply to that of [`Self::listen`].
    pub fn handle(&self, command: Command) -> Result<Reply> {
        let view = self.own_view.lock().clone();
        self.handle_for(view.as_deref(), command)
    }

    pub(crate) fn handle_for(&self, view: Option<&View>, command: Command) -> Result<Reply> {
        let may_correct = matches!(
            command,
            Command::Turn(_) | Command::Card(_) | Command::Change(_) | Command::Correction(_)
        );
        let reply = self.route(view, command);
        if may_correct {
            record::catch_up(&self.services);
        }
        reply
    }

    fn route(&self, view: Option<&View>, command: Command) -> Result<Reply> {
        let view = view.ok_or_else(|| Error::new("There is no view to change. Connect first."));
        match command {
            Command::Agent(command) => self.on_agents(command),
            Command::Session(command) => self.on_sessions(command),
            Command::Turn(command) => self.on_turns(command),
            Command::Reading(command) => self.on_reading(view, command),
            Command::Card(command) => self.on_cards(command),
            Command::Change(command) => self.on_changes(command),
            Command::Correction(command) => self.on_corrections(command),
            Command::Project(command) => self.on_projects(command),
            Command::RuleFile(command) => self.on_rule_files(command),
            Command::File(command) => self.on_files(command),
            Command::Window(command) => self.on_window(view, command),
        }
    }

    fn on_reading(&self, view: Result<&View>, command: ReadingCommand) -> Result<Reply> {
        use ReadingCommand::*;
        let store = &self.services.store;
        match command {
            View { session, around } => done(view.map(|view| view.show(session, around))),
            Page { direction } => done(view.map(|view| view.page(direction))),
            Highlight { item, block } => done(view?.highlight(item, block)),
            ItemAt { session, position } => {
                store.read(|db| reading::item_at(db, session, position)).map(Reply::ItemAt)
            }
            Images { item } => store.read(|db| reading::images(db, item)).map(Reply::Images),
            WholeOutput { item } => {
                store.read(|db| reading::whole_output(db, item)).map(Reply::WholeOutput)
            }
            ReplyText { item } => {
                store.read(|db| reading::reply_text(db, item)).map(Reply::ReplyText)
            }
            Search { text, limit } => {
                store.read(|db| search::search(db, &text, limit)).map(Reply::Search)
            }
            Find { session, text } => {
                store.read(|db| search::find(db, session, &text)).map(Reply::Find)
            }
            OwnPrompts { session, limit } => {
                store.read(|db| db.own_prompts(session, limit)).map(Reply::OwnPrompts)
            }
            Compare { old, new } => Ok(Reply::Compare(diff::between("", &old, &new))),
            Render { text } => Ok(Reply::Render(reading::render(&text))),
        }
    }

    fn on_cards(&self, command: CardCommand) -> Result<Reply> {
        use CardCommand::*;
        let cards = Cards { services: &self.services, drivers: &self.drivers };
        match command {
            ConfirmTask { card, task } => done(cards.confirm_task(card, task)),
            CaptureFlags { card } => done(cards.capture_flags(card)),
            OpenCard { card } => cards.open(card).map(Reply::OpenCard),
            ApprovePlan { card, hash, mode } => done(cards.approve_plan(card, &hash, mode)),
            RequestChanges { card, hash, comments } => {
                done(cards.request_changes(card, &hash, comments))
            }
            AcceptEntry { card, hash } => done(cards.accept_entry(card, hash)),
            DiscardCard { card, hash } => done(cards.discard_entry(card, hash)),
            CancelCard { card } => done(cards.cancel(card)),
        }
    }

    fn on_files(&self, command: FileCommand) -> Result<Reply> {
        use FileCommand::*;
        let services = &self.services;
        let session = |id| services.store.read(|db| db.session(id));
        match command {
            FindFiles { dir, query } => {
                Ok(Reply::FindFiles(services.files.find(Path::new(&dir), &query)))
            }
            Attach { name, data } => {
                attachments::keep(&services.home, &name, &data).map(Reply::Attach)
            }
            AttachedImage { attachment } => Ok(Reply::AttachedImage(reading::address(
                &attachments::image(&services.home, &attachment)?,
            ))),
            Preview { session: id, path, outside } => {
                preview::preview(&session(id)?, &path, outside).map(Reply::Preview)
            }
            IsFile { session: id, path } => {
                Ok(Reply::IsFile(preview::is_file(&session(id)?, &path)))
            }
            OpenInEditor { session: id, path, line } => {
                done(editor::open(services, &preview::resolve(&session(id)?, &path)?, line))
            }
        }
    }

    fn on_window(&self, view: Result<&View>, command: WindowCommand) -> Result<Reply> {
        let store = &self.services.store;
        match command {
            WindowCommand::Jfyi { method, path, body } => {
                let (status, body) =
                    self.runtime.block_on(self.services.jfyi.request(&method, &path, body));
                Ok(Reply::Jfyi(RestReply { status, body }))
            }
            WindowCommand::SetFocused { focused } => {
                done(view.map(|view| view.set_focused(focused)))
            }
            WindowCommand::Preferences => store.read(|db| db.preferences()).map(Reply::Preferences),
            // A draft changes with every key that is pressed.
            WindowCommand::SetPreference { key, value } if key.starts_with("draft:") => {
                done(store.write(|db| db.set_preference(&key, &value)))
            }
            WindowCommand::SetPreference { key, value } => {
                done(store.write_synced(|db| db.set_preference(&key, &value)))
            }
        }
    }
}

fn done(result: Result<()>) -> Result<Reply> {
    result.map(|()| Reply::Done)
}
