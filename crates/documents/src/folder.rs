use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use model::{Context, DocumentKey, DocumentKind, Error, ErrorCode, Problem, Result, SessionId};

use crate::{
    Anchor, Checker, Entry, EntryDraft, File, checkout::Checkout, disk, entry,
    file::MAX_FILE_BYTES, names::is_file_stem, plan, sharing,
};

const EXTENSIONS: [&str; 2] = [".md", ".MD"];
/// How often a write starts again because another program changed the file under it.
const ATTEMPTS: usize = 3;

/// A project's `.frond` folder.
#[derive(Clone, Debug)]
pub struct Folder {
    project_root: PathBuf,
}

impl Folder {
    /// Touches nothing: folders are made by the first write.
    pub fn new(project_root: impl Into<PathBuf>) -> Self {
        Self { project_root: project_root.into() }
    }

    /// Where `key` is or would be. Names with a path in them and symbolic links are refused.
    pub fn path(&self, key: &DocumentKey) -> Result<PathBuf> {
        let folder = self.subfolder(key.kind)?;
        if !is_file_stem(&key.name) {
            return Err(Error::new(format!(
                "{:?} cannot name a file in {}. Use a name with no slash and no leading dot.",
                key.name,
                folder.display()
            )));
        }
        refuse_link(self.place(key))
    }

    /// Like [`Folder::path`], but unchecked: for naming a listed file in a report, never for opening it.
    pub fn place(&self, key: &DocumentKey) -> PathBuf {
        let folder = self.frond().join(subfolder_name(key.kind));
        let [usual, capitals] = EXTENSIONS.map(|it| folder.join(format!("{}{it}", key.name)));
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        if !exists(&usual) && exists(&capitals) { capitals } else { usual }
    }

    /// Reads a regular file of at most 1 MiB. An absent one gives [`ErrorCode::Missing`].
    pub fn read(&self, key: &DocumentKey) -> Result<File> {
        let path = self.path(key)?;
        read_if_present(&path)?.ok_or_else(|| missing(&path))
    }

