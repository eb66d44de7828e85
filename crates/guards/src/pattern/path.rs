//! Paths in the syntax of gitignore, and whether a change reaches one of them.

use gix_glob::pattern::{Case, Mode};
use gix_glob::wildmatch;

use crate::act::Reach;
use crate::braces;
use crate::guard::{Invalid, refuse_if};

const WILDCARDS: [char; 3] = ['*', '?', '['];
const SLASHES_MATCH_SLASHES: wildmatch::Mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
const MOST_LINES: usize = 100;
/// How many of a path's folders are tried, from the top.
const DEEPEST_FOLDER: usize = 32;

pub(crate) struct PathPattern {
    lines: Vec<Line>,
}

struct Line {
    glob: gix_glob::Pattern,
    /// The names that it starts with, up to the first wildcard. They are taken to exist.
    stem: Vec<String>,
}

impl PathPattern {
    pub(crate) fn new(pattern: &str) -> Result<Self, Invalid> {
        let lines = pattern.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        let lines = lines.flat_map(braces::expand).filter_map(|line| Line::new(&line).transpose());
        let lines = lines.take(MOST_LINES + 1).collect::<Result<Vec<_>, _>>()?;
        refuse_if(lines.len() > MOST_LINES, "The pattern names too many paths. Use wildcards.")?;
        refuse_if(
            lines.iter().all(|line| line.glob.is_negative()),
            "The pattern names no path. A line with `#` is a comment, and one with `!` an exception.",
        )?;
        Ok(Self { lines })
    }

    /// Whether it names this file or a folder above it. The nearest name decides.
    pub(crate) fn matches(&self, path: &str) -> bool {
        self.names(path.trim_start_matches('/'), false)
    }

    fn names(&self, path: &str, is_folder: bool) -> bool {
        let decide = |path: &str, is_folder| {
            let name = path.rfind('/').map(|slash| slash + 1);
            let line = self.lines.iter().rev().find(|line| {
                let (case, mode) = (Case::Sensitive, SLASHES_MATCH_SLASHES);
                line.glob.matches_repo_relative_path(path.into(), name, Some(is_folder), case, mode)
            });
            line.map(|line| !line.glob.is_negative())
        };
        let folders = path.match_indices('/').take(DEEPEST_FOLDER);
        let by_folder = || folders.filter_map(|(end, _)| decide(&path[..end], true)).last();
        !path.is_empty() && decide(path, is_folder).or_else(by_folder).unwrap_or(false)
    }

    /// Whether a change at `target`, which may hold a shell's wildcards, reaches a path of these.
    pub(crate) fn is_reached(&self, target: &str, reach: Reach) -> bool {
        let reaches_stem = |line: &Line| {
            let mut stem = line.stem.iter();
            let mut names = target.split('/').filter(|name| !name.is_empty());
            let leads_there = names.all(|name| stem.next().is_some_and(|it| expands_to(name, it)));
            let is_whole = line.glob.first_wildcard_pos.is_none();
            leads_there
                && !line.glob.is_negative()
                && !line.stem.is_empty()
                && match reach {
                    Reach::Tree => true,
                    Reach::Folder => stem.len() == 0,
                    Reach::File => {
                        stem.len() == 0 && is_whole && !line.glob.mode.contains(Mode::MUST_BE_DIR)
                    }
                }
        };
        // Removing `src` surely removes a match of `src/**/*.snap`, but `.` none of `*.snap`.
        self.names(target, reach != Reach::File) || self.lines.iter().any(reaches_stem)
    }
}

impl Line {
    fn new(line: &str) -> Result<Option<Self>, Invalid> {
        let (sign, path) = line.split_at(usize::from(line.starts_with('!')));
        refuse_if(
            path.starts_with("~/") || path.split('/').any(|name| name == ".."),
            "Paths start from the top of the working tree, and cannot leave it.",
        )?;
        refuse_if(path.contains(", "), "Put each path on a line of its own, or write `{a,b}`.")?;
        let mut escaped = path.split('\\').skip(1).filter_map(|after| after.chars().next());
        refuse_if(
            path.ends_with('\\') || escaped.any(char::is_alphanumeric),
            "Write `/` between folders. `\\` only makes a wildcard plain.",
        )?;
        let last_class = path.rsplit_once('[').filter(|(before, _)| !before.ends_with('\\'));
        refuse_if(
            last_class.is_some_and(|(_, after)| !after.contains(']')),
            "A `[` is not closed. Write `\\[` for the character itself.",
        )?;
        refuse_if(
            path.matches("**").count() > 3 || path.matches('*').count() > 12,
            "A path has at most three `**`, and twelve stars in all.",
        )?;
        let path = path.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(path);
        refuse_if(matches!(path, "." | "/"), "Write `**` for every path.")?;
        let names = path.split('/').filter(|name| !name.is_empty());
        let stem = names.take_while(|name| !name.contains(WILDCARDS) && !name.contains('\\'));
        let stem = stem.map(String::from).collect();
        Ok(gix_glob::parse([sign, path].concat()).map(|glob| Self { glob, stem }))
    }
}

/// A shell's wildcard leaves out hidden files.
fn expands_to(glob: &str, name: &str) -> bool {
    glob == name
        || glob.contains(WILDCARDS)
            && glob.starts_with('.') == name.starts_with('.')
            && gix_glob::wildmatch(glob.into(), name.into(), SLASHES_MATCH_SLASHES)
}
