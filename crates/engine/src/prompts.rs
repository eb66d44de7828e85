//! Messages to an agent, before they belong to a turn.

use model::{Attachment, Error, Prompt, Result, SessionId};
use store::Db;

use crate::quote::one_line;

const TITLE_LENGTH: usize = 60;

pub(crate) fn user_prompt(text: String, attachments: Vec<Attachment>) -> Result<Prompt> {
    if text.trim().is_empty() && attachments.is_empty() {
        return Err(Error::new("The message is empty."));
    }
    Ok(Prompt { attachments, ..Prompt::new(text) })
}

pub(crate) fn is_slash_command(text: &str) -> bool {
    let name = text.strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
    name.is_some_and(|name| {
        !name.is_empty()
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_:$".contains(letter))
    })
}

/// The title of a session that begins with this message.
pub(crate) fn title(prompt: &Prompt) -> String {
    let names = prompt.attachments.iter().map(|attachment| &attachment.name);
    let texts = prompt.label.iter().chain([&prompt.text]).chain(names);
    let mut titles = texts.map(|text| one_line(text, TITLE_LENGTH));
    titles.find(|title| !title.is_empty()).unwrap_or_else(|| "Untitled".into())
}

/// Names a draft after its first message, which puts it on the list of sessions.
pub(crate) fn name_draft(db: &Db, session: SessionId, prompt: &Prompt) -> Result<()> {
    if db.session(session)?.title.is_empty() {
        db.set_title(session, &title(prompt))
    } else {
        Ok(())
    }
}
