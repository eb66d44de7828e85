//! Whether a block runs left to right or right to left.
//!
//! `dir="auto"` goes by the first letter, which in a reply is often that of code or of a product's name.

use crate::run::Run;

/// Hebrew, Arabic and the scripts between them, with their presentation forms.
pub(crate) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Gives a direction to the element that starts at `tag` and ends the run, if it has such letters.
pub(crate) fn mark(run: &mut Run, tag: usize) {
    let html = &run.html[tag..];
    let prose = html
        .split('<')
        .filter(|part| !part.starts_with("code") && !part.starts_with("span class=\"math"))
        .filter_map(|part| Some(part.split_once('>')?.1));
    let words: Vec<bool> = prose
        .flat_map(str::split_whitespace)
        .filter(|word| word.contains(char::is_alphabetic))
        .map(|word| word.contains(is_right_to_left))
        .collect();
    let count = words.iter().filter(|&&word| word).count();
    if count == 0 {
        return;
    }
    // The first word decides, unless most of the others are against it.
    let needed = if words[0] { words.len().div_ceil(3) } else { words.len() / 2 + 1 };
    let name_end = tag + html.find([' ', '>']).unwrap_or_default();
    run.replace_tag(
        name_end..name_end,
        if count >= needed { " dir=\"rtl\"" } else { " dir=\"ltr\"" },
    );
}
