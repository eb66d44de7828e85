//! The lines that a change adds.

use std::collections::HashMap;

/// The lines of `new` that `old` lacks, numbered from 1. A line that only moved, or whose ending
/// changed, was there before.
pub fn added_lines<'a>(old: &str, new: &'a str) -> Vec<(u32, &'a str)> {
    let (old, new) = (lines(old), lines(new));
    // Of two equal lines, the one in the unchanged end of the file is the old one.
    let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let mut unused = HashMap::<&str, usize>::new();
    for line in &old[..old.len() - kept] {
        *unused.entry(line).or_default() += 1;
    }
    let mut is_new = |line: &str| match unused.get_mut(line) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    (1..).zip(new[..new.len() - kept].iter().copied()).filter(|(_, line)| is_new(line)).collect()
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_start_matches('\u{feff}').lines().collect()
}
