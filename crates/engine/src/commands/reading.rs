use model::{ReadingCommand, Reply, Result};

use super::reply::done;
use crate::{diff, engine::Engine, export::Archive, feed::View, reading, search};

pub(super) fn handle(
    engine: &Engine,
    view: Result<&View>,
    command: ReadingCommand,
) -> Result<Reply> {
    use ReadingCommand::*;
    let store = &engine.cx.store;
    match command {
        View { session, around } => {
            session.map(|session| store.read(|db| db.session(session))).transpose()?;
            done(view.map(|view| view.show(session, around)))
        }
        Page { direction } => done(view.map(|view| view.page(direction))),
        Highlight { item, block } => done(view?.highlight(item, block)),
        ItemAt { session, position } => {
            store.read(|db| reading::item_at(db, session, position)).map(Reply::ItemAt)
        }
        Images { item } => store.read(|db| reading::images(db, item)).map(Reply::Images),
        WholeOutput { item } => {
            store.read(|db| reading::whole_output(db, item)).map(Reply::WholeOutput)
        }
        ReplyText { item } => store.read(|db| reading::reply_text(db, item)).map(Reply::ReplyText),
        Search { text, limit, filter } => store
            .read(|db| search::search(db, &text, &filter.unwrap_or_default(), limit))
            .map(Reply::Search),
        Find { session, text, filter } => store
            .read(|db| search::find(db, session, &text, &filter.unwrap_or_default()))
            .map(Reply::Find),
        OwnPrompts { session, limit } => {
            store.read(|db| db.own_prompts(session, limit)).map(Reply::OwnPrompts)
        }
        SessionMarkdown { session } => {
            Archive::open(&engine.cx.home)?.markdown(session).map(Reply::SessionMarkdown)
        }
        Compare { old, new } => Ok(Reply::Compare(diff::between("", &old, &new))),
        Render { text } => Ok(Reply::Render(reading::render(&text))),
    }
}
