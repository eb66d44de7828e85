//! The diffs in a unified diff, or in a patch of Codex's own kind.

use model::ToolContent;

const FILE_HEADERS: [&str; 3] = ["*** Add File: ", "*** Update File: ", "*** Delete File: "];

/// One diff for each file of a patch that begins with `*** Begin Patch`.
pub(crate) fn files(patch: &str) -> Vec<ToolContent> {
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in patch.lines() {
        match FILE_HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
            Some(path) => sections.push((path.trim(), Vec::new())),
            None => sections.last_mut().into_iter().for_each(|(_, lines)| lines.push(line)),
        }
    }
    sections.into_iter().map(|(path, lines)| diff(path, lines)).collect()
}

pub(crate) fn unified(path: &str, hunks: &str) -> ToolContent {
    diff(path, hunks.lines().skip_while(|line| !line.starts_with("@@")))
}

/// A patch has only the lines around its changes, so those stand for the file.
fn diff<'a>(path: &str, lines: impl IntoIterator<Item = &'a str>) -> ToolContent {
    let (mut old, mut new) = (String::new(), String::new());
    for line in lines {
        let (mark, text) = line.split_at_checked(1).unwrap_or_default();
        for (side, own_mark) in [(&mut old, "-"), (&mut new, "+")] {
            if mark == own_mark || mark == " " || line.is_empty() {
                side.extend([text, "\n"]);
            }
        }
    }
    ToolContent::Diff { path: path.into(), old: Some(old).filter(|old| !old.is_empty()), new }
}
