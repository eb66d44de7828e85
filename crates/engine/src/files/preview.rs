//! Shows a file that an agent named.

use std::{
    env,
    path::{Path, PathBuf},
};

use documents::File;
use markdown::Document;
use model::{Context, Error, ErrorCode, Preview, Result, Session};

use crate::{quote::fenced, workspace};

/// Colouring more than this would keep the user waiting.
const MAX_COLOURED_BYTES: usize = 200 * 1024;

pub(crate) fn preview(session: &Session, path: &str, outside: bool) -> Result<Preview> {
    let path = resolve(session, path)?;
    let folders = [Path::new(&session.project.root), &workspace::checkout(Path::new(&session.dir))];
    if !outside && !folders.iter().any(|folder| path.starts_with(folder)) {
        return Err(Error::coded(
            ErrorCode::Outside,
            format!("{} is outside the project.", path.display()),
        ));
    }
    let text = File::read(&path)?.text();
    if text.contains('\0') {
        return Err(Error::new(format!("{} is not a text file.", path.display())));
    }
    let language = path
        .extension()
        .or(path.file_name())
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|it: char| !it.is_alphanumeric(), "");
    let source = fenced(&language, &text);
    let blocks = if text.len() > MAX_COLOURED_BYTES {
        Document::finished(source).blocks()
    } else {
        markdown::render(&source)
    };
    Ok(Preview { path: path.display().to_string(), blocks })
}

/// The window asks this without a click, so it must not make Windows look up a path on another host.
pub(crate) fn is_file(session: &Session, path: &str) -> bool {
    let start = path.strip_prefix("file://").unwrap_or(path).as_bytes();
    let is_remote = matches!(start, [b'/' | b'\\', b'/' | b'\\' | b'?', ..]);
    !is_remote && resolve(session, path).is_ok_and(|path| path.is_file())
}

/// The real path, so that a link cannot pass for a file of the project.
pub(crate) fn resolve(session: &Session, path: &str) -> Result<PathBuf> {
    let named = match path.strip_prefix("~/").zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => Path::new(&session.dir).join(path.strip_prefix("file://").unwrap_or(path)),
    };
    dunce::canonicalize(&named).context(format_args!("Cannot open {}", named.display()))
}
