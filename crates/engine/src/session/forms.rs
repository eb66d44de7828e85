//! Checks the user's answer against the limits of an agent's form.

use jiff::{Timestamp, civil::Date};
use model::{Answer, Bounds, Choice, Error, Field, Input, Question, Result};
use onig::{MatchParam, Regex, SearchOptions};
use serde_json::Value;

/// Names the first field that the answer does not fit.
pub(super) fn check(question: &Question, answer: &Answer) -> Result<()> {
    let Answer::Accepted { values } = answer else { return Ok(()) };
    if let Some(name) =
        values.keys().find(|name| question.fields.iter().all(|field| field.name != **name))
    {
        return Err(Error::new(format!("The form has no field {name}.")));
    }
    question.fields.iter().try_for_each(|Field { name, title, required, input, .. }| {
        let objection = match values.get(name) {
            None => required.then(|| "needs an answer".into()),
            Some(value) if !fits(input, value) => Some(format!("cannot be {value}")),
            Some(value) => broken_limit(input, value),
        };
        objection.map_or(Ok(()), |objection| Err(Error::new(format!("{title} {objection}."))))
    })
}

fn fits(input: &Input, value: &Value) -> bool {
    let is_among =
        |choices: &[Choice], value: &Value| choices.iter().any(|choice| *value == choice.id);
    match input {
        Input::Text { .. } => value.is_string(),
        Input::Switch => value.is_boolean(),
        Input::Number { whole, minimum, maximum } => value.as_f64().is_some_and(|number| {
            (!whole || number.fract() == 0.0)
                && minimum.is_none_or(|it| number >= it)
                && maximum.is_none_or(|it| number <= it)
        }),
        Input::One { choices } => is_among(choices, value),
        Input::Several { choices, .. } => {
            value.as_array().is_some_and(|values| values.iter().all(|it| is_among(choices, it)))
        }
    }
}

/// Says which limit the value breaks, in words that follow the field's title.
fn broken_limit(input: &Input, value: &Value) -> Option<String> {
    match (input, value) {
        (Input::Text { length, pattern, format }, Value::String(text)) => {
            outside(*length, text.chars().count(), "character")
                .or_else(|| wrong_format(format.as_deref()?, text))
                .or_else(|| mismatch(pattern.as_deref()?, text))
        }
        (Input::Several { count, .. }, Value::Array(chosen)) => {
            outside(*count, chosen.len(), "choice")
        }
        _ => None,
    }
}

fn outside(Bounds { minimum, maximum }: Bounds, count: usize, unit: &str) -> Option<String> {
    let (words, bound) = match (minimum, maximum) {
        (Some(minimum), _) if count < minimum as usize => ("needs at least", minimum),
        (_, Some(maximum)) if count > maximum as usize => ("takes at most", maximum),
        _ => return None,
    };
    Some(format!("{words} {bound} {unit}{}, and has {count}", if bound == 1 { "" } else { "s" }))
}

fn wrong_format(format: &str, text: &str) -> Option<String> {
    let has_parts = |separator| {
        !text.contains(char::is_whitespace)
            && text.split_once(separator).is_some_and(|(a, b)| !a.is_empty() && !b.is_empty())
    };
    let (fits, expected) = match format {
        "email" => (has_parts('@'), "an e-mail address"),
        "uri" => (has_parts(':'), "an address such as https://example.com"),
        "date" => (
            text.parse::<Date>().is_ok_and(|it| it.to_string() == text),
            "a date such as 2026-01-31",
        ),
        "date-time" => (text.parse::<Timestamp>().is_ok(), "a time such as 2026-01-31T09:30:00Z"),
        _ => return None,
    };
    (!fits).then(|| format!("must be {expected}"))
}

/// A pattern that cannot be read, or takes too many steps, must not make the form impossible to answer.
fn mismatch(pattern: &str, text: &str) -> Option<String> {
    let found = Regex::new(pattern).and_then(|regex| {
        let options = SearchOptions::SEARCH_OPTION_NONE;
        regex.search_with_param(text, 0, text.len(), options, None, MatchParam::default())
    });
    let found =
        found.inspect_err(|error| tracing::warn!(%error, "skipped a form's pattern")).ok()?;
    found.is_none().then(|| format!("must match the pattern {pattern}"))
}
