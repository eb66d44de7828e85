//! Where a folder's repository is, read from the files of git. A hook has no time to start git.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::fingerprint::remote_key;

pub(super) struct WorkingTree {
    pub top: PathBuf,
    /// The folder that holds the repository's settings, and that its worktrees share.
    common: PathBuf,
}

impl WorkingTree {
    /// The innermost working tree around `dir`, which must be a real path.
    pub(super) fn around(dir: &Path) -> Option<Self> {
        dir.ancestors().find_map(|top| {
            let mark = top.join(".git");
            let own = match read(&mark) {
                Some(link) => top.join(link.strip_prefix("gitdir:")?.trim()),
                None => mark.join("HEAD").is_file().then_some(mark)?,
            };
            let common = read(&own.join("commondir")).map_or(own.clone(), |it| own.join(it.trim()));
            Some(Self { top: top.into(), common: dunce::canonicalize(&common).unwrap_or(common) })
        })
    }

    pub(super) fn main_checkout(&self) -> &Path {
        self.common.parent().filter(|_| self.common.ends_with(".git")).unwrap_or(&self.top)
    }

    /// The working tree that this one is a submodule of.
    pub(super) fn superproject(&self) -> Option<Self> {
        let outer = Self::around(self.top.parent()?)?;
        (self.common != outer.common && self.common.starts_with(&outer.common)).then_some(outer)
    }

    /// The key of its remote. Files that the repository's settings include are not read.
    pub(super) fn remote(&self) -> Option<String> {
        let settings = read(&self.common.join("config"))?;
        let urls = remote_urls(&settings);
        let url = urls.get("origin").or(urls.values().next())?;
        remote_key(self.main_checkout(), url)
    }
}

/// Reading a pipe would never end.
fn read(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
}

/// The last URL of each remote, by its name.
fn remote_urls(settings: &str) -> BTreeMap<&str, String> {
    let (mut urls, mut remote) = (BTreeMap::new(), None);
    for mut line in settings.lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            let section = header.split_once([' ', '\t', '.']);
            let name = section.filter(|(section, _)| section.eq_ignore_ascii_case("remote"));
            (remote, line) = (name.map(|(_, name)| name.trim().trim_matches('"')), rest);
        }
        if let (Some(remote), Some((key, value))) = (remote, line.split_once('='))
            && key.trim().eq_ignore_ascii_case("url")
        {
            urls.insert(remote, unquoted(value));
        }
    }
    urls
}

/// A value without its quotes, its escapes and the comment after it.
fn unquoted(value: &str) -> String {
    let (mut plain, mut is_quoted, mut letters) = (String::new(), false, value.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => plain.extend(letters.next()),
            _ => plain.push(letter),
        }
    }
    plain.trim().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remotes_are_read_as_people_write_them() {
        let settings = "[core]\r\nurl = no\r\n[Remote \"origin\"] # Ours\r\n\tURL=\"git@host:a#b\" ; Old\r\n\
                        # url = no\r\n\tpushurl = no\r\n[remote.disk] url = C:\\\\code\r\n";
        let urls = [("disk", r"C:\code".to_owned()), ("origin", "git@host:a#b".to_owned())];
        assert_eq!(remote_urls(settings), urls.into());
    }
}
