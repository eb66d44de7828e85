//! What a short English remark asks for, and what it forbids. "Use pnpm" and "Never use pnpm" are
//! alike both by their words and to the embedding model.

use std::sync::LazyLock;

use regex::Regex;

use super::subjects::{Subject, subject};

/// A word that turns the rest of its clause into a prohibition, unless it is a complaint that
/// something was left undone, as in "you did not run it" and "don't forget to run it".
static NEGATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x)\b(?:
            (?<undone> (?:did|have|has|why)\ (?:you\ )?not | (?:never|not|don['’]?t)\ (?:forget|skip))
            | never | not | no | don['’]?t | (?:should|must)n['’]?t | avoid | stop | without
            | instead\ of | rather\ than
        )\b",
    )
    .expect("the pattern is fixed and tested")
});

/// "Over" rejects what follows it only after a word of choice, not in "iterate over the keys".
static PREFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:prefer\w*|favou?r|choose|pick|use)\b(.*?)\bover\s")
        .expect("the pattern is fixed and tested")
});

#[derive(Default)]
pub(crate) struct Stance {
    wanted: Subject,
    forbidden: Subject,
}

impl Stance {
    pub(crate) fn of(text: &str) -> Self {
        let mut stance = Self::default();
        let text = text.to_lowercase().replace(". ", "\n").replace(" but ", "\n");
        for clause in text.split([',', ';', ':', '!', '?', '\n', '—']) {
            let clause = &*PREFERENCE.replace(clause, "${1}instead of ");
            let negation = NEGATION.captures(clause).filter(|it| it.name("undone").is_none());
            let (wanted, forbidden) = match negation.and_then(|it| it.get(0)) {
                Some(word) => (&clause[..word.start()], &clause[word.end()..]),
                None => (clause, ""),
            };
            stance.wanted.extend(subject(wanted));
            stance.forbidden.extend(subject(forbidden));
        }
        // A word on both sides, such as "indent" in "indent by tabs, don't indent by spaces", is
        // only the topic.
        stance.forbidden.retain(|word| !stance.wanted.contains(word));
        stance
    }

    /// Whether this forbids what `other` asks for.
    pub(crate) fn rejects(&self, other: &Self) -> bool {
        let crossed = self.forbidden.intersection(&other.wanted).count();
        let agreed = self.wanted.intersection(&other.wanted).count()
            + self.forbidden.intersection(&other.forbidden).count();
        crossed > agreed || (crossed > 0 && crossed == self.forbidden.len())
    }

    /// Makes this the stance of both remarks together.
    pub(crate) fn extend(&mut self, other: Self) {
        self.wanted.extend(other.wanted);
        self.forbidden.extend(other.forbidden);
    }

    pub(crate) fn opposes(&self, other: &Self) -> bool {
        self.rejects(other) || other.rejects(self)
    }
}
