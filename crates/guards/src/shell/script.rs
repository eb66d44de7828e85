//! Follows scripts and simple commands, into those that they start.

use super::syntax::{self, Parsed};
use super::walk::{Step, Walk};
use crate::act::Act;
use crate::programs::{self, Command, Inner, Via, Word};

const DEEPEST: usize = 40;
/// How many words a command is taken to have in text that does not parse.
const PLAIN_WORDS: usize = 24;
/// The text is judged anew for each file. What further files get is found after the turn.
const MOST_TEE_FILES: usize = 8;

impl Walk<'_> {
    /// Returns what the script prints, if the text tells. So do the functions for its parts.
    pub(super) fn script(&mut self, text: &str) -> Option<Word> {
        if !self.may_parse(text.len()) {
            return None;
        }
        // A line end of Windows would otherwise become part of a line's last word.
        self.is_plain &= !text.contains(['\r', '\u{feff}']);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let program = match syntax::parse(&text) {
            Some(Parsed::Whole(program)) => program,
            Some(Parsed::Flat(program)) => {
                self.is_plain = false;
                program
            }
            None => {
                self.plain_words(&text);
                return None;
            }
        };
        let outputs: Vec<_> =
            program.complete_commands.iter().map(|list| self.list(list)).collect();
        <[_; 1]>::try_from(outputs).ok().and_then(|[output]| output)
    }

    fn may_parse(&mut self, bytes: usize) -> bool {
        let left = self.unparsed.checked_sub(bytes).filter(|_| self.depth < DEEPEST);
        self.has_skipped |= left.is_none();
        left.inspect(|left| self.unparsed = *left).is_some()
    }

    /// Without a grammar nothing tells commands from data, so each word is taken to start one.
    pub(super) fn plain_words(&mut self, text: &str) {
        self.is_plain = false;
        let text = text.replace("\\\n", "").replace(['\'', '"', '\\'], "").replace('>', " > ");
        for line in text.split(['\n', ';', '&', '|', '(', ')', '`']) {
            let words: Vec<_> = line.split_whitespace().map(Word::known).collect();
            for start in 0..words.len() {
                let words = &words[start..words.len().min(start + PLAIN_WORDS)];
                match words {
                    [arrow, path, ..] if arrow.text == ">" => self.redirect_into(path),
                    _ => _ = self.report(words),
                }
            }
        }
    }

    pub(super) fn argv(&mut self, argv: &[String]) {
        match argv {
            // This is how some agents run every line, so here the shell is no wrapper.
            [shell, flag, line] if is_own_shell(shell) && matches!(&**flag, "-c" | "-lc") => {
                self.script(line)
            }
            _ => self.run(&argv.iter().map(Word::known).collect::<Vec<_>>(), None),
        };
    }

    pub(super) fn run(&mut self, words: &[Word], input: Option<Word>) -> Option<Word> {
        let command = self.report(words)?;
        self.follow(&command, input.as_ref());
        let Some(started) = programs::started(&command, input.as_ref()) else {
            return programs::output(&command, input, self.cwd.as_deref(), &self.root);
        };
        let is_script = |inner: &Inner| matches!(inner, Inner::Script(_));
        self.is_plain &= started.via != Via::Wrapper && !started.inner.iter().any(is_script);
        if matches!(command.family, "eval" | "command" | "builtin") {
            // These run in the shell itself, where a `cd` lasts.
            let outer = (self.via, self.depth);
            (self.via, self.depth) = (self.via.max(started.via), self.depth + 1);
            started.inner.iter().for_each(|inner| self.inner(inner, input.clone()));
            (self.via, self.depth) = outer;
            return None;
        }
        let mut input = input.filter(|_| command.family != "xargs");
        for inner in &started.inner {
            self.subshell(|walk| {
                walk.via = walk.via.max(started.via);
                if let Some(folder) = &started.cwd {
                    walk.enter(folder);
                }
                if command.family == "sh" && command.has("-c") {
                    for (number, value) in command.operands_from(1).take(10).enumerate() {
                        walk.assign(&number.to_string(), value.clone());
                    }
                }
                walk.inner(inner, input.take());
            });
        }
        None
    }

    fn inner(&mut self, inner: &Inner, input: Option<Word>) {
        match inner {
            Inner::Script(script) => _ = self.script(&script.text),
            Inner::Words(words) => {
                if self.may_parse(words.iter().map(|word| word.text.len() + 1).sum()) {
                    self.run(words, input);
                }
            }
        }
    }

    /// Reports a command and the paths that it changes.
    fn report<'w>(&mut self, words: &'w [Word]) -> Option<Command<'w>> {
        let command = Command::new(words)?;
        (self.visit)(Step::Run { command: &command, via: self.via });
        for (path, reach) in programs::changed_paths(&command) {
            self.touch(&path, reach, &[]);
        }
        Some(command)
    }

    /// Follows the commands that change what the shell knows, or that write what they are given.
    fn follow(&mut self, command: &Command, input: Option<&Word>) {
        let first = command.operands_from(0).next();
        match command.program {
            "cd" | "pushd" => {
                let home = || self.variable("HOME").unwrap_or(Word::unknown("~"));
                let folder = first.cloned().unwrap_or_else(home);
                self.enter(&folder);
            }
            "popd" => self.enter(&Word::known("-")),
            "export" | "local" | "declare" | "readonly" | "typeset" | "read" | "unset" => {
                for word in command.operands_from(0) {
                    match word.assignment() {
                        Some((name, value)) => self.assign(name, word.with(value)),
                        None if command.program == "export" => {}
                        None => self.assign(&word.text, Word::unknown(format!("${}", word.text))),
                    }
                }
            }
            "tee" => {
                let Some(text) = input else { return };
                for path in command.operands_from(0).take(MOST_TEE_FILES) {
                    self.write(path, command.has("-a --append"), text);
                }
            }
            "apply_patch" | "applypatch" => {
                let patch = first.or(input).map_or("", |patch| &patch.text);
                Act::from_patch(patch).iter().for_each(|act| self.act(act));
            }
            _ => {}
        }
    }
}

fn is_own_shell(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("/bin", path));
    programs::listed("/bin /usr/bin /usr/local/bin /opt/homebrew/bin", folder)
        && programs::family(name) == "sh"
}
