//! The part of one session that a client holds, and the patches that keep it current.

use std::{collections::HashMap, ops::Range};

use markdown::Document;
use model::{Body, Direction, Event, ItemId, Result, SessionId};
use store::{Changed, Db, Revision};

use super::{details::Details, present};

const PAGE: u32 = 60;
const MAX_ITEMS: u32 = 4 * PAGE;

pub(super) struct Transcript {
    pub session: SessionId,
    /// The positions that a client holds.
    range: Range<u32>,
    total: u32,
    pending_move: Option<Move>,
    seen: Revision,
    details: Details,
    /// The Markdown of the items in `range`.
    documents: HashMap<ItemId, Rendered>,
}

struct Rendered {
    position: u32,
    /// A message that its agent takes back becomes a thought, and must then be sent anew.
    is_thought: bool,
    document: Document,
}

#[derive(Clone, Copy)]
enum Move {
    Open { around: Option<u32> },
    Page(Direction),
}

impl Transcript {
    pub(super) fn new(session: SessionId, around: Option<u32>) -> Self {
        Self {
            session,
            range: 0..0,
            total: 0,
            pending_move: Some(Move::Open { around }),
            seen: 0,
            details: Details::default(),
            documents: HashMap::new(),
        }
    }

    pub(super) fn page(&mut self, direction: Direction) {
        if !matches!(self.pending_move, Some(Move::Open { .. })) {
            self.pending_move = Some(Move::Page(direction));
        }
    }

    pub(super) fn highlight(&mut self, item: ItemId, block: u32) -> Option<Event> {
        let splice = self.documents.get_mut(&item)?.document.highlight(block as usize)?;
        Some(Event::Blocks { session: self.session, item, splice })
    }

    /// Whether it will change even without a commit.
    pub(super) fn is_provisional(&self) -> bool {
        self.details.is_provisional()
    }

    pub(super) fn refresh(&mut self, db: &Db, batch: &mut Vec<Event>) -> Result<()> {
        let (session, revision) = (self.session, db.revision()?);
        if revision == self.seen && self.pending_move.is_none() && !self.is_provisional() {
            return Ok(());
        }
        let total = db.item_count(session)?;
        let range = self.next_range(total);
        if self.pending_move.is_some() || range != self.range || total != self.total {
            batch.push(Event::Range { session, from: range.start, to: range.end, total });
            self.documents.retain(|_, it| range.contains(&it.position));
        }
        if let Some(details) = self.details.refresh(db, session, self.seen)? {
            batch.push(Event::Details { session, details });
        }
        let within = |position: u32| position.clamp(range.start, range.end);
        let kept = within(self.range.start)..within(self.range.end);
        for (positions, since) in
            [(range.start..kept.start, 0), (kept.clone(), self.seen), (kept.end..range.end, 0)]
        {
            for changed in db.changed_items(session, positions.clone(), since)? {
                self.patch(db, changed, batch)?;
            }
            for turn in db.turns(session, positions, since)? {
                batch.push(Event::Turn { session, turn: present::turn(db, &turn)? });
            }
        }
        (self.range, self.total, self.seen, self.pending_move) = (range, total, revision, None);
        Ok(())
    }

    fn next_range(&self, total: u32) -> Range<u32> {
        let Range { start, end } = self.range;
        let growing_to = |end: u32| start.max(end.saturating_sub(MAX_ITEMS))..end;
        match self.pending_move {
            Some(Move::Open { around }) => {
                let end = around.map_or(total, |position| {
                    position.saturating_add(PAGE / 2).max(PAGE).min(total)
                });
                end.saturating_sub(PAGE)..end
            }
            Some(Move::Page(Direction::Earlier)) => {
                let start = start.saturating_sub(PAGE);
                start..(if end == self.total { total } else { end }).min(start + MAX_ITEMS)
            }
            Some(Move::Page(Direction::Fill)) => {
                let end = if end == self.total { total } else { end };
                start.saturating_sub(PAGE).max(end.saturating_sub(MAX_ITEMS))..end
            }
            Some(Move::Page(Direction::Later)) => growing_to((end + PAGE).min(total)),
            None if end == self.total => growing_to(total),
            None => start..end,
        }
    }

    fn patch(
        &mut self,
        db: &Db,
        Changed { item, streaming }: Changed,
        batch: &mut Vec<Event>,
    ) -> Result<()> {
        let session = self.session;
        let (Body::Agent { text } | Body::Thought { text }) = &item.body else {
            batch.push(Event::Item { session, item: present::item(item, Vec::new()) });
            return Ok(());
        };
        let is_thought = matches!(item.body, Body::Thought { .. });
        let known = self.documents.get_mut(&item.id).filter(|it| it.is_thought == is_thought);
        if let Some(Rendered { document, .. }) = known {
            let shown = document.text().len();
            let mut splices = Vec::new();
            if streaming {
                splices.extend(document.push(&db.streamed_text(item.id, shown)?));
            } else {
                splices.extend(document.push(text.get(shown..).unwrap_or_default()));
                splices.extend(document.finish());
            }
            batch.extend(splices.into_iter().map(|splice| Event::Blocks {
                session,
                item: item.id,
                splice,
            }));
            return Ok(());
        }
        let document = if streaming {
            let mut document = Document::streaming();
            document.push(&db.streamed_text(item.id, 0)?);
            document
        } else {
            Document::finished(text.clone())
        };
        let blocks = document.blocks();
        self.documents.insert(item.id, Rendered { position: item.position, is_thought, document });
        batch.push(Event::Item { session, item: present::item(item, blocks) });
        Ok(())
    }
}