    /// The `.md` files of one kind, sorted, including those that [`Folder::read`] would refuse.
    pub fn list(&self, kind: DocumentKind) -> Result<Vec<DocumentKey>> {
        let folder = self.subfolder(kind)?;
        let children = match fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            children => children.context(format!("Cannot list {}", folder.display()))?,
        };
        let mut keys = Vec::new();
        for child in children.iter().filter(|it| !it.file_type().is_ok_and(|kind| kind.is_dir())) {
            let name = child.file_name();
            let name = name.to_string_lossy();
            let stem = EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension));
            // Office keeps `~$name` beside a file that it has open.
            if let Some(stem) = stem.filter(|_| !name.starts_with('.') && !name.starts_with("~$")) {
                keys.push(DocumentKey { kind, name: stem.to_owned() });
            }
        }
        keys.sort();
        keys.dedup();
        Ok(keys)
    }

    /// The editor's save. The file keeps its encoding, BOM, permissions and line ends.
    ///
    /// `base` is the hash that the caller saw, or `None` if the file must not exist. Any other
    /// state gives [`ErrorCode::Conflict`], and nothing is written.
    pub fn save(&self, key: &DocumentKey, text: &str, base: Option<&str>) -> Result<File> {
        self.update(key, |path, current| {
            check_unchanged(path, current, base)?;
            current.unwrap_or(&File::empty()).with_text(text).map_err(|it| write_error(path, &it))
        })
    }

    /// Puts exact bytes in place, or removes the file for `None`. `base` is as for [`Folder::save`].
    pub fn restore(
        &self,
        key: &DocumentKey,
        file: Option<&File>,
        base: Option<&str>,
    ) -> Result<()> {
        let restored = |path: &Path, current: Option<&File>| {
            check_unchanged(path, current, base).map(|()| file.cloned())
        };
        self.update(key, restored).map(drop)
    }

    /// Creates the plan, or revises it into a new draft. With no `body`, an old plan keeps its own
    /// and a new one gets the suggested sections.
    pub fn write_plan(
        &self,
        slug: &str,
        goal: &str,
        body: Option<&str>,
        now: Timestamp,
    ) -> Result<File> {
        plan::validate(slug, goal)?;
        self.update(&DocumentKey::plan(slug), |path, current| {
            plan::revise(current.unwrap_or(&File::empty()), slug, goal, body, now)
                .map_err(|problem| write_error(path, &problem))
        })
    }

    /// Sets `status: approved` on the version `base`. Doing so a second time is not a conflict.
    pub fn approve_plan(&self, slug: &str, base: &str) -> Result<File> {
        self.update(&DocumentKey::plan(slug), |path, current| match current {
            None => Err(missing(path)),
            Some(file) if file.hash() == base => {
                plan::approve(slug, file).context(format!("Cannot approve {}", path.display()))
            }
            Some(file) if plan::is_approval_of(slug, file, base) => Ok(file.clone()),
            Some(_) => Err(conflict(path, CHANGED)),
        })
    }

    /// Sets `status: draft` again, if the plan is still there and approved.
    pub fn withdraw_approval(&self, slug: &str) -> Result<()> {
        self.update(&DocumentKey::plan(slug), |_, current| {
            Ok(current.map(|file| plan::Plan::as_draft(slug, file)))
        })
        .map(drop)
    }

    /// Creates or updates an entry, whose anchors become the draft's.
    ///
    /// The draft's files are relative to `checkout`, which may be a worktree or a subfolder, and
    /// are stored relative to that checkout's root.
    pub fn write_entry(
        &self,
        draft: &EntryDraft,
        session: Option<SessionId>,
        checkout: &Path,
        now: Timestamp,
    ) -> Result<File> {
        draft.validate()?;
        let anchors = Checkout::around(checkout, &self.project_root)?.anchors(draft, now)?;
        self.update(&DocumentKey::entry(&draft.name), |path, current| {
            draft
                .apply(current.unwrap_or(&File::empty()), &anchors, session, now)
                .map_err(|problem| write_error(path, &problem))
        })
    }

    /// Brings the anchors of the version `base` up to date, because the user says it is still true.
    pub fn renew_entry(&self, name: &str, base: &str, now: Timestamp) -> Result<File> {
        self.update(&DocumentKey::entry(name), |path, current| {
            check_unchanged(path, current, Some(base))?;
            let old = current.ok_or_else(|| missing(path))?;
            let entry = Entry::parse(name, old).map_err(|problem| write_error(path, &problem))?;
            let mut checker = Checker::new(&self.project_root);
            let mut check = checker.begin(now);
            let known =
                entry.anchors.iter().filter(|anchor| !matches!(anchor, Anchor::Other { .. }));
            let anchors: Result<Vec<_>, _> = known.map(|anchor| check.renewed(anchor)).collect();
            let anchors = anchors.context(format_args!("Edit the anchors of {name} first"))?;
            entry::with_anchors(old, &anchors).map_err(|problem| write_error(path, &problem))
        })
    }

    /// Whether `.frond` exists and lets git see it.
    pub fn is_shared(&self) -> Result<bool> {
        let frond = refuse_link(self.frond())?;
        sharing::is_shared(&frond)
            .context(format_args!("Cannot read {}/.gitignore", frond.display()))
    }

    pub fn set_shared(&self, shared: bool) -> Result<()> {
        let frond = refuse_link(self.frond())?;
        disk::create_folder(&frond)
            .and_then(|_| sharing::set_shared(&frond, shared))
            .context(format_args!("Cannot change {}/.gitignore", frond.display()))
    }

    /// Replaces the file with what `edit` makes of it: a `File`, or an `Option` that may remove it.
    fn update<T: Clone + Into<Option<File>>>(
        &self,
        key: &DocumentKey,
        edit: impl Fn(&Path, Option<&File>) -> Result<T>,
    ) -> Result<T> {
        let (folder, path) = (self.subfolder(key.kind)?, self.path(key)?);
        let attempt = format!("Cannot write {}", path.display());
        // The lock is taken late, so that a refused write creates no folder. It is kept across
        // attempts.
        let mut lock = None;
        for _ in 0..ATTEMPTS {
            let current = read_if_present(&path)?;
            let edited = edit(&path, current.as_ref())?;
            let next: Option<File> = edited.clone().into();
            if next == current {
                return Ok(edited);
            }
            let bytes = next.as_ref().map(File::bytes);
            disk::check_size(bytes.unwrap_or_default(), MAX_FILE_BYTES).context(&attempt)?;
            if lock.is_none() {
                self.create(&folder).context(&attempt)?;
                lock = Some(disk::lock_folder(&folder).context(&attempt)?);
                disk::clear_staged(&folder).context(&attempt)?;
            }
            let staged = bytes.map(|bytes| disk::stage(&folder, &path, bytes));
            let staged = staged.transpose().context(&attempt)?;
            // Editors and agents take no lock, so the file is checked again after the slow part.
            if read_if_present(&self.path(key)?)? != current {
                continue;
            }
            match staged {
                Some(staged) => staged.persist(&path).map(drop).map_err(io::Error::from),
                None => fs::remove_file(&path),
            }
            .and_then(|()| disk::sync_folder(&folder))
            .context(&attempt)?;
            return Ok(edited);
        }
        Err(conflict(&path, "keeps being changed by another program"))
    }

    fn create(&self, subfolder: &Path) -> io::Result<()> {
        let frond = self.frond();
        // An old `.frond` without a `.gitignore` is one that the user shares with the team.
        if !frond.exists() {
            sharing::create_unshared(&frond)?;
        }
        disk::create_folder(subfolder).map(drop)
    }

    fn frond(&self) -> PathBuf {
        self.project_root.join(".frond")
    }

    fn subfolder(&self, kind: DocumentKind) -> Result<PathBuf> {
        refuse_link(refuse_link(self.frond())?.join(subfolder_name(kind)))
    }
}

