//! One file's change, with its changed words, the text around its hunks, or its images.

use base64::{Engine, prelude::BASE64_STANDARD};
use model::{DiffLine, Error, FileDiff, Hunk, Image, Result, Token};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use snapshots::{Difference, Operation, Snapshots, Undone, Version};

use crate::reading::data_url;

const MAX_LINES: usize = 5000;
const MAX_LINE_LENGTH: usize = 2000;
/// The context of a larger file cannot be expanded.
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_IMAGE_BYTES: usize = 8 << 20;
const MAX_WORDS: usize = 300;
const MAX_LINES_TO_COLOUR: usize = 1000;

pub(super) fn of_operation(
    snapshots: &Snapshots,
    operation: &Operation,
    undone: &Undone,
) -> Result<FileDiff> {
    let change = &operation.change;
    let mut difference = snapshots.difference(change)?;
    if operation.moves_omitted() {
        difference.remark =
            Some("Snapshots have no copy of it. Undo moves it back as it is.".into());
    } else if operation.from.is_some() && change.before == change.after {
        difference.remark = Some("Only the name changed".into());
    }
    let content = |side: &Option<Version>| {
        side.as_ref().map(|it| snapshots.content(it, &change.path)).transpose()
    };
    Ok(present(
        &change.path,
        difference,
        [content(&change.before)?, content(&change.after)?],
        undone,
    ))
}

/// `sides` are the file's old and new content.
pub(super) fn present(
    path: &str,
    difference: Difference,
    sides: [Option<Vec<u8>>; 2],
    undone: &Undone,
) -> FileDiff {
    let images = sides.each_ref().map(|side| image(path, side.as_deref()?));
    let shown = sides
        .iter()
        .flatten()
        .last()
        .filter(|it| !difference.hunks.is_empty() && it.len() <= MAX_TEXT_BYTES);
    let text = String::from_utf8_lossy(shown.map_or(&[], Vec::as_slice));
    let text =
        text.lines().map(|line| line[..line.floor_char_boundary(MAX_LINE_LENGTH)].into()).collect();
    let remark =
        difference.remark.filter(|it| it != "Binary file" || images.iter().all(Option::is_none));
    let (mut diff, mut room) = (FileDiff { hunks: Vec::new(), remark, text, images }, MAX_LINES);
    for (snapshots::Hunk { old_start, new_start, mut lines }, index) in
        difference.hunks.into_iter().zip(0..)
    {
        let is_cut = lines.len() > room;
        lines.truncate(room);
        room -= lines.len();
        lines.iter_mut().for_each(|line| line.shorten(MAX_LINE_LENGTH));
        if !lines.is_empty() {
            let undone = undone.whole || undone.hunks.contains(&index);
            diff.hunks.push(Hunk {
                old_start,
                new_start,
                words: changed_words(&lines),
                lines,
                undone,
            });
        }
        if is_cut {
            diff.remark = Some(format!("Only the first {MAX_LINES} lines of the diff are shown."));
            // What follows has changes too, and must not pass for context.
            diff.text.clear();
            break;
        }
    }
    diff
}

pub(crate) fn colour(path: &str, before: &[String], lines: &[String]) -> Result<Vec<Vec<Token>>> {
    if before.len() + lines.len() > MAX_LINES_TO_COLOUR {
        return Err(Error::new(format!(
            "At most {MAX_LINES_TO_COLOUR} lines are coloured at once."
        )));
    }
    Ok(markdown::tokens_of(path, before, lines))
}

fn image(path: &str, bytes: &[u8]) -> Option<String> {
    let kind = match &*path.rsplit_once('.')?.1.to_lowercase() {
        kind @ ("avif" | "bmp" | "gif" | "jpeg" | "png" | "webp") => kind.to_owned(),
        "ico" => "x-icon".into(),
        "jpg" => "jpeg".into(),
        "svg" => "svg+xml".into(),
        _ => return None,
    };
    let image =
        || Image { media_type: format!("image/{kind}"), data: BASE64_STANDARD.encode(bytes) };
    (bytes.len() <= MAX_IMAGE_BYTES).then(|| data_url(&image()))
}

/// In a run of removed lines that added ones follow, the first is compared with the first, and so on.
fn changed_words(lines: &[DiffLine]) -> Vec<Vec<[u32; 2]>> {
    let (mut words, mut removed) =
        (vec![Vec::new(); lines.len()], std::collections::VecDeque::new());
    for (index, line) in lines.iter().enumerate() {
        match line {
            DiffLine::Removed { text } => removed.push_back((index, text)),
            DiffLine::Added { text } => {
                if let Some((other, old)) = removed.pop_front() {
                    [words[other], words[index]] = differences(old, text).unwrap_or_default();
                }
            }
            DiffLine::Same { .. } | DiffLine::Gap => removed.clear(),
        }
    }
    words
}

/// `None` if the lines have so little in common that marks would only distract.
fn differences(old: &str, new: &str) -> Option<[Vec<[u32; 2]>; 2]> {
    let sides = [words(old), words(new)];
    if sides.iter().any(|side| side.len() > MAX_WORDS) {
        return None;
    }
    let (mut ranges, mut at, mut shared) = ([Vec::<[u32; 2]>::new(), Vec::new()], [0, 0], 0);
    for step in capture_diff_slices(Algorithm::Myers, &sides[0], &sides[1]) {
        for (side, range) in [step.old_range(), step.new_range()].into_iter().enumerate() {
            let (start, text) = (at[side], sides[side][range].concat());
            at[side] += text.encode_utf16().count() as u32;
            if step.tag() == DiffTag::Equal {
                shared += text.trim().len();
            } else if !text.is_empty() {
                let joined = ranges[side].pop_if(|last| last[1] + 1 >= start);
                ranges[side].push([joined.map_or(start, |last| last[0]), at[side]]);
            }
        }
    }
    (shared * 4 >= old.trim().len() + new.trim().len()).then_some(ranges)
}

/// Runs of letters, runs of spaces, and single marks.
fn words(line: &str) -> Vec<&str> {
    let class = |letter: char| (letter.is_alphanumeric() || letter == '_', letter.is_whitespace());
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|letter| class(letter) != class(first)).unwrap_or(rest.len());
        let (word, after) =
            rest.split_at(if class(first) == (false, false) { first.len_utf8() } else { run });
        words.push(word);
        rest = after;
    }
    words
}
