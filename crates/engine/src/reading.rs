//! The parts of a transcript that are fetched only when the user wants them.

use documents::{File, Plan, without_front_matter};
use model::{Block, Body, Error, Image, ItemId, Result, SessionId, ToolContent, TurnId};
use store::Db;

const LINES_PER_CHUNK: usize = 200;

/// Renders a text without its front matter. A plan's status and goal are shown in its place.
pub(crate) fn render(text: &str) -> Vec<Block> {
    let file = File::from_bytes(text.into());
    let plan = Plan::is_declared_by(&file).then(|| Plan::parse("", &file).ok()).flatten();
    let mut blocks = plan.map_or_else(Vec::new, |Plan { approved, goal, .. }| {
        let status = if approved { "Approved" } else { "Draft" };
        markdown::render(&format!("> **{status}** · {}", goal.replace('\n', " ")))
    });
    blocks.extend(markdown::render(without_front_matter(text)));
    blocks
}

pub(crate) fn images(db: &Db, id: ItemId) -> Result<Vec<String>> {
    Ok(match db.item(id)?.1.body {
        Body::Image(image) => vec![data_url(&image)],
        Body::Tool(call) => {
            let images = call.content.iter().filter_map(|content| match content {
                ToolContent::Image(image) => Some(data_url(image)),
                _ => None,
            });
            images.collect()
        }
        _ => Vec::new(),
    })
}

pub(crate) fn data_url(Image { media_type, data }: &Image) -> String {
    format!("data:{media_type};base64,{data}")
}

pub(crate) fn whole_output(db: &Db, id: ItemId) -> Result<Vec<String>> {
    let Body::Tool(call) = db.item(id)?.1.body else { return Ok(Vec::new()) };
    Ok(markdown::terminal_lines(&call.output())
        .chunks(LINES_PER_CHUNK)
        .map(|lines| lines.join("\n"))
        .collect())
}

pub(crate) fn reply_text(db: &Db, id: ItemId) -> Result<String> {
    let (session, item) = db.item(id)?;
    turn_reply(db, session, item.turn)
}

pub(crate) fn turn_reply(db: &Db, session: SessionId, turn: Option<TurnId>) -> Result<String> {
    let mut replies = db.replies(session, turn)?;
    let texts =
        replies.iter_mut().filter_map(|item| item.body.streamed_text()).map(|text| text.trim_end());
    Ok(texts.collect::<Vec<_>>().join("\n\n"))
}

pub(crate) fn item_at(db: &Db, session: SessionId, position: u32) -> Result<ItemId> {
    let item = db.item_at(session, position)?;
    item.map(|item| item.id).ok_or_else(|| Error::new("That place is no longer in the transcript."))
}
