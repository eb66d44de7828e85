//! What an instruction file's Markdown holds: list items, imports and Frond's section.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::profile::redact_credentials;

pub(super) const BEGIN: &str = "<!-- frond:rules";
pub(super) const END: &str = "<!-- /frond:rules";

/// Examples in code blocks, quotations and comments are left out.
#[derive(Default)]
pub(super) struct Outline {
    pub items: Vec<Item>,
    /// The paths that follow an `@`.
    pub imports: Vec<String>,
    pub begins: Vec<Range<usize>>,
    pub ends: Vec<Range<usize>>,
}

/// An item of an outermost list. Those nested in it stay in its text, since it gives them their
/// meaning.
pub(super) struct Item {
    pub text: String,
    pub heading: Option<String>,
    pub range: Range<usize>,
}

impl Outline {
    pub(super) fn of(text: &str) -> Self {
        let (mut outline, mut heading, mut within) = (Self::default(), None, Vec::new());
        let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
        for (event, range) in parser.into_offset_iter() {
            let source = &text[range.clone()];
            match (&event, within.as_slice()) {
                (Event::Start(Tag::Heading { .. }), []) => heading = Some(String::new()),
                (Event::Text(words) | Event::Code(words), [Tag::Heading { .. }, ..]) => {
                    heading.get_or_insert_default().push_str(words);
                }
                (Event::Start(Tag::Item), [Tag::List(_)]) => {
                    let item = Item { text: content(source), heading: heading.clone(), range };
                    outline.items.extend((!item.text.is_empty()).then_some(item));
                }
                (Event::Html(line), [Tag::HtmlBlock]) if line.starts_with(BEGIN) => {
                    outline.begins.push(range);
                }
                (Event::Html(line), [Tag::HtmlBlock]) if line.starts_with(END) => {
                    outline.ends.push(range);
                }
                (Event::Text(words), [.., Tag::Paragraph | Tag::Item]) => {
                    let paths = words.split_whitespace().filter_map(|word| word.strip_prefix('@'));
                    outline.imports.extend(paths.map(|path| path.trim_start_matches("./").into()));
                }
                _ => {}
            }
            match event {
                Event::Start(tag) => within.push(tag),
                Event::End(_) => drop(within.pop()),
                _ => {}
            }
        }
        outline
    }
}

/// An item without its bullet or number, its tick box, and the indentation that they caused.
fn content(item: &str) -> String {
    let item = item.trim().trim_start_matches(|letter: char| letter.is_ascii_digit());
    let item = item.strip_prefix(['-', '*', '+', '.', ')']).unwrap_or(item).trim_start();
    let unticked = ["[ ] ", "[x] ", "[X] "].iter().find_map(|tick| item.strip_prefix(tick));
    let mut lines = unticked.unwrap_or(item).lines().map(str::trim_end);
    let first = lines.next().unwrap_or_default();
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = lines.clone().filter(|line| !line.is_empty()).map(depth).min().unwrap_or(0);
    let rest = lines.map(|line| line.get(indent..).unwrap_or_default());
    [first].into_iter().chain(rest).collect::<Vec<_>>().join("\n")
}

/// Text pasted from a web page or a word processor has spaces and bullets that Markdown does not know.
pub(super) fn normalize_pasted(text: &str) -> String {
    let line = |line: &str| {
        if line.trim_start().starts_with("• ") {
            line.replacen('•', "-", 1)
        } else {
            line.into()
        }
    };
    text.replace('\u{a0}', " ").split_inclusive('\n').map(line).collect()
}

/// Two texts with the same key are the same rule. A key ignores line breaks, which editors change,
/// and holds no credential, because keys are stored.
pub(crate) fn key(text: &str) -> String {
    redact_credentials(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
