//! Routes each command of the window to the code that carries it out.

use model::{Command, Reply, RestReply, Result};

use crate::{Engine, agents, cards::Cards, editor, feed::Signal, workspace};

impl Engine {
    pub fn handle(&self, command: Command) -> Result<Reply> {
        let Self { services, drivers, .. } = self;
        let store = &services.store;
        let cards = Cards { services, drivers };
        let done = |result: Result<()>| result.map(|()| Reply::Done);
        match command {
            Command::ListAgents => Ok(Reply::ListAgents(agents::list(services))),
            Command::OpenWorkspace { dir: Some(dir) } => {
                Ok(Reply::OpenWorkspace(Some(workspace::open(store, &dir)?)))
            }
            Command::OpenWorkspace { dir: None } => {
                workspace::latest(store).map(Reply::OpenWorkspace)
            }
            Command::StartSession { dir, agent, text } => {
                drivers.start_session(&dir, &agent, text).map(Reply::StartSession)
            }
            Command::StartTour => drivers.start_tour().map(Reply::StartTour),
            Command::Send { session, text } => done(drivers.send(session, text)),
            Command::Resend { item } => done(drivers.resend(item)),
            Command::Stop { session } => done(drivers.stop(session)),
            Command::ResumeQueue { session } => done(drivers.resume_queue(session)),
            Command::RemoveQueued { item } => done(drivers.remove_queued(item)),
            Command::AnswerPermission { item, option } => done(drivers.answer(item, option)),

            Command::View { session, around } => {
                done(services.feed.send(Signal::View { session, around }))
            }
            Command::Page { direction } => done(services.feed.send(Signal::Page(direction))),
            Command::Highlight { item, block } => {
                done(services.feed.send(Signal::Highlight { item, block }))
            }

            Command::ConfirmTask { card, task } => done(cards.confirm_task(card, task)),
            Command::CaptureFlags { card } => done(cards.capture_flags(card)),
            Command::OpenCard { card } => cards.open(card).map(Reply::OpenCard),
            Command::ApprovePlan { card, hash } => done(cards.approve_plan(card, &hash)),
            Command::AcceptEntry { card, hash } => done(cards.accept_entry(card, &hash)),
            Command::CancelCard { card } => done(cards.cancel(card)),

            Command::ReadDocument { project, key } => {
                editor::read(services, project, key).map(Reply::ReadDocument)
            }
            Command::SaveDocument { project, key, text, base } => {
                editor::save(services, project, key, &text, base.as_deref())
                    .map(Reply::SaveDocument)
            }
            Command::Render { text } => {
                Ok(Reply::Render(markdown::render(documents::without_front_matter(&text))))
            }

            Command::Jfyi { method, path, body } => {
                let (status, body) =
                    self.runtime.block_on(services.jfyi.request(&method, &path, body));
                Ok(Reply::Jfyi(RestReply { status, body }))
            }
            Command::Preferences => store.read(|db| db.preferences()).map(Reply::Preferences),
            Command::SetPreference { key, value } => {
                done(store.write(|db| db.set_preference(&key, &value)))
            }
        }
    }
}
