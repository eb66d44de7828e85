//! Finds the sentences that the user wrote in a message, as opposed to pasted or quoted.

/// Anything longer is output or data rather than an instruction.
pub(super) const MAX_BYTES: usize = 400;

/// Leaves out code blocks, block quotes, headings and list markers.
pub(crate) fn sentences(message: &str) -> impl Iterator<Item = &str> {
    let mut in_fence = false;
    let prose = message.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(move |line| {
        let is_fence = ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        in_fence ^= is_fence;
        !(in_fence || is_fence || line.trim_start().starts_with(['>', '#']))
    });
    prose.flat_map(split).map(without_marker).filter(|it| it.len() <= MAX_BYTES && !it.is_empty())
}

/// A sentence ends where a space follows its mark, outside code and quotes.
fn split(line: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut after_mark) = (false, false);
    line.split_inclusive(move |letter: char| {
        let ends = after_mark && letter.is_whitespace();
        is_quoted ^= matches!(letter, '`' | '"' | '“' | '”');
        after_mark = !is_quoted && matches!(letter, '.' | '!' | '?');
        ends
    })
}

fn without_marker(sentence: &str) -> &str {
    let sentence = sentence.trim();
    ["- ", "* ", "• "].iter().find_map(|marker| sentence.strip_prefix(marker)).unwrap_or(sentence)
}
