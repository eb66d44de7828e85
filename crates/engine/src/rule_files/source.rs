//! An instruction file on disk.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use documents::File;
use model::{Context, Error, Problem, Result, RuleFile};

use super::outline::Outline;

pub(super) struct Source {
    /// For a link, its target.
    pub path: PathBuf,
    /// `path` from the project's root.
    pub name: String,
    /// `None` if there is no file yet.
    pub file: Option<File>,
}

impl Source {
    pub(super) fn open(root: &Path, file: RuleFile) -> Result<Self> {
        let root =
            dunce::canonicalize(root).context(format_args!("Cannot open {}", root.display()))?;
        let named = root.join(file.name());
        let path = match dunce::canonicalize(&named) {
            Err(error) if error.kind() == ErrorKind::NotFound && !named.is_symlink() => {
                return Ok(Self { path: named, name: file.name().into(), file: None });
            }
            found => found.context(format_args!("Cannot follow the link {}", named.display()))?,
        };
        // A cloned repository must not be able to aim an export at any file of the user's.
        let name = path.strip_prefix(&root).ok().filter(|name| !name.starts_with(".git"));
        let name = name.ok_or_else(|| {
            Error::new(format!(
                "{} is a link to {}, which is not one of the project's files. Frond leaves it alone.",
                file.name(),
                path.display()
            ))
        })?;
        Ok(Self { name: name.display().to_string(), file: Some(File::read(&path)?), path })
    }

    /// The file, and then `AGENTS.md` if the file is a `CLAUDE.md` that imports it.
    pub(super) fn with_import(root: &Path, file: RuleFile) -> Result<(Self, Option<Self>)> {
        let source = Self::open(root, file)?;
        let imports = |text: String| {
            Outline::of(&text).imports.iter().any(|path| path == RuleFile::Agents.name())
        };
        let follows = file == RuleFile::Claude
            && source.name == file.name()
            && source.file.as_ref().map(File::text).is_some_and(imports);
        let imported = follows.then(|| Self::open(root, RuleFile::Agents)).transpose()?;
        let imported = imported.filter(|imported| imported.path != source.path);
        Ok((source, imported))
    }

    pub(super) fn text(&self) -> Result<String> {
        let text = self.file.as_ref().map(File::checked_text).transpose();
        Ok(text.map_err(|problem| self.unusable(&problem))?.unwrap_or_default())
    }

    /// The version that holds `text`, in this file's encoding and with its line ends.
    pub(super) fn with_text(&self, text: &str) -> Result<File> {
        match &self.file {
            Some(file) => file.with_text(text).map_err(|problem| self.unusable(&problem)),
            None => Ok(File::from_bytes(text.into())),
        }
    }

    fn unusable(&self, Problem { line, cause }: &Problem) -> Error {
        Error::new(format!("{}, line {line}: {cause}", self.name))
    }
}
