//! The forms that a session's agent has asked the user to fill in.

use std::collections::HashMap;

use acp::QuestionReply;
use model::{Answer, Body, ItemId, Question};

use super::{permissions::Policy, recorder::Recorder};

/// Dropping it answers `cancel` to each question that still waits.
#[derive(Default)]
pub(super) struct Questions(HashMap<ItemId, (Question, QuestionReply)>);

impl Questions {
    pub(super) fn any_waiting(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn receive(
        &mut self,
        recorder: &mut Recorder,
        question: Question,
        reply: QuestionReply,
        policy: Policy,
    ) {
        let item = ItemId::generate();
        recorder.add(item, Body::Question(question.clone()));
        self.0.insert(item, (question, reply));
        match policy {
            Policy::Ask => {}
            Policy::Allow | Policy::Reject => self.answer(recorder, item, Answer::Declined),
            Policy::Cancel => self.answer(recorder, item, Answer::Cancelled),
        }
    }

    /// Does nothing if the question no longer waits.
    pub(super) fn answer(&mut self, recorder: &mut Recorder, item: ItemId, answer: Answer) {
        if let Some((question, reply)) = self.0.remove(&item) {
            reply.give(&answer);
            recorder.put(item, Body::Question(Question { answer: Some(answer), ..question }));
        }
    }

    pub(super) fn cancel(
        &mut self,
        recorder: &mut Recorder,
        which: impl Fn(&QuestionReply) -> bool,
    ) {
        let items: Vec<_> =
            self.0.iter().filter(|(_, (_, reply))| which(reply)).map(|(item, _)| *item).collect();
        for item in items {
            self.answer(recorder, item, Answer::Cancelled);
        }
    }
}
