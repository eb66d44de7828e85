//! Splits a script into words and operators, in one pass.
//!
//! The grammar's own tokenizer misreads common lines, such as `cat <<EOF > "${dir}/a"`, and its
//! cost grows faster than its input.

use std::borrow::Cow;

use crate::programs::listed;

const DEEPEST: usize = 32;
/// The longest come first.
const OPERATORS: &[&str] = &[
    "<<<", "<<-", "&>>", ";;&", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "&&", "||", "|&", ";;",
    ";&", "<", ">", "&", "|", ";", "(", ")", "\n",
];
const BEFORE_COMMANDS: &str = "! { do elif else if then time until while";

pub(super) struct Token<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) kind: Kind,
    pub(super) follows_space: bool,
    /// It stands where a command may start, which is also where a keyword counts.
    pub(super) is_first: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Operator,
    Word,
    /// The word after `<<`, which the grammar wants to be followed by the body.
    Tag,
}

/// The tokens, and the bodies of the heredocs in their order. `None` if a quote or the like is open.
pub(super) fn tokenize(text: &str) -> Option<(Vec<Token<'_>>, Vec<String>)> {
    Scanner { text, at: 0, depth: 0 }.script()
}

/// The length of the quotation, escape, expansion or single character that `text` starts with.
pub(super) fn piece_length(text: &str, in_quotes: bool) -> Option<usize> {
    let mut scanner = Scanner { text, at: 0, depth: 0 };
    scanner.piece(in_quotes).map(|()| scanner.at)
}

