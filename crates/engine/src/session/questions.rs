//! The forms that a session's agent has asked the user to fill in.

use std::collections::HashMap;

use acp::QuestionReply;
use model::{Answer, Body, Choice, Error, Field, Input, ItemId, Question, Result};
use serde_json::Value;

use super::{permissions::Policy, recorder::Recorder};

/// Dropping it answers `cancel` to each.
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

/// Names the first field that the answer does not fit.
pub(super) fn check(question: &Question, answer: &Answer) -> Result<()> {
    let Answer::Accepted { values } = answer else { return Ok(()) };
    if let Some(name) =
        values.keys().find(|name| question.fields.iter().all(|field| field.name != **name))
    {
        return Err(Error::new(format!("The form has no field {name}.")));
    }
    question.fields.iter().try_for_each(|Field { name, title, required, input, .. }| {
        match values.get(name) {
            None if *required => Err(Error::new(format!("{title} needs an answer."))),
            Some(value) if !fits(input, value) => {
                Err(Error::new(format!("{title} cannot be {value}.")))
            }
            _ => Ok(()),
        }
    })
}

fn fits(input: &Input, value: &Value) -> bool {
    let is_among =
        |choices: &[Choice], value: &Value| choices.iter().any(|choice| *value == choice.id);
    match input {
        Input::Text => value.is_string(),
        Input::Switch => value.is_boolean(),
        Input::Number { whole, minimum, maximum } => value.as_f64().is_some_and(|number| {
            (!whole || number.fract() == 0.0)
                && minimum.is_none_or(|it| number >= it)
                && maximum.is_none_or(|it| number <= it)
        }),
        Input::One { choices } => is_among(choices, value),
        Input::Several { choices } => {
            value.as_array().is_some_and(|values| values.iter().all(|it| is_among(choices, it)))
        }
    }
}
