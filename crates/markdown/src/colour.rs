//! Colours code a line at a time, with a handful of classes.

use std::{error::Error, sync::LazyLock};

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use model::Token;

use crate::escape::escape;

/// So many lines above a part of a file are always parsed with it.
const NEAR_LINES: usize = 8;
/// Longer lines are data or minified code, on which some grammars take seconds.
const MAX_LINE_BYTES: usize = 2000;
const NO_CLASS: &str = "";

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The innermost scope that has a class decides, by the first prefix here that matches it.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "c"),
        ("string", "s"),
        ("constant support.constant", "n"),
        ("keyword.operator.word keyword.operator.expression keyword.operator.new", "k"),
        ("keyword.operator meta.interpolation meta.template.expression", NO_CLASS),
        ("keyword storage variable.language markup.heading meta.diff.range", "k"),
        ("entity.name.function support.function support.macro variable.function", "f"),
        (
            "entity.name.tag entity.other.attribute-name variable.annotation support.type.property-name",
            "a",
        ),
        ("entity.name entity.other.inherited-class support.type support.class", "t"),
        ("markup.inserted", "ins"),
        ("markup.deleted", "del"),
    ];
    let scope = |name| Scope::new(name).expect("these scopes are short enough");
    classes
        .into_iter()
        .flat_map(|(names, class)| names.split(' ').map(move |name| (scope(name), class)))
        .collect()
});

#[derive(Clone)]
pub(crate) struct Highlighter {
    /// Absent when the language is unknown or its grammar has failed.
    parser: Option<ParseState>,
    scopes: ScopeStack,
    /// The class of the span that is open, and stays so while tokens of its class follow.
    class: &'static str,
}

impl Highlighter {
    pub(crate) fn new(language: &str) -> Self {
        let token = match language {
            "shell" | "console" | "shellscript" => "sh",
            "jsx" => "tsx",
            "mjs" | "cjs" => "js",
            "jsonc" | "json5" | "jsonl" => "json",
            "golang" => "go",
            "csharp" => "cs",
            "docker" => "dockerfile",
            other => other,
        };
        let parser = SYNTAXES.find_syntax_by_token(token).map(ParseState::new);
        Self { parser, scopes: ScopeStack::new(), class: NO_CLASS }
    }

    pub(crate) fn for_next_run(&self) -> Self {
        Self { class: NO_CLASS, ..self.clone() }
    }

    pub(crate) fn line(&mut self, line: &str, html: &mut String) {
        let tokens = self.tokens_or_none(line);
        let mut start = 0;
        for (end, class) in tokens {
            self.token(&line[start..end], class, html);
            start = end;
        }
        self.token(&line[start..], NO_CLASS, html);
    }

    pub(crate) fn close_span(&self, html: &mut String) {
        if self.class != NO_CLASS {
            html.push_str("</span>");
        }
    }

    fn tokens_or_none(&mut self, line: &str) -> Vec<(usize, &'static str)> {
        self.tokens(line).unwrap_or_else(|cause| {
            tracing::warn!(%cause, "a grammar failed, so the rest of this code stays plain");
            self.parser = None;
            Vec::new()
        })
    }

    /// The end and the class of each token.
    fn tokens(&mut self, line: &str) -> Result<Vec<(usize, &'static str)>, Box<dyn Error>> {
        let mut tokens = Vec::new();
        let Some(parser) = self.parser.as_mut().filter(|_| line.len() <= MAX_LINE_BYTES) else {
            return Ok(tokens);
        };
        // The grammars expect every line to be ended.
        let changes = if line.ends_with('\n') {
            parser.parse_line(line, &SYNTAXES)?
        } else {
            parser.parse_line(&format!("{line}\n"), &SYNTAXES)?
        };
        let mut start = 0;
        for (offset, change) in changes {
            let end = offset.min(line.len());
            if end > start {
                tokens.push((end, class_of(&self.scopes)));
                start = end;
            }
            self.scopes.apply(&change)?;
        }
        tokens.push((line.len(), class_of(&self.scopes)));
        Ok(tokens)
    }

    fn token(&mut self, text: &str, class: &'static str, html: &mut String) {
        if !text.is_empty() && class != self.class {
            self.close_span(html);
            if class != NO_CLASS {
                html.extend(["<span class=\"", class, "\">"]);
            }
            self.class = class;
        }
        escape(html, text);
    }
}

/// The tokens of some lines of a file. `before` holds the lines above them, which may open a comment or a string.
pub fn tokens_of(path: &str, before: &[String], lines: &[String]) -> Vec<Vec<Token>> {
    let name = path.rsplit('/').next().unwrap_or_default();
    let mut highlighter = Highlighter::new(name);
    if highlighter.parser.is_none() {
        highlighter = Highlighter::new(name.rsplit('.').next().unwrap_or_default());
    }
    // An unindented line after a blank one nearly always begins something, so parsing can start there.
    let begins = |pair: &[String]| {
        pair[0].is_empty()
            && pair[1].starts_with(|it: char| !it.is_whitespace())
            && pair[1].ends_with(['{', ':', '(', ';'])
    };
    let start = before.windows(2).rposition(begins).unwrap_or(0);
    // What lies further up matters only if it may open a comment or a string of several lines.
    let opens = |line: &String| {
        ["/*", "\"\"\"", "'''", "`", "<!--", "<s", "#\""].iter().any(|it| line.contains(it))
    };
    let near = before.len().saturating_sub(NEAR_LINES).max(start);
    let start = before[start..near].iter().position(opens).map_or(near, |at| start + at);
    let mut of_line = |line: &String| {
        let (mut tokens, mut start, mut units) = (Vec::<Token>::new(), 0, 0);
        for (end, class) in highlighter.tokens_or_none(line) {
            units += line[std::mem::replace(&mut start, end)..end].encode_utf16().count() as u32;
            tokens.pop_if(|last| last.1 == class);
            tokens.push(Token(units, class.into()));
        }
        tokens
    };
    before[start..].iter().for_each(|line| _ = of_line(line));
    lines.iter().map(of_line).collect()
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    let class = |&scope| {
        CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(scope)).map(|&(_, class)| class)
    };
    scopes.as_slice().iter().rev().find_map(class).unwrap_or(NO_CLASS)
}
