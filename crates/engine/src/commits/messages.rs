//! What the agent is asked about commits and merges.

use model::{Error, Prompt, Result, Session, SessionId};

use crate::{
    context::AppContext,
    quote::{name_some, one_line, quote},
    repository::Repository,
    session::{Drivers, messages, replies},
};

const FILES_NAMED: usize = 100;
const MAX_OUTPUT_BYTES: usize = 16 * 1024;
const MAX_LINE_LENGTH: usize = 200;

pub(super) fn draft(
    cx: &AppContext,
    drivers: &Drivers,
    session: &Session,
    paths: &[String],
) -> Result<String> {
    let recent = Repository::require(&session.dir)?.find(&[
        "log",
        "-5",
        "--no-merges",
        "--no-show-signature",
        "--format=%s",
    ]);
    let (files, recent) =
        (quote(&name_some(paths, FILES_NAMED)), quote(&recent.unwrap_or_default()));
    let text = format!(include_str!("write-message.md"), files = files, recent = recent);
    let reply = replies::ask(
        cx,
        drivers,
        session.id,
        &Prompt::labelled("Asked for a commit message".into(), text),
    )?;
    // Models like to put it in a code block, and to say something around that.
    let fenced =
        reply.split("```").nth(1).filter(|_| reply.lines().any(|line| line.starts_with("```")));
    let message = fenced.and_then(|it| it.split_once('\n')).map_or(&*reply, |it| it.1).trim();
    if message.is_empty() {
        return Err(Error::new(format!("{} wrote no message. See its turn.", session.agent)));
    }
    Ok(message.into())
}

pub(crate) fn send_failure(
    drivers: &Drivers,
    session: SessionId,
    summary: &str,
    output: &str,
) -> Result<()> {
    let end = &output[output.ceil_char_boundary(output.len().saturating_sub(MAX_OUTPUT_BYTES))..];
    let text = format!(include_str!("failure.md"), output = quote(&format!("{summary}\n\n{end}")));
    messages::send(
        drivers,
        session,
        &Prompt::labelled(format!("Sent back: {}", one_line(summary, MAX_LINE_LENGTH)), text),
    )
}

pub(super) fn send_conflicts(
    drivers: &Drivers,
    session: SessionId,
    base: &str,
    paths: &[String],
) -> Result<()> {
    let text = format!(
        include_str!("conflicts.md"),
        base = quote(base),
        files = quote(&name_some(paths, FILES_NAMED))
    );
    messages::send(
        drivers,
        session,
        &Prompt::labelled(format!("Asked to resolve the conflicts with {base}"), text),
    )
}
