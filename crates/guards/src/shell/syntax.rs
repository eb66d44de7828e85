//! Calls the shell grammar, but only with input that it parses quickly and on a small stack.
//!
//! The grammar recurses and backtracks, so that its cost doubles with each level of some constructs.

use std::panic::catch_unwind;
use std::sync::Arc;

use brush_parser::ast::Program;
use brush_parser::{ParserOptions, SourcePosition, SourceSpan, Token};

use super::tokens::{Kind, tokenize};
use crate::programs::listed;

const DEEPEST_NESTING: usize = 12;
/// In tokens, each counted as often as the grammar may read it.
const MOST_WORK: usize = 2_000_000;
const MOST_TOKENS_IN_TEST: usize = 100;
/// The grammar panics at a number before `>` that overflows, so a longer one is an ordinary word.
const LONGEST_STREAM: usize = 9;

const RESERVED: &str =
    "! { } [[ ]] case coproc do done elif else esac fi for function if in select then until while";

pub(super) enum Parsed {
    Whole(Program),
    /// Only its simple commands, in order. It has a fault, is nested too deeply, or is for `zsh`.
    Flat(Program),
}

pub(super) fn parse(text: &str) -> Option<Parsed> {
    let tokens = grammar_tokens(text)?;
    // A hook that crashes lets the call through, so a panic in the grammar counts as a syntax error.
    let parse = |tokens: &[Token]| {
        catch_unwind(|| brush_parser::parse_tokens(tokens, &ParserOptions::default())).ok()?.ok()
    };
    let whole = if is_shallow(&tokens) { parse(&tokens) } else { None };
    whole.map(Parsed::Whole).or_else(|| parse(&flatten(&tokens)).map(Parsed::Flat))
}

/// The tokens in the form that the grammar reads rightly. Their positions count a heredoc's body
/// where its tag stands, so that a loop's length tells its cost.
fn grammar_tokens(text: &str) -> Option<Vec<Token>> {
    let (source, bodies) = tokenize(text)?;
    let (mut tokens, mut bodies) = (Vec::new(), bodies.into_iter());
    let position = |index| Arc::new(SourcePosition { index, line: 1, column: 1 });
    let (mut end, mut previous) = (0, "");
    for token in &source {
        end += usize::from(token.follows_space || previous.len() > LONGEST_STREAM);
        let mut push = |make: fn(String, SourceSpan) -> Token, text: String| {
            let span = SourceSpan { start: position(end), end: position(end + text.len()) };
            end += text.len();
            tokens.push(make(text, span));
        };
        let text = &*token.text;
        // The grammar takes `( (` for arithmetic and `esac)` for a pattern, unless a line end parts them.
        if matches!((previous, text, token.follows_space), ("(", "(", true) | ("esac", ")", _)) {
            push(Token::Operator, "\n".into());
        }
        match token.kind {
            Kind::Operator => push(Token::Operator, text.into()),
            Kind::Tag => {
                for text in [text.into(), bodies.next().unwrap_or_default(), text.into()] {
                    push(Token::Word, text);
                }
            }
            // The grammar lacks `select`, which runs the same commands as `for`.
            Kind::Word if token.is_first && text == "select" => push(Token::Word, "for".into()),
            Kind::Word if has_nested_subscripts(text) => {
                let start = if token.is_first && text.contains('=') { "_=" } else { "''" };
                push(Token::Word, [start, text].concat());
            }
            Kind::Word => push(Token::Word, text.into()),
        }
        previous = text;
    }
    Some(tokens)
}

/// Whether the grammar would try at great cost to read the word as `name[subscript]=value`. Such a
/// word is given another start, which keeps its substitutions.
fn has_nested_subscripts(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    rest.len() < word.len() && rest.starts_with('[') && rest.matches(['[', '(', '{']).count() > 2
}

/// It errs on the deep side: a keyword opens wherever it stands, and closes only where it must.
fn is_shallow(tokens: &[Token]) -> bool {
    let mut closers = Vec::new();
    let (mut work, mut in_test, mut previous) = (0, 0, "\n");
    tokens.iter().enumerate().all(|(at, token)| {
        let text = token.to_str();
        let next = tokens.get(at + 1).map_or("", Token::to_str);
        let closes = match text {
            ")" | "]]" => true,
            "esac" if matches!(next, ")" | "|") => false,
            _ => matches!(previous, "\n" | ";" | ";;" | "&" | ")" | "}" | "fi" | "done" | "esac"),
        };
        match text {
            _ if closes && closers.last() == Some(&text) => _ = closers.pop(),
            "(" => closers.push(")"),
            "{" => closers.push("}"),
            "[[" => closers.push("]]"),
            "if" => closers.push("fi"),
            "case" => closers.push("esac"),
            "for" | "select" | "while" | "until" | "coproc" => closers.push("done"),
            _ => {}
        }
        previous = text;
        in_test = if closers.contains(&"]]") { in_test + 1 } else { 0 };
        work += 1 << closers.iter().filter(|closer| matches!(**closer, ")" | "esac")).count();
        closers.len() <= DEEPEST_NESTING && work <= MOST_WORK && in_test <= MOST_TOKENS_IN_TEST
    })
}

/// Puts each simple command on a line of its own, and drops what held them together.
fn flatten(tokens: &[Token]) -> Vec<Token> {
    let mut flat = Vec::new();
    let mut at_start = true;
    for (at, token) in tokens.iter().enumerate() {
        let has_target = matches!(tokens.get(at + 1), Some(Token::Word(..)));
        match token {
            Token::Word(word, _) if at_start && (listed(RESERVED, word) || word == "time") => {}
            Token::Operator(text, span) if !(has_target && text.contains(['<', '>'])) => {
                flat.push(Token::Operator("\n".into(), span.clone()));
                at_start = true;
            }
            _ => {
                flat.push(token.clone());
                at_start = false;
            }
        }
    }
    flat
}
