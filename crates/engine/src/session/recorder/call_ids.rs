//! Which transcript item an agent means by a tool call's id. Agents use the same id again for new
//! calls.

use std::collections::HashMap;

use acp::{Source, ToolUpdate};
use model::{ItemId, TurnId};

/// The latest call with each of the agent's ids.
#[derive(Default)]
pub(super) struct CallIds(HashMap<String, Known>);

struct Known {
    item: ItemId,
    turn: Option<TurnId>,
    has_started: bool,
    has_ended: bool,
}

impl CallIds {
    pub(super) fn item(&self, call_id: &str) -> Option<ItemId> {
        self.0.get(call_id).map(|known| known.item)
    }

    pub(super) fn insert(&mut self, call_id: &str, item: ItemId, turn: Option<TurnId>) {
        self.0.insert(call_id.into(), Known { item, turn, has_started: false, has_ended: false });
    }

    /// Lets a second id stand for a call.
    pub(super) fn alias(&mut self, alias: &str, call_id: &str) {
        if let Some(&Known { item, turn, .. }) = self.0.get(call_id) {
            self.insert(alias, item, turn);
        }
    }

    /// The ids of the turn's calls that have not ended, oldest first.
    pub(super) fn open(&self, turn: Option<TurnId>) -> Vec<String> {
        let mut open: Vec<_> =
            self.0.iter().filter(|(_, known)| known.turn == turn && !known.has_ended).collect();
        open.sort_by_key(|(_, known)| known.item);
        open.into_iter().map(|(call_id, _)| call_id.clone()).collect()
    }

    /// Whether the update belongs to the latest call with its id, and not to a new one.
    pub(super) fn continues_call(&self, update: &ToolUpdate, turn: Option<TurnId>) -> bool {
        self.0.get(update.call_id()).is_some_and(|known| match update.source() {
            // A request may come before its call's start, or ask to try a failed call again.
            Source::Start if known.turn == turn => {
                !(known.has_started && known.has_ended) || update.has_outcome()
            }
            _ if known.turn == turn => true,
            Source::Start | Source::Request => false,
            // A command may outlast its turn. But some agents report a call by its end alone.
            Source::Change => !(known.has_ended && update.has_title()),
        })
    }

    pub(super) fn note(&mut self, update: &ToolUpdate) {
        if let Some(known) = self.0.get_mut(update.call_id()) {
            let source = update.source();
            known.has_started |= source == Source::Start;
            known.has_ended = update.has_outcome() || (known.has_ended && source == Source::Change);
        }
    }
}
