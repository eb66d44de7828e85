//! No text around a secret lets it through, and text changes only by gaining a mark.

#![no_main]

#[path = "../../crates/jfyi/src/base/redaction.rs"]
#[allow(dead_code)]
mod redaction;

use redaction::{redact, secret_kinds};

/// Stands for the `#` in each shape.
const CORE: &str = "Q7ZK4M2XW9TB5RJ3";
const SHAPES: [&str; 9] = [
    "AKIA#",
    "ghp_#abcdefgh",
    "sk-ant-api03-#",
    "sk-proj-#abcd",
    "xoxb-#",
    "eyJhbGciOi.#.abc",
    "Bearer #",
    "postgres://app:#@db",
    "-----BEGIN PRIVATE KEY-----\n#\n-----END PRIVATE KEY-----",
];
/// What sets a secret apart in prose, settings, JSON, addresses and coloured logs.
const GAPS: [&str; 10] =
    [" ", "\n", "\"", "=", "，", r"\n", "%20", "%3D", "\x1b[1;31m", r"\u001b[0m"];

libfuzzer_sys::fuzz_target!(|input: (u8, u8, u8, &str)| {
    let (shape, gap, place, text) = input;
    let redacted = redact(text);
    let is_marked = redacted.contains("[REDACTED:");
    assert!(is_marked || (redacted == text && secret_kinds(text).is_empty()), "{text:?}");
    if text.contains(CORE) {
        return;
    }

    let secret = SHAPES[usize::from(shape) % SHAPES.len()].replace('#', CORE);
    let gap = GAPS[usize::from(gap) % GAPS.len()];
    let (before, after) = text.split_at(text.floor_char_boundary(place.into()));
    let planted = format!("{before}{gap}{secret}{gap}{after}");
    assert!(!redact(&planted).contains(CORE), "{planted:?}");
    assert!(!secret_kinds(&planted).is_empty(), "{planted:?}");
});
