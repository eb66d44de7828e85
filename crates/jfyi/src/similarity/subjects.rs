//! Whether short remarks make the same point. "use pnpm" and "I said pnpm!" share one word, and so
//! do "use pnpm" and "use tabs", so only the words that name a subject are compared.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use super::words::{RULE_WORDS, stems};

/// The words that make a sentence a complaint.
const COMPLAINT_WORDS: &str = "again already also asked but d did didn does doesn dont have here \
    just like ll m me need nope now ok okay our project re remember repo said say so stop tell \
    thanks them there these they those time told us used using ve want was we were why will would \
    wrong yes";

static FILLER: LazyLock<Subject> = LazyLock::new(|| &stems(RULE_WORDS) | &stems(COMPLAINT_WORDS));

/// At this value, a subject of one word still matches one of up to six.
const MIN_COSINE: f64 = 0.4;
pub(super) type Subject = BTreeSet<String>;

/// Each text joins a group whose first member it is like, so that a chain of similar texts cannot
/// join two different ones. The shortest go first, because they put a point most plainly. A text is
/// compared only with the first members that it shares a word with.
pub(super) fn group_by_words(texts: &[&str]) -> Vec<Vec<usize>> {
    let subjects: Vec<Subject> = texts.iter().map(|text| subject(text)).collect();
    let mut shortest_first: Vec<usize> = (0..texts.len()).collect();
    shortest_first.sort_by_key(|&index| subjects[index].len());

    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut groups_by_word: HashMap<&str, Vec<usize>> = HashMap::new();
    for index in shortest_first {
        let own = &subjects[index];
        let mut shared = vec![0; groups.len()];
        let mut best = None;
        for &group in own.iter().filter_map(|word| groups_by_word.get(&**word)).flatten() {
            shared[group] += 1;
            if best.is_none_or(|best| shared[group] > shared[best])
                && are_alike(shared[group], own.len(), subjects[groups[group][0]].len())
            {
                best = Some(group);
            }
        }
        if let Some(group) = best {
            groups[group].push(index);
            continue;
        }
        for word in own {
            groups_by_word.entry(word).or_default().push(groups.len());
        }
        groups.push(vec![index]);
    }
    for group in &mut groups {
        group.sort_unstable();
    }
    groups.sort_unstable();
    groups
}

pub(super) fn subject(text: &str) -> Subject {
    let mut words = stems(text);
    words.retain(|word| !FILLER.contains(word));
    words
}

/// Whether subjects of `a` and `b` words share enough of them. Half is not enough: "run tests" is
/// not "run lint".
pub(super) fn are_alike(shared: usize, a: usize, b: usize) -> bool {
    2 * shared > a.min(b) && shared as f64 >= MIN_COSINE * (a as f64 * b as f64).sqrt()
}
