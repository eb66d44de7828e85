//! Bytes to text and back. A file is UTF-8, unless its BOM says that it is UTF-16.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use model::Problem;

use crate::{line_ends, problem::problem};

/// The text without its BOM, and with U+FFFD in place of what does not decode.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// As [`decode`], but fails for a file that would be damaged if its text were written back.
pub(crate) fn decode_strictly(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let (before, cause) = if let Some((before, _)) = text.split_once('\0') {
        (before, "the byte 0x00 is not text, or this is UTF-16 without a BOM".into())
    } else if !is_malformed {
        return Ok(text);
    } else if let Some(chunk) = bytes.utf8_chunks().next().filter(|_| encoding == UTF_8)
        && let [byte, ..] = chunk.invalid()
    {
        (chunk.valid(), format!("the byte 0x{byte:02X} is not UTF-8 text"))
    } else {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        (before, "half of a UTF-16 character is missing".into())
    };
    let line = line_ends::normalize(before).split('\n').count();
    Err(problem(
        line,
        format!("{cause}. Correct that in another editor, and save the file as UTF-8."),
    ))
}

/// Encodes `text` as `original` is encoded, with the same BOM.
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom_length) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..bom_length].to_vec();
    if encoding == UTF_8 {
        bytes.extend(text.as_bytes());
    } else {
        // `encoding_rs` reads UTF-16, but does not write it.
        let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        bytes.extend(text.encode_utf16().flat_map(to_bytes));
    }
    bytes
}
