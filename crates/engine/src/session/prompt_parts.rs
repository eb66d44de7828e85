//! A stored message as the blocks that the agent receives.

use std::path::Path;

use acp::Part;
use model::{Prompt, Result, Session};

use crate::{
    briefing::Briefing,
    files::{attachments, mentions},
    home::Home,
    prompts::is_slash_command,
};

/// The user's words follow the context and files, except that a slash command must come first.
pub(super) fn of(
    home: &Home,
    session: &Session,
    briefing: Option<&Briefing>,
    prompt: &Prompt,
) -> Result<Vec<Part>> {
    let mut parts: Vec<Part> =
        briefing.map(|briefing| Part::Text(briefing.block())).into_iter().collect();
    for attachment in &prompt.attachments {
        parts.push(attachments::part(home, attachment)?);
    }
    // What Frond wrote quotes agents and files, which must not be able to pull in other files.
    if prompt.label.is_none() {
        parts.extend(
            mentions::in_text(&prompt.text, Path::new(&session.dir)).into_iter().map(Part::Link),
        );
    }
    if !prompt.text.trim().is_empty() {
        parts.insert(
            if is_slash_command(&prompt.text) { 0 } else { parts.len() },
            Part::Text(prompt.text.clone()),
        );
    }
    Ok(parts)
}
