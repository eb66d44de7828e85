//! Text is edited with `\n` line ends, and a file keeps the line ends that it had.

use similar::{Algorithm, capture_diff_slices};

pub(crate) fn normalize(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Gives each line of `edited` the end that it had in `original`, and new lines the usual one.
pub(crate) fn carry_over(original: &str, edited: &str) -> String {
    let (old_lines, old_ends) = split(original);
    let (new_lines, _) = split(edited);
    let count = |end| old_ends.iter().filter(|&&old| old == end).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(|&end| count(end)).unwrap_or("\n");
    if count(usual) == old_ends.len() {
        return new_lines.join(usual);
    }

    let mut new_ends = vec![usual; new_lines.len() - 1];
    for change in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        for (old, new) in change.old_range().zip(change.new_range()) {
            if let (Some(old_end), Some(new_end)) = (old_ends.get(old), new_ends.get_mut(new)) {
                *new_end = old_end;
            }
        }
    }
    let mut text = String::with_capacity(edited.len());
    for (line, end) in new_lines.into_iter().zip(new_ends.into_iter().chain([""])) {
        text.push_str(line);
        // A lone CR and the LF of an empty line after it would read as one line end.
        text.push_str(if text.ends_with('\r') && end == "\n" { "\r\n" } else { end });
    }
    text
}

/// The lines, and the ends between them: always one line more than there are ends.
fn split(mut text: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut lines, mut ends) = (Vec::new(), Vec::new());
    while let Some(position) = text.find(['\r', '\n']) {
        let (line, rest) = text.split_at(position);
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { 1 });
        lines.push(line);
        ends.push(end);
        text = rest;
    }
    lines.push(text);
    (lines, ends)
}
