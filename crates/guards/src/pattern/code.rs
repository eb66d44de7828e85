//! A regular expression for added lines.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind};

use crate::guard::{Invalid, refuse_if};

const MOST_COST: usize = 500;
const MOST_MEMORY: usize = 8 << 20;
const TOO_COSTLY: &str = "The regular expression would be slow. Use smaller counts in `{…}`.";

pub(crate) struct CodePattern {
    source: String,
    /// Every match starts with one of these. Most edits hold none, and then nothing is compiled.
    openings: Option<Vec<String>>,
    /// The steps that one byte of text takes at worst.
    pub(crate) cost: usize,
    regex: OnceLock<Result<Regex, Invalid>>,
}

impl CodePattern {
    pub(crate) fn new(source: &str) -> Result<Self, Invalid> {
        let syntax = regex_syntax::ParserBuilder::new().nest_limit(32).build().parse(source);
        let syntax = syntax.map_err(|error| {
            let cause = match error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                other => other.to_string(),
            };
            Invalid(format!("The regular expression is not valid: {cause}."))
        })?;
        let cost = cost(&syntax, false);
        refuse_if(cost > MOST_COST, TOO_COSTLY)?;
        refuse_if(source.contains('\n'), "A code pattern is matched against one line at a time.")?;
        let openings = Extractor::new().limit_total(16).extract(&syntax);
        let openings = openings.literals().and_then(|literals| {
            literals.iter().map(|it| String::from_utf8(it.as_bytes().into()).ok()).collect()
        });
        Ok(Self { source: source.into(), openings, cost, regex: OnceLock::new() })
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        let regex = self.regex().as_ref().map_err(Invalid::clone)?;
        let matches_all = regex.is_match("") && regex.is_match("\u{1}");
        refuse_if(matches_all, "The regular expression matches every line.")
    }

    pub(crate) fn matches(&self, line: &str) -> bool {
        let may_match = |openings: &Vec<String>| openings.iter().any(|it| line.contains(it));
        (self.regex.get().is_some() || self.openings.as_ref().is_none_or(may_match))
            && self.regex().as_ref().is_ok_and(|regex| regex.is_match(line))
    }

    /// Why it did not compile, if that has been tried.
    pub(crate) fn fault(&self) -> Option<&Invalid> {
        self.regex.get()?.as_ref().err()
    }

    fn regex(&self) -> &Result<Regex, Invalid> {
        self.regex.get_or_init(|| {
            let regex = RegexBuilder::new(&self.source).size_limit(MOST_MEMORY).build();
            regex.map_err(|_| Invalid(TOO_COSTLY.into()))
        })
    }
}

/// How many places of the expression can be under way at once.
fn cost(syntax: &Hir, is_repeated: bool) -> usize {
    match syntax.kind() {
        HirKind::Literal(literal) if is_repeated => literal.0.len(),
        HirKind::Capture(group) => cost(&group.sub, is_repeated),
        HirKind::Repetition(repetition) => {
            let times = repetition.max.unwrap_or(repetition.min).max(1) as usize;
            cost(&repetition.sub, is_repeated || times > 1).saturating_mul(times)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(|part| cost(part, is_repeated)).fold(0, usize::saturating_add)
        }
        _ => 1,
    }
}
