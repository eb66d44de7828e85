//! Adds a member to JSON with comments, and cuts it out again, leaving every other byte.
//!
//! The library's own editor reflows a list or an object that is on one line, which cannot be undone.

use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult,
    ast::Value as Node,
    common::{Range, Ranged},
    tokens::{Token, TokenAndRange},
};
use model::{Context, Error, Result};
use serde_json::Value;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// What some agent accepts in its settings. Anything looser is a mistake in the file.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Returns `None` for a text that holds nothing but comments.
pub(super) fn value(text: &str) -> Result<Option<Value>> {
    Ok(parse(text)?.value.map(Value::from))
}

/// Adds a last member to the object or list at `pointer`, laid out like the text around it.
pub(super) fn append(
    text: &mut String,
    pointer: &str,
    name: Option<&str>,
    value: &Value,
) -> Result<()> {
    let parsed = parse(text)?;
    let parent = find(&parsed, pointer)?;
    let last = members(parent).pop().map(|member| member.range);
    let has_trailing_comma = last.is_some_and(|last| comma_after(&parsed, last).is_some());
    let end = text[..parent.end() - 1].trim_ascii_end().len();
    let (line_end, outer) = (line_end(text), indentation(text, parent.start()));

    let layout = if last.is_some() { parent } else { find(&parsed, "")? };
    let is_one_line = !layout.text(text).contains(LINE_ENDS) && !members(layout).is_empty();
    let name = name.map(|name| format!("{}: ", Value::from(name))).unwrap_or_default();
    let mut member = if is_one_line {
        format!("{name}{value}")
    } else {
        let step = indentation_step(text);
        let inner = match last.map(|last| indentation(text, last.start)) {
            Some(inner) if inner != outer => inner.to_owned(),
            _ => format!("{outer}{step}"),
        };
        let indent = |line: &str| {
            let depth = (line.len() - line.trim_start().len()) / 2;
            format!("{line_end}{inner}{}{}", step.repeat(depth), line.trim_start())
        };
        format!("{name}{value:#}").lines().map(indent).collect()
    };
    if has_trailing_comma {
        member.push(',');
    } else if !is_one_line && end == parent.start() + 1 {
        member.extend([line_end, outer]);
    }
    text.insert_str(end, &member);
    if let Some(last) = last.filter(|_| !has_trailing_comma) {
        text.insert(last.end, ',');
    }
    Ok(())
}

/// Takes out the member at `pointer`, with the comma and the spacing that [`append`] gave it.
pub(super) fn cut(text: &mut String, pointer: &str) -> Result<()> {
    let parsed = parse(text)?;
    let (parent, name) = pointer.rsplit_once('/').ok_or_else(|| missing(pointer))?;
    let parent = find(&parsed, parent)?;
    let own = member(parent, name).ok_or_else(|| missing(pointer))?.range;
    let mut before = tokens(&parsed).iter().rev().skip_while(|it| it.range.end > own.start);
    let follows_comment =
        before.clone().next().is_some_and(|it| matches!(it.token, Token::CommentLine(_)));
    let comma = comma_after(&parsed, own).or_else(|| as_comma(before.find(is_code)));

    let mut gone = text[..own.start].trim_ascii_end().len()..own.end;
    let closing = [line_end(text), indentation(text, parent.start())].concat();
    let rest = &text[own.end..];
    if gone.start == parent.start() + 1 && members(parent).len() == 1 && rest.starts_with(&closing)
    {
        gone.end += closing.len();
    } else if follows_comment && !rest.trim_start_matches([',', ' ', '\t']).starts_with(LINE_ENDS) {
        // Without the line end, the comment would swallow what follows.
        gone.start = own.start;
    }
    let mut cuts: Vec<_> = comma.map(|at| at..at + 1).into_iter().chain([gone]).collect();
    cuts.sort_by_key(|range| range.start);
    cuts.into_iter().rev().for_each(|range| text.replace_range(range, ""));
    Ok(())
}

/// Gives a text that has no value an empty object.
pub(super) fn add_root(text: &mut String) {
    text.insert_str(0, &format!("{{}}{}", line_end(text)));
}

/// Takes out the object or list at `pointer` if nothing is in it, not even a comment.
pub(super) fn cut_if_empty(text: &mut String, pointer: &str) -> Result<()> {
    let Ok(range) = find(&parse(text)?, pointer).map(Ranged::range) else { return Ok(()) };
    if !matches!(range.text(text).split_whitespace().collect::<String>().as_str(), "{}" | "[]") {
        return Ok(());
    }
    if !pointer.is_empty() {
        return cut(text, pointer);
    }
    let line_end = Some(line_end(text)).filter(|it| text[range.end..].starts_with(it));
    text.replace_range(range.start..range.end + line_end.map_or(0, str::len), "");
    Ok(())
}

fn parse(text: &str) -> Result<ParseResult<'_>> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = jsonc_parser::parse_to_ast(text, &collect, &SYNTAX);
    parsed.map_err(|error| error.to_string()).context("it is not valid JSON")
}

struct Member<'a> {
    /// In a list, its index.
    name: String,
    /// In an object, it includes the name.
    range: Range,
    value: &'a Node<'a>,
}

fn members<'a>(node: &'a Node<'a>) -> Vec<Member<'a>> {
    match node {
        Node::Object(object) => (object.properties.iter())
            .map(|it| Member { name: it.name.as_str().into(), range: it.range, value: &it.value })
            .collect(),
        Node::Array(list) => (list.elements.iter().enumerate())
            .map(|(index, value)| Member { name: index.to_string(), range: value.range(), value })
            .collect(),
        _ => Vec::new(),
    }
}

/// Of two members with one name, agents take the last.
fn member<'a>(node: &'a Node<'a>, name: &str) -> Option<Member<'a>> {
    members(node).into_iter().rfind(|member| member.name == name)
}

fn find<'a>(parsed: &'a ParseResult<'a>, pointer: &str) -> Result<&'a Node<'a>> {
    let inside = |node: Option<&'a Node<'a>>, name| Some(member(node?, name)?.value);
    pointer.split('/').skip(1).fold(parsed.value.as_ref(), inside).ok_or_else(|| missing(pointer))
}

fn missing(pointer: &str) -> Error {
    Error::new(format!("it has no {pointer}"))
}

fn tokens<'a>(parsed: &'a ParseResult<'a>) -> &'a [TokenAndRange<'a>] {
    parsed.tokens.as_deref().unwrap_or_default()
}

fn is_code(token: &&TokenAndRange) -> bool {
    !matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn as_comma(token: Option<&TokenAndRange>) -> Option<usize> {
    token.filter(|it| matches!(it.token, Token::Comma)).map(|it| it.range.start)
}

fn comma_after(parsed: &ParseResult, member: Range) -> Option<usize> {
    as_comma(tokens(parsed).iter().filter(is_code).find(|it| it.range.start >= member.end))
}

fn line_end(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n")
}

/// The spaces and tabs that begin the line in which `position` is.
fn indentation(text: &str, position: usize) -> &str {
    let line = &text[text[..position].rfind(LINE_ENDS).map_or(0, |end| end + 1)..position];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn indentation_step(text: &str) -> &str {
    let mut starts = text.split(LINE_ENDS).filter_map(|line| Some(line.split_once('"')?.0));
    starts.find(|start| !start.is_empty() && start.trim_ascii().is_empty()).unwrap_or("  ")
}
