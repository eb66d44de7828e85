//! One message of the user's, and the turns that Frond adds to it. Each loop is bounded, so that an
//! agent cannot go round for ever.

use std::{collections::HashMap, mem};

use guards::Guard;
use model::{GuardNote, Notice, NoticeLevel, Remedy, RuleGuard};

use crate::{changes::TurnBreach, quote::one_line, session::ending::Ending};

/// The stop by one guard at which the agent is paused. It leaves room for calls made side by side,
/// which are all stopped before the agent can hear why.
const MAX_STOPS: usize = 6;
/// The same for tries of one call, by an agent that has heard why.
const MAX_TRIES: usize = 3;
const MAX_TIMES_TOLD: u32 = 4;
const MAX_TIMES_SENT_BACK: u32 = 2;
const RULE_LENGTH: usize = 120;

#[derive(Default)]
pub(super) struct Round {
    /// What each guard has stopped, and whether the agent heard why.
    stops: HashMap<Guard, Vec<(String, bool)>>,
    stuck_at: Option<RuleGuard>,
    /// The stops whose reason the agent has not heard.
    untold: Vec<GuardNote>,
    times_told: u32,
    /// The breaches that go back to the agent by themselves.
    unsent: Vec<TurnBreach>,
    times_sent_back: u32,
}

impl Round {
    pub(super) fn on_stop(&mut self, note: &GuardNote, has_heard_why: bool) {
        let stops = self.stops.entry(note.by.guard.clone()).or_default();
        stops.push((note.subject.clone(), has_heard_why || self.times_told > 0));
        let tries = stops.iter().filter(|(subject, heard)| *heard && *subject == note.subject);
        let insists = stops.len() >= MAX_STOPS || tries.count() >= MAX_TRIES;
        let is_untold = !has_heard_why && !self.untold.contains(note);
        if insists || (is_untold && self.times_told >= MAX_TIMES_TOLD) {
            self.stuck_at.get_or_insert_with(|| note.by.clone());
        } else if is_untold {
            self.untold.push(note.clone());
        }
    }

    pub(super) fn on_override(&mut self, note: &GuardNote) {
        self.stops.remove(&note.by.guard);
        self.untold.retain(|it| (&it.by, &it.subject) != (&note.by, &note.subject));
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.stuck_at.is_some()
    }

    /// How a turn that ended so has ended for the user.
    pub(super) fn ending(&self, agent: &str, ending: Ending, is_stopping: bool) -> Ending {
        match &self.stuck_at {
            _ if ending.failed => ending,
            Some(by) => {
                let text = format!(
                    "{agent} kept running into the rule “{}”, so Frond paused it. Allow the call once, change the rule, or say what to do instead.",
                    one_line(&by.text, RULE_LENGTH)
                );
                let notice = Notice::new(NoticeLevel::Info, text);
                Ending {
                    notice: Some(Notice { remedy: Some(Remedy::Retry), ..notice }),
                    failed: true,
                }
            }
            // Codex cancels its turn at a rejection. That is no news, as it is about to go on.
            None if !self.untold.is_empty() && !is_stopping => Ending { notice: None, ..ending },
            None => ending,
        }
    }

    /// Returns false if breaches have gone back too often.
    pub(super) fn send_back(&mut self, breaches: Vec<TurnBreach>) -> bool {
        let may = !breaches.is_empty() && self.times_sent_back < MAX_TIMES_SENT_BACK;
        if may {
            (self.unsent, self.times_sent_back) = (breaches, self.times_sent_back + 1);
        }
        may
    }

    /// What the agent has yet to hear.
    pub(super) fn take_news(&mut self) -> (Vec<GuardNote>, Vec<TurnBreach>) {
        self.times_told += u32::from(!self.untold.is_empty());
        (mem::take(&mut self.untold), mem::take(&mut self.unsent))
    }
}