fn subfolder_name(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Plan => "plans",
        DocumentKind::Entry => "knowledge",
    }
}

/// A cloned repository can hold links to anywhere, so none is followed.
fn refuse_link(path: PathBuf) -> Result<PathBuf> {
    if path.is_symlink() {
        return Err(Error::new(format!(
            "{} is a symbolic link, which could lead outside the project's .frond folder. \
             Replace it with a copy of what it points to.",
            path.display()
        )));
    }
    Ok(path)
}

fn read_if_present(path: &Path) -> Result<Option<File>> {
    match disk::read(path, MAX_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => {
            Ok(Some(File::from_bytes(bytes.context(format!("Cannot read {}", path.display()))?)))
        }
    }
}

const CHANGED: &str = "has changed since it was opened";

fn check_unchanged(path: &Path, current: Option<&File>, base: Option<&str>) -> Result<()> {
    match (current.map(File::hash), base) {
        (found, expected) if found == expected => Ok(()),
        (None, _) => Err(conflict(path, "was deleted since it was opened")),
        (_, None) => Err(conflict(path, "already exists")),
        _ => Err(conflict(path, CHANGED)),
    }
}

fn conflict(path: &Path, what_happened: &str) -> Error {
    let message = format!(
        "{} {what_happened}, so nothing was written. Look at it again first.",
        path.display()
    );
    Error::coded(ErrorCode::Conflict, message)
}

fn missing(path: &Path) -> Error {
    Error::coded(ErrorCode::Missing, format!("{} does not exist.", path.display()))
}

fn write_error(path: &Path, problem: &Problem) -> Error {
    Error::new(format!("Cannot write {}: {problem}", path.display())).caused_by(problem.clone())
}
