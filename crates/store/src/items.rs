use std::ops::Range;

use jiff::Timestamp;
use model::{
    Body, Delivery, Error, Item, ItemId, PermissionAnswer, ProjectId, Result, SessionId,
    ToolStatus, TurnId,
};
use rusqlite::{Params, Row, params};

use crate::{
    Db, Revision,
    sql::{Columns, Json, Text},
};

/// Items are numbered by their hour, and within it in the order in which they were stored.
pub(crate) const NUMBERS_IN_HOUR: i64 = 1 << 24;

pub(crate) fn first_number_in_hour(at: Timestamp) -> i64 {
    at.as_second().max(0) / 3600 * NUMBERS_IN_HOUR
}

/// A new item that no search finds yet.
pub struct Unindexed(i64);

/// Where and when an item arrived.
#[derive(Clone, Copy)]
pub struct Origin {
    pub session: SessionId,
    pub turn: Option<TurnId>,
    pub at: Timestamp,
}

pub struct Changed {
    pub item: Item,
    /// The item's text is still growing and is left out. [`Db::streamed_text`] has it.
    pub streaming: bool,
}

impl Db<'_> {
    /// Appends an item to the transcript, or replaces the body of the one with that id.
    ///
    /// A body whose streamed text is empty is a stream that has just begun: [`Db::append_text`]
    /// adds to it until it is put again whole.
    pub fn put_item(&self, origin: Origin, id: ItemId, body: &Body) -> Result<()> {
        if self.replace_body(id, body)? {
            self.execute("DELETE FROM pieces WHERE item_id = ?1", [Text(id)])?;
        } else {
            let added = self.add_item(origin, self.item_count(origin.session)?, id, body)?;
            self.index(added.as_slice())?;
        }
        if matches!(body, Body::Card(_)) {
            self.touch_session(origin.session)?;
        }
        Ok(())
    }

    /// Returns `None` if there is an item with that id. Otherwise the result must be given to
    /// [`Db::index`] in this transaction, which is much faster for many items at once.
    pub fn add_item(
        &self,
        origin: Origin,
        position: u32,
        id: ItemId,
        body: &Body,
    ) -> Result<Option<Unindexed>> {
        let first = first_number_in_hour(origin.at);
        let last: Option<i64> = self.value(
            "SELECT max(number) FROM items WHERE number >= ?1 AND number < ?2",
            [first, first + NUMBERS_IN_HOUR],
        )?;
        let number = last.map_or(first, |last| last + 1);
        let added = self.count_changes(
            "INSERT INTO items (number, id, session_id, position, turn_id, at, kind, unsettled, revision, body)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, (SELECT revision FROM clock), ?9)
             ON CONFLICT (id) DO NOTHING",
            params![
                number,
                Text(id),
                Text(origin.session),
                position,
                origin.turn.map(Text),
                origin.at.as_millisecond(),
                kind(body),
                is_unfinished(body),
                Json(body)
            ],
        )?;
        Ok((added > 0).then_some(Unindexed(number)))
    }

    /// Makes new items searchable.
    pub fn index(&self, items: &[Unindexed]) -> Result<()> {
        // The index writes a segment whenever a number is lower than the one before.
        let mut numbers: Vec<_> = items.iter().map(|item| item.0).collect();
        numbers.sort_unstable();
        self.execute(
            "INSERT OR REPLACE INTO message_index (rowid, text)
             SELECT number, text FROM json_each(?1) CROSS JOIN indexable ON number = value",
            [Json(numbers)],
        )
    }

    /// Returns false if there is no such item.
    fn replace_body(&self, id: ItemId, body: &Body) -> Result<bool> {
        let sql = "UPDATE items SET kind = ?2, unsettled = ?3, revision = (SELECT revision FROM clock), body = ?4
                   WHERE id = ?1";
        let params = params![Text(id), kind(body), is_unfinished(body), Json(body)];
        let is_replaced = self.count_changes(sql, params)? > 0;
        // A trigger indexes the other kinds. The padding is that of the view `indexable`.
        if is_replaced && let Body::Agent { text } = body {
            self.execute(
                "INSERT OR REPLACE INTO message_index (rowid, text)
                 VALUES ((SELECT number FROM items WHERE id = ?1), ?2 || '  ')",
                params![Text(id), text],
            )?;
        }
        Ok(is_replaced)
    }

    /// Stores a changed body of an item that was read from `session`.
    pub fn update_item(&self, session: SessionId, item: &Item) -> Result<()> {
        self.put_item(Origin { session, turn: item.turn, at: item.at }, item.id, &item.body)
    }

    /// Appends to the text of a streaming item, or to the output of a tool call. `start` is its
    /// length so far, in bytes.
    pub fn append_text(&self, id: ItemId, start: usize, text: &str) -> Result<()> {
        self.execute(
            "INSERT INTO pieces (item_id, start, text) VALUES (?1, ?2, ?3)",
            params![Text(id), start as i64, text],
        )?;
        self.execute(
            "UPDATE items SET revision = (SELECT revision FROM clock) WHERE id = ?1",
            [Text(id)],
        )
    }

    /// What was appended to a streaming item after its first `start` bytes.
    pub fn streamed_text(&self, id: ItemId, start: usize) -> Result<String> {
        let pieces: Vec<String> = self.rows(
            "SELECT text FROM pieces WHERE item_id = ?1 AND start >= ?2 ORDER BY start",
            params![Text(id), start as i64],
            |row| row.get(0),
        )?;
        Ok(pieces.concat())
    }

    pub fn item_count(&self, session: SessionId) -> Result<u32> {
        self.value(
            "SELECT coalesce(max(position) + 1, 0) FROM items WHERE session_id = ?1",
            [Text(session)],
        )
    }

    pub fn item(&self, id: ItemId) -> Result<(SessionId, Item)> {
        self.find_item(id)?.ok_or_else(|| Error::new(format!("There is no item {id}.")))
    }

    pub fn find_item(&self, id: ItemId) -> Result<Option<(SessionId, Item)>> {
        let found = self.row("SELECT * FROM items WHERE id = ?1", [Text(id)], |row| {
            Ok((row.text("session_id")?, read_item(row)?))
        })?;
        let Some((session, item)) = found else { return Ok(None) };
        Ok(Some((session, self.with_streamed_text(self.with_output(item)?)?)))
    }

    pub fn items(&self, session: SessionId, positions: Range<u32>) -> Result<Vec<Item>> {
        self.changed_items(session, positions, 0)?
            .into_iter()
            .map(|item| self.with_streamed_text(item))
            .collect()
    }

    pub fn item_at(&self, session: SessionId, position: u32) -> Result<Option<Item>> {
        Ok(self.items(session, position..position.saturating_add(1))?.pop())
    }

    /// The items at `positions` that changed after `since`, in order.
    pub fn changed_items(
        &self,
        session: SessionId,
        positions: Range<u32>,
        since: Revision,
    ) -> Result<Vec<Changed>> {
        self.read_items(
            "SELECT * FROM items WHERE session_id = ?1 AND position >= ?2 AND position < ?3
             AND revision > ?4 ORDER BY position",
            params![Text(session), positions.start, positions.end, since],
        )
    }

    /// The cards and invalid tags that changed after `since`, in order.
    pub fn actions(&self, session: SessionId, since: Revision) -> Result<Vec<Item>> {
        self.whole_items(
            "SELECT * FROM items INDEXED BY items_actions WHERE session_id = ?1
             AND kind IN ('card', 'invalid_tag') AND revision > ?2 ORDER BY position",
            params![Text(session), since],
        )
    }

    /// The review cards for an entry in all sessions of a checkout, oldest first.
    pub fn reviews_of(&self, project: ProjectId, name: &str) -> Result<Vec<Item>> {
        self.whole_items(
            "SELECT items.* FROM sessions JOIN items INDEXED BY items_actions ON session_id = sessions.id
             WHERE project_id = ?1 AND kind IN ('card', 'invalid_tag')
             AND body ->> '$.action.type' = 'knowledge.review' AND body ->> '$.action.payload.name' = ?2
             ORDER BY items.id",
            params![Text(project), name],
        )
    }

    /// The session's messages to the agent, newest first.
    pub fn prompts(&self, session: SessionId, limit: u32) -> Result<Vec<Item>> {
        let sql = "SELECT * FROM items WHERE session_id = ?1 AND kind = 'user' ORDER BY position DESC LIMIT ?2";
        self.whole_items(sql, params![Text(session), limit])
    }

    /// The agent's messages in one turn, in order.
    pub fn replies(&self, session: SessionId, turn: Option<TurnId>) -> Result<Vec<Item>> {
        self.items_of_turn(session, turn, "agent")
    }

    /// The tool calls of one turn, in order.
    pub fn calls(&self, session: SessionId, turn: TurnId) -> Result<Vec<Item>> {
        self.items_of_turn(session, Some(turn), "tool")
    }

    fn items_of_turn(
        &self,
        session: SessionId,
        turn: Option<TurnId>,
        kind: &str,
    ) -> Result<Vec<Item>> {
        self.whole_items(
            "SELECT * FROM items WHERE session_id = ?1 AND turn_id IS ?2 AND kind = ?3
             AND position >= coalesce((SELECT position FROM turns WHERE id = ?2), 0) ORDER BY position",
            params![Text(session), turn.map(Text), kind],
        )
    }

    pub fn last_item(&self, session: SessionId, turn: TurnId) -> Result<Item> {
        let sql = "SELECT * FROM items WHERE session_id = ?1 AND turn_id = ?2 ORDER BY position DESC LIMIT 1";
        let last = self.whole_items(sql, params![Text(session), Text(turn)])?.pop();
        last.ok_or_else(|| Error::new(format!("The turn {turn} has no message.")))
    }

    /// The items that stream, run, wait for an answer or are being sent.
    pub fn unfinished_items(&self, session: SessionId) -> Result<Vec<Item>> {
        self.whole_items("SELECT * FROM items WHERE session_id = ?1 AND unsettled", [Text(session)])
    }

    fn whole_items(&self, sql: &str, params: impl Params) -> Result<Vec<Item>> {
        self.read_items(sql, params)?
            .into_iter()
            .map(|item| self.with_streamed_text(item))
            .collect()
    }

    fn read_items(&self, sql: &str, params: impl Params) -> Result<Vec<Changed>> {
        self.rows(sql, params, read_item)?.into_iter().map(|item| self.with_output(item)).collect()
    }

    /// Adds what a tool call has printed since it was last stored whole.
    fn with_output(&self, mut changed: Changed) -> Result<Changed> {
        if let Body::Tool(call) = &mut changed.item.body {
            call.growing_output().push_str(&self.streamed_text(changed.item.id, 0)?);
        }
        Ok(changed)
    }

    fn with_streamed_text(&self, Changed { mut item, streaming }: Changed) -> Result<Item> {
        if streaming && let Some(text) = item.body.streamed_text() {
            *text = self.streamed_text(item.id, 0)?;
        }
        Ok(item)
    }
}