#[derive(PartialEq)]
enum Open {
    Parenthesis,
    /// The second parenthesis of `((`.
    Arithmetic,
    /// In it, a `)` may end a pattern.
    Case,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    fn line(&mut self) -> &'a str {
        let line = self.rest().split('\n').next().unwrap_or_default();
        self.at += line.len();
        line
    }

    /// Reads to the end of the text, or past the `)` of the substitution that has just opened.
    fn script(&mut self) -> Option<(Vec<Token<'a>>, Vec<String>)> {
        let (mut tokens, mut bodies) = (Vec::<Token>::new(), Vec::new());
        let (mut open, mut tags, mut sums) = (Vec::new(), Vec::new(), 0);
        loop {
            let start = self.at;
            while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
            if self.eat("#") {
                self.line();
            }
            if self.rest().is_empty() {
                return (self.depth == 0).then_some((tokens, bodies));
            }
            let follows_space = self.at > start;
            let previous = tokens.last().map_or("", |last| &last.text);
            let is_first = tokens.last().is_none_or(|last| match last.kind {
                Kind::Operator => !previous.contains(['<', '>']),
                _ => last.is_first && listed(BEFORE_COMMANDS, previous),
            });
            let (text, kind) = match self.operator(sums > 0) {
                Some(operator) => (operator.into(), Kind::Operator),
                None if matches!(previous, "<<" | "<<-") => (self.word(false)?, Kind::Tag),
                None if is_first && self.rest().starts_with("!(") && self.eat("!") => {
                    ("!".into(), Kind::Word)
                }
                None => (self.word(previous == "=~")?, Kind::Word),
            };
            let in_case = open.last() == Some(&Open::Case);
            match &*text {
                _ if kind == Kind::Tag => tags.push((text.clone(), previous == "<<-")),
                "(" if previous == "(" && !follows_space => {
                    open.push(Open::Arithmetic);
                    sums += 1;
                }
                "(" => open.push(Open::Parenthesis),
                ")" if open.is_empty() && self.depth > 0 => return Some((tokens, bodies)),
                ")" if !in_case => sums -= usize::from(open.pop() == Some(Open::Arithmetic)),
                "in" if matches!(&tokens[..], [.., it, _] if it.is_first && it.text == "case") => {
                    open.push(Open::Case);
                }
                "esac" if in_case && (is_first || previous == "in") => _ = open.pop(),
                "\n" => {
                    for (tag, strips_tabs) in tags.drain(..) {
                        bodies.push(self.heredoc(&tag, strips_tabs)?);
                    }
                }
                _ => {}
            }
            tokens.push(Token { text, kind, follows_space, is_first });
        }
    }

    /// In arithmetic, `<<` opens no heredoc and `;;` ends no branch, so each sign stands alone.
    fn operator(&mut self, in_arithmetic: bool) -> Option<&'static str> {
        if !self.rest().starts_with(is_operator) {
            return None;
        }
        let is_possible = |it: &&str| !(in_arithmetic && (it.starts_with("<<") || *it == ";;"));
        OPERATORS.iter().copied().filter(is_possible).find(|operator| self.eat(operator))
    }

    fn word(&mut self, is_regex: bool) -> Option<Cow<'a, str>> {
        let start = self.at;
        while let Some(next) = self.rest().chars().next() {
            let so_far = &self.text[start..self.at];
            if next == '(' && (is_regex || so_far.ends_with(['@', '!', '?', '+', '*'])) {
                self.at += 1;
                self.nested(|scanner| scanner.pair('(', ')'))?;
            } else if matches!(next, ' ' | '\t') || is_operator(next) {
                break;
            } else {
                self.piece(false)?;
            }
        }
        let word = &self.text[start..self.at];
        // A keyword or a name may be continued on the next line too.
        let is_continued = word.contains('\n') && !word.contains(['\'', '"', '`', '(']);
        Some(if is_continued { word.replace("\\\n", "").into() } else { word.into() })
    }

    fn piece(&mut self, in_quotes: bool) -> Option<()> {
        match self.next()? {
            '\\' => _ = self.next(),
            '`' => self.escaped_until('`')?,
            '\'' if !in_quotes => self.at += self.rest().find('\'')? + 1,
            '"' if !in_quotes => {
                while !self.eat("\"") {
                    self.piece(true)?;
                }
            }
            '$' if !in_quotes && self.eat("'") => self.escaped_until('\'')?,
            '$' if self.rest().starts_with("((") && self.eat("(") => {
                self.nested(|scanner| scanner.pair('(', ')'))?;
            }
            '$' if self.eat("(") => _ = self.nested(Self::script)?,
            '$' if self.eat("[") => self.nested(|scanner| scanner.pair('[', ']'))?,
            '$' if self.eat("{") => self.nested(|scanner| {
                while !scanner.eat("}") {
                    scanner.piece(false)?;
                }
                Some(())
            })?,
            '$' => _ = self.eat("$"),
            _ => {}
        }
        Some(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth <= DEEPEST { read(self) } else { None };
        self.depth -= 1;
        result
    }

    fn pair(&mut self, opener: char, closer: char) -> Option<()> {
        let mut open = 1;
        while open > 0 {
            open += usize::from(self.rest().starts_with(opener));
            open -= usize::from(self.rest().starts_with(closer));
            self.piece(false)?;
        }
        Some(())
    }

    fn escaped_until(&mut self, closer: char) -> Option<()> {
        loop {
            match self.next()? {
                '\\' => _ = self.next(),
                next if next == closer => return Some(()),
                _ => {}
            }
        }
    }

    /// Like the shell, it lets the end of the text close a heredoc.
    fn heredoc(&mut self, tag: &str, strips_tabs: bool) -> Option<String> {
        // Where a tag such as `$'a'` ends its body is not worked out, lest a command pass for data.
        let end = shell_words::split(tag).ok().filter(|_| !tag.contains(['$', '`']))?.concat();
        let mut body = String::new();
        while !self.rest().is_empty() {
            while strips_tabs && self.eat("\t") {}
            let after = self.rest().strip_prefix(&end);
            if self.depth > 0 && after.is_some_and(|after| after.starts_with(')')) {
                self.at += end.len();
                break;
            }
            let start = body.len();
            loop {
                let line = self.line();
                body.push_str(line);
                let backslashes = line.len() - line.trim_end_matches('\\').len();
                if !self.eat("\n") || end != tag || backslashes.is_multiple_of(2) {
                    break;
                }
                body.pop();
            }
            if body[start..] == end {
                body.truncate(start);
                break;
            }
            body.push('\n');
        }
        Some(body)
    }
}

fn is_operator(sign: char) -> bool {
    matches!(sign, '<' | '>' | '&' | '|' | ';' | '(' | ')' | '\n')
}
