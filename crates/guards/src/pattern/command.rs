//! A program and its words, such as `git push --force|-f`.

use crate::guard::{Effect, Invalid, refuse_if};
use crate::programs::{self, Command, Flag, Via, Word};

const MOST_WORDS: usize = 32;

/// The alternatives for one word.
type Choices = Vec<String>;

pub(crate) struct CommandPattern {
    program: Choices,
    operands: Vec<Choices>,
    /// `-X POST` is kept as `-X=POST`, where `-X` is known to take a value.
    options: Vec<Choices>,
}

impl CommandPattern {
    pub(crate) fn new(pattern: &str, effect: Effect) -> Result<Self, Invalid> {
        let (program, words) = split(pattern)?;
        refuse_if(
            effect == Effect::Allow && program.iter().any(|name| name.contains('/')),
            "A program that is named by its path is never allowed. Give its bare name.",
        )?;
        let program: Choices =
            program.iter().map(|name| programs::file_name(name).into()).collect();
        let family = programs::family(&program[0]);
        let (mut operands, mut options) = (Vec::<Choices>::new(), Vec::new());
        let (mut words, mut ended) = (words.into_iter().peekable(), false);
        let signs: &[char] = if programs::takes_toolchain(family) { &['-', '+'] } else { &['-'] };
        let is_option = |choice: &String| choice.len() > 1 && choice.starts_with(signs);
        while let Some(word) = words.next() {
            if ended || !word.iter().any(is_option) {
                operands.push(word);
                continue;
            }
            refuse_if(
                !word.iter().all(is_option),
                "The alternatives of one word must all be options, or none. Make two guards.",
            )?;
            ended = word == ["--"];
            let valued = programs::valued_options(family, operands.first().map(|first| &*first[0]));
            let takes_value = valued.is_some_and(|valued| programs::listed(valued, &word[0]));
            options.push(match words.next_if(|next| takes_value && !is_option(&next[0])) {
                Some(values) => {
                    let with = |name| values.iter().map(move |value| format!("{name}={value}"));
                    word.iter().flat_map(with).collect()
                }
                None => word,
            });
        }
        Ok(Self { program, operands, options })
    }

    /// Whether any reading of the command matches.
    pub(crate) fn stops(&self, command: &Command, via: Via) -> bool {
        // A guard on bare `pytest` is most often there to ask for `uv run pytest`.
        let is_bare = self.operands.is_empty() && self.options.is_empty();
        !(is_bare && via == Via::Environment)
            && any_fits(&self.program, command.program)
            && self.has_options(command, true)
            && self.readings(command).0
    }

    /// Whether every reading of the command matches.
    pub(crate) fn allows(&self, command: &Command) -> bool {
        let is_named = |flag: &Flag| {
            self.options.iter().flatten().any(|option| flag_fits(option, flag, false))
        };
        let injects = |flag: &Flag| {
            // Only before git's subcommand does `-c` set a setting.
            let is_setting = command.family == "git" && flag.at < command.position(0);
            flag.is_among(programs::injecting_options(command.family))
                || is_setting && flag.is("-c")
        };
        command.words[0].text == command.program
            && any_fits(&self.program, command.program)
            && self.has_options(command, false)
            && self.readings(command).1
            && command.flags.iter().all(|flag| !injects(flag) || is_named(flag))
    }

    fn has_options(&self, command: &Command, if_doubtful: bool) -> bool {
        let has =
            |option: &str| command.flags.iter().any(|flag| flag_fits(option, flag, if_doubtful));
        let has_each_letter = |option: &str| {
            let letters = option.strip_prefix('-').filter(|letters| letters.len() > 1);
            letters.is_some_and(|letters| {
                letters.chars().all(|c| c.is_ascii_alphabetic() && has(&format!("-{c}")))
            })
        };
        self.options.iter().all(|word| word.iter().any(|it| has(it) || has_each_letter(it)))
    }

    /// Whether the leading operands match in some reading, and in all.
    fn readings(&self, command: &Command) -> (bool, bool) {
        // Bit `n` is set while a reading has matched `n` words.
        let (mut open, complete) = (1_u64, 1 << self.operands.len());
        let mut none_failed = true;
        for operand in &command.operands {
            if open & !complete == 0 {
                break;
            }
            let mut next = if operand.doubtful { open } else { open & complete };
            for (n, word) in self.operands.iter().enumerate().filter(|(n, _)| open >> n & 1 == 1) {
                let fits = any_fits(word, &operand.word.text);
                next |= u64::from(fits) << (n + 1);
                none_failed &= fits;
            }
            open = next;
        }
        (open & complete != 0, none_failed && open == complete)
    }
}

/// The program and the other words.
fn split(pattern: &str) -> Result<(Choices, Vec<Choices>), Invalid> {
    refuse_if(
        pattern.contains('\\') || pattern.starts_with(['^', '(']),
        "A command pattern is no regular expression. Write a program and words, with `|` and `*`.",
    )?;
    let words = shell_words::split(pattern);
    let words = words.map_err(|_| Invalid("A quote in the pattern is not closed.".into()))?;
    let is_operator = |word: &String| programs::listed("| || & && > >> <", word);
    refuse_if(
        pattern.trim().contains('\n')
            || words.iter().any(|it| is_operator(it) || it.ends_with(';')),
        "A pattern is one command. Make a guard for each, and put no space around `|`.",
    )?;
    if words.len() > MOST_WORDS {
        return Err(Invalid(format!("A command pattern has at most {MOST_WORDS} words.")));
    }
    let mut words: Vec<Choices> =
        words.iter().map(|word| word.split('|').map(String::from).collect()).collect();
    refuse_if(
        words.iter().flatten().any(String::is_empty),
        "An alternative is empty. `|` needs a word on each side, with no space.",
    )?;
    let is_no_program =
        |name: &String| name.starts_with('-') || Word::known(name).assignment().is_some();
    refuse_if(
        words.first().is_none_or(|program| program.iter().any(is_no_program)),
        "A command pattern starts with a program, as in `git push --force`.",
    )?;
    Ok((words.remove(0), words))
}

fn flag_fits(option: &str, flag: &Flag, if_doubtful: bool) -> bool {
    let value = flag.value.filter(|_| if_doubtful || !flag.doubtful);
    let with_value = option.split_once('=').zip(value);
    flag.is(option)
        || with_value.is_some_and(|((name, wanted), value)| flag.is(name) && fits(wanted, value))
        || flag.word.is_some_and(|word| fits(option, word))
}

fn any_fits(choices: &Choices, text: &str) -> bool {
    choices.iter().any(|choice| fits(choice, text))
}

/// `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let text = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let mut parts = middle.split('*');
    text.and_then(|text| parts.try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}
