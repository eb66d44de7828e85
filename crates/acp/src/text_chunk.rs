//! A piece of a reply in its usual form, read without building a JSON tree. Nearly every line that
//! an agent sends is one. Any other line, and any other form of it, goes through `frame`.

use std::borrow::Cow;

use serde::Deserialize;

pub(crate) struct TextChunk<'a> {
    pub session: &'a str,
    pub message: Option<&'a str>,
    pub text: Cow<'a, str>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Notification<'a> {
    jsonrpc: &'a str,
    method: &'a str,
    params: Params<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Params<'a> {
    session_id: &'a str,
    update: Update<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Update<'a> {
    session_update: &'a str,
    message_id: Option<&'a str>,
    content: Content<'a>,
}

#[derive(Deserialize)]
struct Content<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    text: Cow<'a, str>,
}

pub(crate) fn parse(line: &str) -> Option<TextChunk<'_>> {
    let Notification { jsonrpc, method, params } = serde_json::from_str(line).ok()?;
    let Update { session_update, message_id, content } = params.update;
    let is_text = (jsonrpc, method, session_update, content.r#type)
        == ("2.0", "session/update", "agent_message_chunk", "text");
    (is_text && !content.text.is_empty()).then_some(TextChunk {
        session: params.session_id,
        message: message_id,
        text: content.text,
    })
}
