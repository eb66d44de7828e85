//! The parts of a transcript that are fetched only when the user wants them.

use model::{Body, Error, Image, ItemId, Result, SessionId, ToolContent, TurnId};
use store::Db;

const RUN_LINES: usize = 200;

pub(crate) fn images(db: &Db, id: ItemId) -> Result<Vec<String>> {
    Ok(match db.item(id)?.1.body {
        Body::Image(image) => vec![address(&image)],
        Body::Tool(call) => {
            let images = call.content.iter().filter_map(|content| match content {
                ToolContent::Image(image) => Some(address(image)),
                _ => None,
            });
            images.collect()
        }
        _ => Vec::new(),
    })
}

pub(crate) fn address(Image { media_type, data }: &Image) -> String {
    format!("data:{media_type};base64,{data}")
}

pub(crate) fn whole_output(db: &Db, id: ItemId) -> Result<Vec<String>> {
    let Body::Tool(call) = db.item(id)?.1.body else { return Ok(Vec::new()) };
    Ok(markdown::terminal_lines(&call.output())
        .chunks(RUN_LINES)
        .map(|lines| lines.join("\n"))
        .collect())
}

pub(crate) fn reply_text(db: &Db, id: ItemId) -> Result<String> {
    let (session, item) = db.item(id)?;
    said_in(db, session, item.turn)
}

pub(crate) fn said_in(db: &Db, session: SessionId, turn: Option<TurnId>) -> Result<String> {
    let mut replies = db.replies(session, turn)?;
    let texts =
        replies.iter_mut().filter_map(|item| item.body.streamed_text()).map(|text| text.trim_end());
    Ok(texts.collect::<Vec<_>>().join("\n\n"))
}

pub(crate) fn item_at(db: &Db, session: SessionId, position: u32) -> Result<ItemId> {
    let item = db.items(session, position..position.saturating_add(1))?.pop();
    item.map(|item| item.id).ok_or_else(|| Error::new("That place is no longer in the transcript."))
}
