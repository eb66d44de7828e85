//! A simple command, with its words sorted into options and operands.

use std::fmt;

use super::options::{family, has_long_names_only, takes_toolchain, valued_options};

/// A word as the program gets it.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// A part that only running the line would tell stands as it was written, such as `$name`.
    pub(crate) text: String,
    /// It has no such part.
    pub(crate) known: bool,
}

impl Word {
    pub(crate) fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), known: true }
    }

    pub(crate) fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), known: false }
    }

    /// A word made from this one, and as well known.
    pub(crate) fn with(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), known: self.known }
    }

    pub(crate) fn join<'a>(words: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let words: Vec<_> = words.into_iter().collect();
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        Self { text: texts.join(separator), known: words.iter().all(|word| word.known) }
    }

    /// The name and the value, if it reads `NAME=value`.
    pub(crate) fn assignment(&self) -> Option<(&str, &str)> {
        self.text.split_once('=').filter(|(name, _)| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        })
    }
}

#[derive(Debug)]
pub(crate) struct Command<'a> {
    /// All of them, from the program's on.
    pub(crate) words: &'a [Word],
    /// The program's file name.
    pub(crate) program: &'a str,
    pub(crate) family: &'a str,
    /// The options. `--` is the last, if it is there.
    pub(crate) flags: Vec<Flag<'a>>,
    pub(crate) operands: Vec<Operand<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flag<'a> {
    /// `--force`, or the bare letter of a short option.
    name: &'a str,
    /// The whole word, for the last option in it.
    pub(crate) word: Option<&'a str>,
    pub(crate) value: Option<&'a str>,
    /// The value is the next word, which may just as well be an operand.
    pub(crate) doubtful: bool,
    /// Which word it is in.
    pub(crate) at: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand<'a> {
    pub(crate) word: &'a Word,
    /// It may just as well be the value of the option before it.
    pub(crate) doubtful: bool,
    pub(crate) at: usize,
}

impl<'a> Flag<'a> {
    fn new(word: &'a str, at: usize) -> Self {
        Self { name: word, word: Some(word), value: None, doubtful: false, at }
    }

    pub(crate) fn is(&self, option: &str) -> bool {
        let is_letter = !self.name.starts_with(['-', '+']);
        if is_letter { option.strip_prefix('-') == Some(self.name) } else { option == self.name }
    }

    pub(crate) fn is_among(&self, options: &str) -> bool {
        options.split(' ').any(|option| self.is(option))
    }
}

impl<'a> Command<'a> {
    pub(crate) fn new(words: &'a [Word]) -> Option<Self> {
        let program = file_name(&words.first()?.text);
        let program = program.trim_end_matches(".exe").trim_end_matches(".cmd");
        let family = family(program);
        let mut command = Self { words, program, family, flags: Vec::new(), operands: Vec::new() };
        let mut valued = valued_options(family, None);
        let (mut at, mut ended) = (1, false);
        while let Some(word) = words.get(at) {
            let text = word.text.as_str();
            let is_toolchain = at == 1 && takes_toolchain(family);
            if !ended && (text == "--" || is_toolchain && text.starts_with('+')) {
                ended = text == "--";
                command.flags.push(Flag::new(text, at));
            } else if !ended && is_option(text) {
                at += command.read_options(at, valued);
            } else {
                if command.operands.is_empty() {
                    valued = valued_options(family, Some(text));
                }
                let last = command.flags.last();
                let doubtful = last.is_some_and(|flag| flag.doubtful && flag.at + 1 == at);
                command.operands.push(Operand { word, doubtful, at });
            }
            at += 1;
        }
        Some(command)
    }

    /// Reads the options in one word, and returns how many more words they take.
    fn read_options(&mut self, at: usize, valued: Option<&str>) -> usize {
        let text = self.words[at].text.as_str();
        let next = self.words.get(at + 1).map(|word| word.text.as_str());
        let mut flag = Flag::new(text, at);
        let takes_value = |flag: &Flag| valued.is_some_and(|valued| flag.is_among(valued));
        if text.starts_with("--") || has_long_names_only(self.family) {
            if let Some((name, value)) = text.split_once('=') {
                (flag.name, flag.value) = (name, Some(value));
            }
        } else {
            for (start, letter) in text.char_indices().skip(1) {
                let (name, rest) = text[start..].split_at(letter.len_utf8());
                flag.name = name;
                if rest.is_empty() {
                    break;
                }
                if takes_value(&flag) || !rest.starts_with(char::is_alphanumeric) {
                    flag.value = Some(rest.strip_prefix('=').unwrap_or(rest));
                    break;
                }
                self.flags.push(Flag { word: None, ..flag });
            }
        }
        let takes_next = flag.value.is_none() && takes_value(&flag);
        if takes_next {
            flag.value = next;
        } else if flag.value.is_none() && valued.is_none() && !text.starts_with("--no-") {
            flag.value = next.filter(|next| !is_option(next));
            flag.doubtful = flag.value.is_some();
        }
        self.flags.push(flag);
        usize::from(takes_next)
    }

    pub(crate) fn operand(&self, index: usize) -> Option<&'a str> {
        self.operands.get(index).map(|operand| operand.word.text.as_str())
    }

    /// The operands from the one at `index` on.
    pub(crate) fn operands_from(&self, index: usize) -> impl Iterator<Item = &'a Word> {
        self.operands.iter().skip(index).map(|operand| operand.word)
    }

    pub(crate) fn has(&self, options: &str) -> bool {
        self.flags.iter().any(|flag| flag.is_among(options))
    }

    /// The value of the first of these options among the words before `end`.
    pub(crate) fn value_before(&self, end: usize, options: &str) -> Option<Word> {
        let flag = self.flags.iter().find(|flag| flag.at < end && flag.is_among(options))?;
        let value = flag.value?;
        let holder = self.words[flag.at..].iter().find(|word| word.text.ends_with(value))?;
        Some(holder.with(value))
    }

    pub(crate) fn value(&self, options: &str) -> Option<Word> {
        self.value_before(usize::MAX, options)
    }

    /// Which word the operand at `index` is, or the end.
    pub(crate) fn position(&self, index: usize) -> usize {
        self.operands.get(index).map_or(self.words.len(), |operand| operand.at)
    }
}

impl fmt::Display for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.words.iter().enumerate().try_for_each(|(at, word)| {
            f.write_str(if at == 0 { "" } else { " " })?;
            if word.known && (word.text.is_empty() || word.text.contains(char::is_whitespace)) {
                f.write_str(&shell_words::quote(&word.text))
            } else {
                f.write_str(&word.text)
            }
        })
    }
}

/// A sentence that starts with a dash, such as a list in a message, is no option.
fn is_option(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// Whether `word` is in a list that is separated by spaces.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}
