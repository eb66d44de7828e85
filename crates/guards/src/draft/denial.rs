//! The guard that would have stopped a denied call, or the change of an undone file.

use super::vocabulary::{self, WITH_SUBCOMMANDS, exact_path, is_simple};
use crate::act::{Act, Place};
use crate::guard::{Check, Effect, Guard};
use crate::programs::{self, Command, Via, listed};
use crate::shell::{Step, walk};

const MOST_STEPS: usize = 200;

/// Nobody denies a line because of these.
const NEVER_MEANT: &str = "cd pushd popd pwd echo printf true false : test [ set export local read \
    unset exit return source . sleep which command";
const ONLY_LOOKS: &str = "awk cat cut diff find grep head jq less ls nl rg sed sort tail tee tr uniq \
    wc mkdir status log show add fetch";
const HARD_TO_UNDO: &str = "push publish install i ci uninstall reset clean rebase merge delete \
    destroy apply deploy rm kill pkill";

/// A deny guard, and what to call it in the rule's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub guard: Guard,
    pub name: String,
}

/// Picks the command or path that matters in a denied call. `words` is what the user said of it.
pub fn draft_denial(acts: &[Act], place: &Place, words: &str) -> Option<Draft> {
    let said = Said::new(words);
    let mut best: Option<(Weight, Draft)> = None;
    let mut steps = 0..MOST_STEPS;
    walk(acts, place, &mut |step| {
        let candidate = steps.next().and_then(|_| match step {
            Step::Run { command, via } => for_command(command, via, &said),
            Step::Change { path, .. } => for_path(path, &said),
        });
        if let Some(candidate) = candidate
            && best.as_ref().is_none_or(|best| candidate.0 > best.0)
        {
            best = Some(candidate);
        }
    });
    best.map(|(_, draft)| draft)
}

/// Whether the words ask for another program in place of this call's, as "we use pnpm" does for `npm i`.
pub fn is_replaced(acts: &[Act], place: &Place, words: &str) -> bool {
    let Some(draft) = draft_denial(acts, place, words) else { return false };
    let (said, program) = (Said::new(words), draft.name.split(' ').next().unwrap_or_default());
    // "Use just one file" names no program, and whoever uses `npx` uses `npm` too.
    let mut rivals = vocabulary::rivals(program).filter(|it| !listed("just make npx", it));
    program != "npx" && !said.recommends(program) && rivals.any(|it| said.recommends(it))
}

/// The guard for one file. `path` is from the root, with `/` between folders.
pub fn draft_path(path: &str) -> Option<Draft> {
    let draft = draft(Check::Path { pattern: exact_path(path) }, path.into());
    draft.filter(|_| !path.contains(['\n', '\r']) && path.trim() == path)
}

fn draft(check: Check, name: String) -> Option<Draft> {
    let guard = Guard::new(check, Effect::Deny);
    guard.validate().is_ok().then_some(Draft { guard, name })
}

/// How many of its words the user named, and then how likely it is to be meant anyway.
type Weight = (usize, u8);

fn for_path(path: &str, said: &Said) -> Option<(Weight, Draft)> {
    let folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
    let is_named = |path: &&str| said.names(path) || said.names(programs::file_name(path));
    let named = [path].into_iter().chain(folders.rev()).find(is_named);
    let path = named.unwrap_or(path);
    let draft = draft_path(path).filter(|_| !path.contains(['*', '`']))?;
    Some(((usize::from(named.is_some()), 1), draft))
}

fn for_command(command: &Command, via: Via, said: &Said) -> Option<(Weight, Draft)> {
    let program = command.program;
    if listed(NEVER_MEANT, program) || !is_simple(program) {
        return None;
    }
    let wraps = programs::started(command, None).is_some();
    let mut words = vec![vocabulary::program_names(program).unwrap_or(program)];
    let subcommand = if programs::is_interpreter(command.family) {
        let is_about_script = !said.names_any(words[0]) && !said.mentions("uv");
        command
            .operand(0)
            .filter(|it| is_about_script && !wraps && is_simple(it))
            .into_iter()
            .collect()
    } else if wraps && !listed(WITH_SUBCOMMANDS, command.family) {
        Vec::new()
    } else {
        vocabulary::subcommand(command)
    };
    let names = |word| vocabulary::subcommand_names(command.family, word).unwrap_or(word);
    words.extend(subcommand.iter().copied().map(names));
    let drastic = vocabulary::drastic_options(command);
    let named = command.flags.iter().filter_map(|flag| flag.word);
    let named = named.filter(|word| word.starts_with("--") && is_simple(word) && said.names(word));
    let is_new = |word: &&str| !drastic.iter().any(|names| names.split('|').any(|it| it == *word));
    words.extend(drastic.iter().copied().chain(named.filter(is_new)));
    if via == Via::Environment && words.len() == 1 {
        return None;
    }

    let verb = subcommand.last().copied().unwrap_or(program);
    let likelihood = match verb {
        _ if wraps => 0,
        // "We use pnpm" is about the line's `npm`, however drastic the rest is.
        _ if vocabulary::rivals(command.family).any(|rival| said.mentions(rival)) => {
            6 + u8::from(listed(HARD_TO_UNDO, verb))
        }
        _ if !drastic.is_empty() => 5,
        verb if listed(HARD_TO_UNDO, verb) || verb == "add" && program != "git" => 4,
        verb if listed(ONLY_LOOKS, verb) => 0,
        "commit" => 3,
        _ => 2,
    };
    let mentions = words.iter().filter(|word| said.names_any(word)).count();
    let check = Check::Command { pattern: words.join(" ") };
    let name = Guard::new(check.clone(), Effect::Deny).name().replace("rm -r -f", "rm -rf");
    Some(((mentions, likelihood), draft(check, name)?))
}

/// The user's words.
struct Said {
    words: Vec<String>,
}

impl Said {
    fn new(text: &str) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || ",;!?`\"()".contains(c));
        let words = words.map(|word| word.replace(['\'', '’'], "")).filter(|word| !word.is_empty());
        Self { words: words.take(500).map(|word| Self::bare(&word)).collect() }
    }

    fn bare(word: &str) -> String {
        word.trim_start_matches('-').trim_end_matches(['.', ':', '/']).to_lowercase()
    }

    fn mentions(&self, word: &str) -> bool {
        self.words.contains(&Self::bare(word))
    }

    /// Whether the word is named as the fault. In "use pnpm" it is named as the cure.
    fn names(&self, word: &str) -> bool {
        self.places(word).any(|at| !self.is_cure(at))
    }

    fn recommends(&self, word: &str) -> bool {
        self.places(word).any(|at| self.is_cure(at))
    }

    fn places(&self, word: &str) -> impl Iterator<Item = usize> {
        let word = Self::bare(word);
        (0..self.words.len()).filter(move |at| word.len() > 1 && self.words[*at] == word)
    }

    fn is_cure(&self, at: usize) -> bool {
        let is = |at: Option<usize>, list| at.is_some_and(|at| listed(list, &self.words[at]));
        is(at.checked_sub(1), "use using prefer try")
            && !is(at.checked_sub(2), "dont never not stop no avoid ever")
    }

    fn names_any(&self, alternatives: &str) -> bool {
        alternatives.split('|').any(|word| self.names(word))
    }
}
