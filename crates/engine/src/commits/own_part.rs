//! Tells a session's changes to a file from those that others made before, between and after its turns.

use std::ops::Range;

use model::OtherEdits;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::diff;

/// Which committed lines are replaced, and by what.
#[derive(PartialEq)]
struct Replacement<'a> {
    lines: Range<usize>,
    text: Vec<&'a [u8]>,
}

/// `edits` holds the file before and after each turn. If other changes can be left out, the answer has
/// the content without them. One that touches the session's own lines stays in.
pub(super) fn of(
    committed: &[u8],
    edits: &[[Vec<u8>; 2]],
    now: &[u8],
) -> Option<(OtherEdits, Option<Vec<u8>>)> {
    let replay = |text: Vec<u8>, [before, after]: &[Vec<u8>; 2]| {
        if text == *before { Some(after.clone()) } else { diff::merge(before, &text, after) }
    };
    let Some(replayed) = edits.iter().try_fold(committed.to_vec(), replay) else {
        return Some((OtherEdits::Overlapping, None));
    };
    let old = lines(committed);
    let own = replacements(&old, &replayed);
    let touched = |it: &Replacement| {
        let next = own.get(own.partition_point(|own| own.lines.end < it.lines.start));
        next.filter(|own| own.lines.start <= it.lines.end)
    };
    let (taken, left): (Vec<_>, Vec<_>) =
        replacements(&old, now).into_iter().partition(|it| touched(it).is_some());
    if left.is_empty() || taken.is_empty() {
        let is_mixed = taken.is_empty() || taken.iter().any(|it| touched(it) != Some(it));
        return is_mixed.then_some((OtherEdits::Overlapping, None));
    }
    let (mut part, mut at) = (Vec::new(), 0);
    for Replacement { lines, text } in taken {
        part.extend([old[at..lines.start].concat(), text.concat()]);
        at = lines.end;
    }
    part.push(old[at..].concat());
    Some((OtherEdits::Separable, Some(part.concat())))
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

fn replacements<'a>(old: &[&'a [u8]], new: &'a [u8]) -> Vec<Replacement<'a>> {
    let (new, deadline) = (lines(new), std::time::Instant::now() + diff::TIME_LIMIT);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, old, &new, Some(deadline));
    let (mut found, mut at) = (Vec::new(), 0);
    for step in steps {
        let lines = at..at + step.old_range().len();
        at = lines.end;
        if step.tag() != DiffTag::Equal {
            found.push(Replacement { lines, text: new[step.new_range()].to_vec() });
        }
    }
    found
}