fn read_item(row: &Row) -> rusqlite::Result<Changed> {
    let mut item = Item {
        id: row.text("id")?,
        position: row.get("position")?,
        turn: row.get::<_, Option<Text<_>>>("turn_id")?.map(|Text(turn)| turn),
        at: row.time("at")?,
        body: row.json("body")?,
    };
    let streaming = item.body.streamed_text().is_some_and(|text| text.is_empty());
    Ok(Changed { item, streaming })
}

fn kind(body: &Body) -> &'static str {
    match body {
        Body::User(_) => "user",
        Body::Agent { .. } => "agent",
        Body::Thought { .. } => "thought",
        Body::OpenTag { .. } => "open_tag",
        Body::Image(_) => "image",
        Body::Tool(_) => "tool",
        Body::Question(_) => "question",
        Body::Card(_) => "card",
        Body::InvalidTag(_) => "invalid_tag",
        Body::Notice(_) => "notice",
    }
}

fn is_unfinished(body: &Body) -> bool {
    match body {
        Body::User(prompt) => matches!(prompt.delivery, Delivery::Waiting | Delivery::Sending),
        Body::Agent { text } | Body::Thought { text } => text.is_empty(),
        Body::OpenTag { .. } => true,
        Body::Tool(call) => {
            call.status == ToolStatus::Running
                || call.permission.as_ref().is_some_and(|it| it.answer == PermissionAnswer::Waiting)
        }
        Body::Question(question) => question.answer.is_none(),
        Body::Image(_) | Body::Card(_) | Body::InvalidTag(_) | Body::Notice(_) => false,
    }
}
