//! Replaces secrets with `[REDACTED:<kind>]` before text is stored.

use std::{borrow::Cow, sync::OnceLock};

use regex::{Captures, Regex};

/// A kind of secret. The groups `lead` and `trail` of its pattern are context that stays.
struct Detector {
    kind: &'static str,
    /// Text without any of these cannot match. Most text has none, so most patterns are never compiled.
    clues: &'static [&'static str],
    pattern: &'static str,
    is_secret: fn(&Captures) -> bool,
    regex: OnceLock<Regex>,
}

const fn detector(
    kind: &'static str,
    clues: &'static [&'static str],
    pattern: &'static str,
) -> Detector {
    checked_detector(kind, clues, pattern, |_| true)
}

const fn checked_detector(
    kind: &'static str,
    clues: &'static [&'static str],
    pattern: &'static str,
    is_secret: fn(&Captures) -> bool,
) -> Detector {
    Detector { kind, clues, pattern, is_secret, regex: OnceLock::new() }
}

/// Stands for `{START}` in a pattern: the start of a word, also behind what only looks like part of
/// one, which is an escaped line break, a percent-encoded sign or a terminal's colour code.
const START: &str = r"(?:\b|_|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]*m)";

/// Each detector makes a pass of its own, the specific ones before the general ones. In a single
/// alternation, a pattern that looks far ahead and fails would do so again after every match of
/// another, which takes quadratic time.
static DETECTORS: [Detector; 14] = [
    detector(
        "private_key",
        &["-----END"],
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?su:.*?)-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----",
    ),
    // A key whose end was cut off.
    detector(
        "private_key",
        &["-----BEGIN"],
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\[nr])+[A-Za-z0-9+/=]{16,})+",
    ),
    detector("aws_key", &["AKIA", "ASIA"], r"(?<lead>{START})A[KS]IA[A-Z0-9]{16}\b"),
    detector(
        "aws_key",
        &["ccess", "CCESS"],
        r#"(?i)(?<lead>secret_?access_?key[\\"']*\s*[=:]\s*[\\"']*)[a-z0-9/+]{40,}"#,
    ),
    detector(
        "github_token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}",
    ),
    detector("anthropic_key", &["sk-ant-"], r"(?<lead>{START})sk-ant-[\w-]{16,}"),
    checked_detector("openai_key", &["sk-"], r"(?<lead>{START})sk-[\w-]{20,}", is_not_a_slug),
    detector("slack_token", &["xox", "xapp-"], r"(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}"),
    detector("jwt", &["eyJ"], r"eyJ[\w-]{5,}\.[\w-]{2,}\.[\w-]*"),
    detector("bearer_token", &["jfyi_session_"], r"jfyi_session_[0-9a-f]{64}"),
    detector(
        "bearer_token",
        &["earer", "EARER"],
        r#"(?i)(?<lead>authorization[\\"']*\s*[=:]\s*[\\"']*(?:bearer +)+)[\w.~+/-]*[\w~+/-]=*"#,
    ),
    checked_detector(
        "bearer_token",
        &["earer", "EARER"],
        r"(?i)(?<lead>{START}bearer +)(?<value>[\w.~+/-]{7,}[\w~+/-]=*)",
        is_not_a_word,
    ),
    checked_detector(
        "password",
        &["@"],
        r"(?<lead>://[\w.%+-]*:)(?<value>[\w.%+~!$&*=-]+)(?<trail>@)",
        is_not_a_variable,
    ),
    checked_detector(
        "email",
        &["@"],
        r"(?<name>[\w.%+-]+)@(?<domain>(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})(?<path>:[\w~.-]*/)?",
        is_a_mailbox,
    ),
];

/// The kinds of credentials that `text` seems to hold, such as `github_token`.
pub fn secret_kinds(text: &str) -> Vec<&'static str> {
    let is_in_text = |detector: &&Detector| {
        detector.clues.iter().any(|clue| text.contains(clue)) && detector.apply(text) != text
    };
    let mut kinds: Vec<_> =
        credentials().filter(is_in_text).map(|detector| detector.kind).collect();
    kinds.dedup();
    kinds
}

/// The text with each secret replaced by `[REDACTED:<kind>]`.
pub fn redact(text: &str) -> String {
    redact_with(DETECTORS.iter(), text)
}

/// As [`redact`], but e-mail addresses stay. It is for what the user wrote.
pub fn redact_credentials(text: &str) -> String {
    redact_with(credentials(), text)
}

fn credentials() -> impl Iterator<Item = &'static Detector> {
    DETECTORS.iter().filter(|detector| detector.kind != "email")
}

fn redact_with(detectors: impl Iterator<Item = &'static Detector>, text: &str) -> String {
    let mut text = Cow::Borrowed(text);
    for detector in detectors {
        if detector.clues.iter().any(|clue| text.contains(clue))
            && let Cow::Owned(redacted) = detector.apply(&text)
        {
            text = Cow::Owned(redacted);
        }
    }
    text.into_owned()
}

impl Detector {
    fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let regex = self.regex.get_or_init(|| {
            Regex::new(&format!("(?-u){}", self.pattern.replace("{START}", START)))
                .expect("the patterns are fixed and tested")
        });
        regex.replace_all(text, |found: &Captures| {
            let group = |name| found.name(name).map_or("", |group| group.as_str());
            if (self.is_secret)(found) {
                format!("{}[REDACTED:{}]{}", group("lead"), self.kind, group("trail"))
            } else {
                found[0].to_owned()
            }
        })
    }
}

/// Spares names such as `sk-learn-pipeline-examples`.
fn is_not_a_slug(found: &Captures) -> bool {
    let key = &found[0][found["lead"].len()..];
    key.split(['-', '_']).any(|part| part.len() >= 16)
        || key.contains(|c: char| c.is_ascii_uppercase())
}

/// Spares `postgres://app:$DB_PASSWORD@host`.
fn is_not_a_variable(found: &Captures) -> bool {
    let name = found["value"].strip_prefix('$');
    !name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

/// Spares prose such as "bearer authentication".
fn is_not_a_word(found: &Captures) -> bool {
    let value = &found["value"];
    value.contains(|c: char| c.is_ascii_digit() || c == '=')
        || value.split(['-', '/', '.']).any(|part| part.len() >= 20)
}

/// Spares SSH addresses (`git@host.com`, `deploy@host.com:srv/app`) and images (`icon@2x.png`).
fn is_a_mailbox(found: &Captures) -> bool {
    let is_image = ["2x.", "3x."].iter().any(|scale| found["domain"].starts_with(scale));
    &found["name"] != "git" && found.name("path").is_none() && !is_image
}
