//! Calls the shell grammar, but only with input that it parses quickly and on a small stack.
//!
//! The grammar recurses and backtracks, so that its cost doubles with each level of some constructs.

use std::panic::{UnwindSafe, catch_unwind};
use std::thread;

use brush_parser::ast::Program;
use brush_parser::word::{self, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

use super::masking::masked;
use crate::programs::listed;

const DEEPEST_NESTING: usize = 12;
/// In tokens, each counted as often as the grammar may read it.
const MOST_WORK: usize = 2_000_000;
const MOST_TOKENS_IN_TEST: usize = 100;
/// The tokenizer's cost is the square of the words that follow a `<<` in its line.
const MOST_WORDS_BY_HEREDOC: usize = 4000;
const FEW_OPENINGS: usize = 32;
const STACK_PER_OPENING: usize = 16 << 10;
/// In bytes. At worst, the tokenizer copies the whole text for each opening.
const MOST_COPYING: usize = 1 << 29;

const RESERVED: &str =
    "! { } [[ ]] case coproc do done elif else esac fi for function if in select then until while";

pub(super) enum Parsed {
    Whole(Program),
    /// Only its simple commands, in order. It has a fault, is nested too deeply, or is for `zsh`.
    Flat(Program),
}

pub(super) fn parse(text: &str) -> Option<Parsed> {
    if has_crowded_heredoc(text) {
        return None;
    }
    let tokens = with_subshells_apart(tokenize(text)?);
    if tokens.iter().any(|token| has_nested_subscripts(token.to_str())) {
        return None;
    }
    let parse = |tokens: &[Token]| {
        attempt(|| brush_parser::parse_tokens(tokens, &ParserOptions::default()))
    };
    let whole = if is_shallow(&tokens) { parse(&tokens) } else { None };
    whole.map(Parsed::Whole).or_else(|| parse(&flatten(&tokens)).map(Parsed::Flat))
}

/// The pieces of a word or of a heredoc's body. Their texts must be taken from `text` by position.
pub(super) fn pieces(text: &str, is_heredoc: bool) -> Option<Vec<WordPieceWithSource>> {
    let parse = if is_heredoc { word::parse_heredoc } else { word::parse };
    attempt(|| parse(&masked(text, is_heredoc), &ParserOptions::default()))
}

/// A hook that crashes lets the call through, so a panic in the grammar counts as a syntax error.
fn attempt<T, E>(parse: impl FnOnce() -> Result<T, E> + UnwindSafe) -> Option<T> {
    catch_unwind(parse).ok()?.ok()
}

/// The tokenizer recurses into each `$(`, `${` and `$[`, so text with many gets a stack to match.
fn tokenize(text: &str) -> Option<Vec<Token>> {
    let openings = text.split('$').skip(1).filter(|rest| rest.starts_with(['(', '{', '['])).count();
    let work = || attempt(|| brush_parser::uncached_tokenize_str(text, &Default::default()));
    if openings <= FEW_OPENINGS {
        return work();
    }
    if openings.saturating_mul(text.len()) > MOST_COPYING {
        return None;
    }
    let thread = thread::Builder::new().stack_size((openings + FEW_OPENINGS) * STACK_PER_OPENING);
    thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok()?)
}

/// The grammar takes `( (` for the `((` of arithmetic, unless a line end parts the two.
fn with_subshells_apart(tokens: Vec<Token>) -> Vec<Token> {
    let mut parted: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        if let (Some(Token::Operator(first, before)), Token::Operator(second, span)) =
            (parted.last(), &token)
            && (first.as_str(), second.as_str()) == ("(", "(")
            && span.end.index > before.end.index + 1
        {
            parted.push(Token::Operator("\n".into(), span.clone()));
        }
        parted.push(token);
    }
    parted
}

fn has_crowded_heredoc(text: &str) -> bool {
    let mut words = None;
    text.lines().any(|line| {
        let counted = if words.is_some() { Some(line) } else { line.split_once("<<").map(|s| s.1) };
        let count =
            counted.map(|text| text.split([' ', '\t', ';', '&', '|', '<', '>', '(']).count());
        let count = count.map(|count| count + words.unwrap_or(0));
        words = count.filter(|_| line.ends_with('\\'));
        count.is_some_and(|count| count > MOST_WORDS_BY_HEREDOC)
    })
}

/// Whether the grammar would try at great cost to read the word as `name[subscript]=value`.
fn has_nested_subscripts(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_subscript = rest.len() < word.len() && rest.starts_with('[');
    let subscript = || rest.split_once("]=").map_or(rest, |(subscript, _)| subscript);
    is_subscript && subscript().matches(['[', '(', '{']).count() > 4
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
            // The tokenizer ends such a substitution at the `)` of its first pattern.
            Token::Word(word, span) if word.contains("$(case ") => {
                flat.extend([token.clone(), Token::Operator("\n".into(), span.clone())]);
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
