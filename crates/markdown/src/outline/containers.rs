//! The quotes and list items that a line is in. Lines come here with their tabs expanded.

const CODE_INDENT: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Container {
    Quote,
    Item { indent: usize, is_numbered: bool },
}

/// How many of the open containers the line stays in, and what is left of it.
pub(super) fn follow<'a>(containers: &[Container], mut line: &'a str) -> (usize, &'a str) {
    for (depth, container) in containers.iter().enumerate() {
        let inner = match *container {
            Container::Quote => quoted(line),
            Container::Item { .. } if line.is_empty() => Some(line),
            Container::Item { indent, .. } => (indent_of(line) >= indent).then(|| &line[indent..]),
        };
        let Some(inner) = inner else { return (depth, line) };
        line = inner;
    }
    (containers.len(), line)
}

pub(super) fn open(line: &str, interrupts_paragraph: bool) -> Option<(Container, &str)> {
    if let Some(inner) = quoted(line) {
        return Some((Container::Quote, inner));
    }
    let text = unindented(line)?;
    let (number, marker) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let after = match number.len() {
        0 => marker.strip_prefix(['-', '+', '*']).filter(|_| !is_rule(text))?,
        1..=9 => marker.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    if interrupts_paragraph && (after.is_empty() || !(number.is_empty() || number.parse() == Ok(1)))
    {
        return None;
    }
    let gap = match indent_of(after) {
        0 if !after.is_empty() => return None,
        gap @ 1..=CODE_INDENT => gap,
        _ => 1,
    };
    Some((
        Container::Item { indent: line.len() - after.len() + gap, is_numbered: !number.is_empty() },
        after.get(gap..).unwrap_or_default(),
    ))
}

/// The line without its indentation, unless that is deep enough for indented code.
pub(super) fn unindented(line: &str) -> Option<&str> {
    let indent = indent_of(line);
    (indent < CODE_INDENT).then(|| &line[indent..])
}

pub(super) fn is_rule(text: &str) -> bool {
    let drawn_with = |mark| {
        text.chars().all(|other| other == mark || other == ' ') && text.matches(mark).count() >= 3
    };
    text.chars()
        .find(|&it| it != ' ')
        .is_some_and(|mark| matches!(mark, '-' | '*' | '_') && drawn_with(mark))
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// `>= 3` and `>90%` are comparisons, and `>>> ` is Python's prompt. They are not quotes.
fn quoted(line: &str) -> Option<&str> {
    let inner = unindented(line)?.strip_prefix('>')?;
    let is_text = match inner.as_bytes() {
        [b'>', b'>', b' ', ..] => true,
        [b'=', next, ..] => *next != b'=',
        [b'0'..=b'9', ..] => open(inner, false).is_none(),
        _ => false,
    };
    (!is_text).then(|| inner.strip_prefix(' ').unwrap_or(inner))
}
