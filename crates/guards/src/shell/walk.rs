//! What the shell knows as it goes through a call, and the steps that it reports.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::act::{Act, Place, Reach, resolve};
use crate::lines::added_lines;
use crate::programs::{Command, Via, Word};

const LONGEST_PATH: usize = 4096;
/// How many of the latest assignments are remembered.
const MOST_VARIABLES: usize = 100;

/// One thing that a call would do.
pub(crate) enum Step<'a> {
    Run {
        command: &'a Command<'a>,
        via: Via,
    },
    /// A change in the working tree. The path is from its root, and may hold a shell's wildcards.
    Change {
        path: &'a str,
        reach: Reach,
        added: &'a [(u32, &'a str)],
        by_shell: bool,
    },
}

/// Reports each step of a call, and returns whether the call is plain enough to be allowed.
pub(crate) fn walk(acts: &[Act], place: &Place, visit: &mut dyn FnMut(Step)) -> bool {
    let root = resolve(&place.root, Path::new(""));
    let mut walk = Walk {
        cwd: Some(resolve(&root, &place.cwd).into()),
        previous_cwd: None,
        root,
        home: place.home.as_deref(),
        old_text: place.old_text,
        variables: Vec::new(),
        via: Via::Direct,
        depth: 0,
        unparsed: 4 << 20,
        has_skipped: false,
        unspent: 256 << 10,
        is_plain: true,
        visit,
    };
    for act in acts {
        walk.act(act);
        match act {
            _ if !std::mem::take(&mut walk.has_skipped) => {}
            Act::Shell { line, .. } => walk.plain_words(line),
            Act::Exec { argv, .. } => walk.plain_words(&argv.join(" ")),
            Act::Write { .. } | Act::Move { .. } | Act::Delete { .. } => {}
        }
    }
    walk.is_plain
}

pub(super) struct Walk<'a> {
    pub(super) root: PathBuf,
    pub(super) home: Option<&'a Path>,
    old_text: fn(&Path) -> Option<String>,
    /// `None` after a `cd` to where the line does not tell.
    pub(super) cwd: Option<Rc<Path>>,
    previous_cwd: Option<Rc<Path>>,
    variables: Vec<(String, Word)>,
    pub(super) via: Via,
    pub(super) depth: usize,
    /// The bytes that may still be parsed. A script within a script is parsed again.
    pub(super) unparsed: usize,
    /// A part was too deep or too long to follow, so the whole line is yet to be judged by its words.
    pub(super) has_skipped: bool,
    /// The bytes that loops, variables and lists in braces may still add to the work.
    unspent: usize,
    /// So far all is literal, with no wrapper, no variable and no redirection into a file.
    pub(super) is_plain: bool,
    pub(super) visit: &'a mut dyn FnMut(Step),
}

impl Walk<'_> {
    pub(super) fn act(&mut self, act: &Act) {
        let by_shell = self.depth > 0;
        match act {
            Act::Shell { line, cwd } => self.within(cwd.as_deref(), |walk| _ = walk.script(line)),
            Act::Exec { argv, cwd } => self.within(cwd.as_deref(), |walk| walk.argv(argv)),
            Act::Write { path, old, new } => {
                let [old, new] = [old, new].map(|text| text.as_deref().unwrap_or_default());
                self.change(path, Reach::File, &added_lines(old, new), by_shell);
            }
            Act::Move { from, to } => {
                self.change(from, Reach::Tree, &[], by_shell);
                self.change(to, Reach::Folder, &[], by_shell);
            }
            Act::Delete { path } => self.change(path, Reach::Tree, &[], by_shell),
        }
    }

    fn within(&mut self, cwd: Option<&Path>, work: impl FnOnce(&mut Self)) {
        self.subshell(|walk| {
            if let Some(cwd) = cwd {
                walk.cwd = walk.locate(cwd).map(Rc::from);
            }
            work(walk);
        });
    }

    /// Does `work`, and forgets its `cd` and its variables.
    pub(super) fn subshell<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.cwd.clone(), self.previous_cwd.clone(), self.via, self.depth);
        let variables = self.variables.len();
        self.depth += 1;
        let result = work(self);
        (self.cwd, self.previous_cwd, self.via, self.depth) = before;
        self.variables.truncate(variables);
        result
    }

    /// Whether there is room for this much extra work.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        self.unspent.checked_sub(bytes).inspect(|left| self.unspent = *left).is_some()
    }

    pub(super) fn assign(&mut self, name: &str, value: Word) {
        self.is_plain = false;
        self.variables.push((name.to_owned(), value));
    }

    pub(super) fn variable(&mut self, name: &str) -> Option<Word> {
        let path = |path: &Path| Word::known(path.to_string_lossy());
        let mut latest = self.variables.iter().rev().take(MOST_VARIABLES);
        let value = match (latest.find(|(known, _)| known == name), name) {
            (Some((_, value)), _) if value.text.len() > self.unspent => return None,
            (Some((_, value)), _) => value.clone(),
            (None, "PWD") => path(self.cwd.as_deref()?),
            (None, "HOME") => path(self.home?),
            (None, "CLAUDE_PROJECT_DIR") => path(&self.root),
            _ => return None,
        };
        self.spend(value.text.len()).then_some(value)
    }

    pub(super) fn enter(&mut self, folder: &Word) {
        let next = match path_in(folder) {
            _ if folder.text == "-" => self.previous_cwd.clone(),
            path => path.and_then(|path| self.locate(path)).map(Rc::from),
        };
        self.previous_cwd = std::mem::replace(&mut self.cwd, next);
    }

    /// Reports that a command changes the path in `word`, if the line tells where that is.
    pub(super) fn touch(&mut self, word: &Word, reach: Reach, added: &[(u32, &str)]) {
        if let Some(path) = path_in(word) {
            self.change(path, reach, added, true);
        }
    }

    /// Reports the lines that writing `text` adds to the file in `word`.
    pub(super) fn write(&mut self, word: &Word, appends: bool, text: &Word) {
        if let Some(old) = if appends { Some(String::new()) } else { self.text_of(word) } {
            self.touch(word, Reach::File, &added_lines(&old, &text.text));
        }
    }

    /// What the file in `word` holds now. A line can name one many times, so reading is paid for.
    fn text_of(&mut self, word: &Word) -> Option<String> {
        let path = self.locate(path_in(word)?).filter(|_| word.known && self.unspent > 0)?;
        let text = (self.old_text)(&path)?;
        self.unspent = self.unspent.saturating_sub(256 + text.len() / 16);
        Some(text)
    }

    fn change(&mut self, path: &Path, reach: Reach, added: &[(u32, &str)], by_shell: bool) {
        let inside = self.locate(path).and_then(|path| match path.strip_prefix(&self.root) {
            Ok(inside) => Some(inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")),
            Err(_) => (reach == Reach::Tree && self.root.starts_with(&path)).then(String::new),
        });
        match inside {
            Some(path) => (self.visit)(Step::Change { path: &path, reach, added, by_shell }),
            // No path guard can allow an edit outside the tree.
            None => self.is_plain &= by_shell,
        }
    }

    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let base = if path.has_root() { &self.root } else { self.cwd.as_deref()? };
        Some(resolve(base, path)).filter(|path| path.as_os_str().len() <= LONGEST_PATH)
    }
}

/// A word that starts with an unknown part may lead anywhere.
fn path_in(word: &Word) -> Option<&Path> {
    let is_adrift = !word.known && word.text.starts_with(['$', '`', '~']);
    (!is_adrift && !word.text.is_empty()).then(|| Path::new(&word.text))
}
