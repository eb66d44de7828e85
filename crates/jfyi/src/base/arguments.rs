//! Checks on what callers send, shared by tools and routes. Every error names the argument.

use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::error::{Error, Result};
use super::redaction::{redact, redact_credentials, secret_kinds};

/// The most bytes in the body of an HTTP request.
pub(crate) const BODY_LIMIT: usize = 4 << 20;
const LINE_LIMIT: usize = 200;
const TEXT_LIMIT: usize = 10_000;
const ROW_LIMIT: u32 = 1000;

/// Reads a JSON object into `T`. A `null` member counts as absent.
pub(crate) fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    let Value::Object(mut members) = arguments else {
        return Err(Error::Invalid("The arguments must be a JSON object.".into()));
    };
    members.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(members)).map_err(|error| {
        // serde quotes the offending value, which can be of any size.
        let problem = shorten(&error.inner().to_string(), 400);
        match error.path().iter().next() {
            Some(_) => Error::invalid(&shorten(&error.path().to_string(), LINE_LIMIT), problem),
            None => Error::Invalid(problem),
        }
    })
}

/// Prose, ready to store: trimmed, not empty, and redacted.
pub(crate) fn text(argument: &str, value: &str) -> Result<String> {
    Ok(redact(bounded(argument, value, TEXT_LIMIT)?))
}

/// As [`text`], for what the user wrote. Their e-mail addresses stay.
pub(crate) fn user_text(argument: &str, value: &str) -> Result<String> {
    Ok(redact_credentials(bounded(argument, value, TEXT_LIMIT)?))
}

/// As [`user_text`], but cut where that would refuse it. Redacts first, since half a secret would no
/// longer be recognised.
pub(crate) fn cut_user_text(argument: &str, value: &str) -> Result<String> {
    let cut = shorten(&redact_credentials(value.trim()), TEXT_LIMIT - 1);
    Ok(bounded(argument, &cut, TEXT_LIMIT)?.to_owned())
}

/// A rule is stored word for word or not at all.
pub(crate) fn rule_text(argument: &str, value: &str) -> Result<String> {
    let value = bounded(argument, value, TEXT_LIMIT)?;
    match secret_kinds(value).join(", ").replace('_', " ") {
        kinds if kinds.is_empty() => Ok(value.to_owned()),
        kinds => Err(Error::invalid(
            argument,
            format_args!(
                "seems to hold a credential ({kinds}), and rules are sent to every agent. \
                 Name a variable in its place, such as $API_TOKEN."
            ),
        )),
    }
}

/// A name, ready to store: as [`text`], but short and on one line.
pub(crate) fn line(argument: &str, value: &str) -> Result<String> {
    redacted_line(argument, value, redact)
}

/// As [`line`], for what the user wrote. Their e-mail addresses stay.
pub(crate) fn user_line(argument: &str, value: &str) -> Result<String> {
    redacted_line(argument, value, redact_credentials)
}

/// A redacted name ends in a digest of the original, so that two different names stay different.
fn redacted_line(argument: &str, value: &str, redact: fn(&str) -> String) -> Result<String> {
    let value = bounded(argument, value, LINE_LIMIT)?;
    if value.contains(char::is_control) {
        return Err(Error::invalid(argument, "must be one line, without control characters"));
    }
    let redacted = redact(value);
    if redacted == value {
        return Ok(redacted);
    }
    let digest = format!("#{}", hex::encode(&Sha256::digest(value)[..8]));
    Ok(shorten(&redacted, LINE_LIMIT - digest.len() - 1) + &digest)
}

/// Forms and models send an empty string for an optional argument that they mean to leave out.
pub(crate) fn non_blank(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.trim().is_empty())
}

/// A [`line`] that may be left out.
pub(crate) fn optional_line(argument: &str, value: &Option<String>) -> Result<Option<String>> {
    non_blank(value).map(|value| line(argument, value)).transpose()
}

pub(crate) fn count(argument: &str, value: u32, max: u32) -> Result<u32> {
    if (1..=max).contains(&value) {
        Ok(value)
    } else {
        Err(Error::invalid(argument, format_args!("must be between 1 and {max}")))
    }
}

/// Checks a `limit` argument, which says how many rows to return.
pub(crate) fn limit(value: u32) -> Result<u32> {
    count("limit", value, ROW_LIMIT)
}

pub(crate) fn fraction(argument: &str, value: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(Error::invalid(argument, "must be between 0 and 1"))
    }
}

pub(crate) fn bounded<'a>(argument: &str, value: &'a str, limit: usize) -> Result<&'a str> {
    match value.trim() {
        "" => Err(Error::invalid(argument, "must not be empty")),
        value if value.chars().nth(limit).is_some() => {
            Err(Error::invalid(argument, format_args!("must be at most {limit} characters long")))
        }
        value => Ok(value),
    }
}

/// The first `limit` characters, with an ellipsis if there were more.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
