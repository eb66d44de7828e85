//! Groups the statements that make one point, by the words that they share. A word counts for more the
//! less often the user writes it.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;

use crate::{
    offers::vocabulary::pattern,
    profile::{are_opposed, subject_words},
};

/// Chosen on the tuning sets in `labelled/`.
const SAME_SENTENCE: f32 = 0.45;
const SAME_MESSAGE: f32 = 0.25;
/// These say little in anyone's messages, which a short history would not show.
const COMMON: &str = "add anything before change code file ever every get go new put run sure thing unless until without write";

/// What developers often make rules about, each in the words that they use for it. A topic counts as
/// one more word, and a heavy one.
const TOPICS: [&str; 21] = [
    r"co-?author\w*|attribution|generated (?:with|by)|trailers?",
    r"comment(?:s|ing)\b",
    r"emojis?",
    r"changelog",
    r"unwraps?|panic\w*",
    r"imports?",
    r"git add",
    r"pip|uv|venv",
    r"p?npm|npx|yarn",
    r"generated|codegen|regenerat\w+",
    r"(?:as|use|using) any(?:\W*$| types?| in)",
    r"dependenc\w+|deps|(?:a|new) (?:package|librar\w+|crate)s?",
    r"(?:to|on) (?:main|master)|main is",
    r"lint\w*|eslint|clippy|ruff",
    r"migrations?",
    r"dev server",
    r"mock\w*",
    r"backwards?.compat\w*",
    r"brief|concise|verbose|too long",
    r"conventional commits?|commit (?:message|subject)s?",
    r"(?:doc|markdown|md|summary) files?|\w+\.md",
];
const TOPIC_WEIGHT: f32 = 8.0;

static TOPIC_PATTERNS: LazyLock<[Regex; TOPICS.len()]> =
    LazyLock::new(|| TOPICS.map(|topic| pattern(&format!(r"\b(?:{topic})\b"))));

/// Only the first counts: a rule about emojis in commit messages is about emojis.
pub(super) fn topic(text: &str) -> Option<usize> {
    TOPIC_PATTERNS.iter().position(|topic| topic.is_match(text))
}

/// A sentence, and the message around it if that is about the same thing.
pub(super) struct Wording<'a> {
    pub sentence: &'a str,
    pub context: &'a str,
    pub message: usize,
}

/// In how many of the user's messages each word occurs.
pub(super) struct Frequencies {
    counts: HashMap<String, u32>,
    messages: u32,
}

/// Finds the cosine of a text to each earlier one that shares a word with it.
#[derive(Default)]
struct Index(HashMap<String, Vec<(usize, f32)>>);

impl Frequencies {
    pub(super) fn of<'a>(messages: impl Iterator<Item = &'a str>) -> Self {
        let mut all = Self { counts: HashMap::new(), messages: 0 };
        for message in messages {
            all.messages += 1;
            subject_words(message)
                .into_iter()
                .for_each(|word| *all.counts.entry(word).or_default() += 1);
        }
        subject_words(COMMON)
            .into_iter()
            .for_each(|word| _ = all.counts.insert(word, all.messages + 50));
        all
    }

    /// Its length is one.
    fn vector(&self, text: &str) -> Vec<(String, f32)> {
        // In a short history every word is frequent, so it is taken to be longer. And a word that
        // is written once is no more telling than one that is written a few times.
        let total = (self.messages + 200) as f32;
        let weight = |word: &String| {
            (total / (*self.counts.get(word).unwrap_or(&0) as f32).max(total / 100.0)).ln()
        };
        let mut vector: Vec<_> =
            subject_words(text).into_iter().map(|word| (word.clone(), weight(&word))).collect();
        vector.extend(topic(text).map(|topic| (format!("topic {topic}"), TOPIC_WEIGHT)));
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
        vector
    }
}

impl Index {
    fn add(&mut self, number: usize, vector: Vec<(String, f32)>) -> HashMap<usize, f32> {
        let mut cosines = HashMap::new();
        for (word, weight) in vector {
            let holders = self.0.entry(word).or_default();
            holders
                .iter()
                .for_each(|(other, its)| *cosines.entry(*other).or_default() += weight * its);
            holders.push((number, weight));
        }
        cosines
    }
}

/// Returns each group's indices. A wording joins the group that it is most like on average, so that
/// a chain of similar ones cannot join two different points.
pub(super) fn groups(wordings: &[Wording], frequencies: &Frequencies) -> Vec<Vec<usize>> {
    let (mut sentences, mut contexts) = (Index::default(), Index::default());
    let (mut groups, mut group_of) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (number, wording) in wordings.iter().enumerate() {
        let by_sentence = sentences.add(number, frequencies.vector(wording.sentence));
        let by_context = contexts.add(number, frequencies.vector(wording.context));
        let mut sums = vec![0.0; groups.len()];
        for (other, in_context) in by_context {
            let own = by_sentence.get(&other).copied().unwrap_or_default();
            let is_whole = |it: &Wording| it.sentence.len() * 4 > it.context.len() * 3;
            let is_apart = wording.message != wordings[other].message;
            let has_context = is_apart && (!is_whole(wording) || !is_whole(&wordings[other]));
            let likeness = if has_context && own > 0.0 { in_context / SAME_MESSAGE } else { 0.0 };
            sums[group_of[other]] += likeness.max(own / SAME_SENTENCE);
        }
        let likeness = |group: usize| {
            sums[group] / (groups[group].len() as f32).sqrt().max(groups[group].len() as f32 / 2.0)
        };
        let alike = (0..groups.len()).filter(|group| likeness(*group) >= 1.0);
        let agreeing = alike
            .filter(|group| !are_opposed(wording.sentence, wordings[groups[*group][0]].sentence));
        let group =
            agreeing.max_by(|a, b| likeness(*a).total_cmp(&likeness(*b))).unwrap_or(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(number);
        group_of.push(group);
    }
    groups
}
