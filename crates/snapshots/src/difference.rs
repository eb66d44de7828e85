//! A change as hunks of lines, and a file with some of its hunks undone.

use std::{collections::BTreeSet, ops::Range, path::Path};

use model::{DiffLine, Error, Result};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{Change, Snapshots, Version, project::Project, version::Kind};

const CONTEXT: usize = 3;
/// Bounds the time that a diff takes. A time-out would number hunks differently from run to run.
const MAX_LINES: usize = 100_000;

/// Which parts of a change are taken back. Hunks count from 0, in the order of `Difference::hunks`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Undone {
    pub whole: bool,
    pub hunks: BTreeSet<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    /// The numbers of its first line, from 1.
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Difference {
    pub added: u32,
    pub removed: u32,
    pub hunks: Vec<Hunk>,
    /// What the hunks cannot show.
    pub remark: Option<String>,
}

impl Difference {
    /// For contents that are not in the store. `None` means that there is no file.
    pub fn between(old: Option<&[u8]>, new: Option<&[u8]>) -> Self {
        let kind = |side: Option<&[u8]>| side.map(|_| Kind::File(0));
        let kinds = (kind(old), kind(new));
        Sides { old: old.unwrap_or_default().into(), new: new.unwrap_or_default().into(), kinds }
            .difference()
    }
}

impl Snapshots {
    pub fn difference(&self, change: &Change) -> Result<Difference> {
        Ok(self.sides(change)?.difference())
    }

    /// `after` with the undone hunks taken back. Only `whole` takes back a change of mode.
    pub fn version_with(&self, change: &Change, undone: &Undone) -> Result<Option<Version>> {
        if undone.whole {
            return Ok(change.before.clone());
        }
        let Some(&last) = undone.hunks.last() else { return Ok(change.after.clone()) };
        let _lock = self.store.lock_shared()?;
        let sides = self.sides(change)?;
        let Some(diff) = sides.diff().ok().filter(|diff| diff.hunks().count() > last as usize)
        else {
            return Err(Error::new(format!("The change to {} has no such hunk.", change.path)));
        };
        // A creation or a deletion is a single hunk.
        let (Some(_), Some(after)) = (&change.before, &change.after) else {
            return Ok(change.before.clone());
        };
        let hash = self.store.put(&diff.without(&undone.hunks))?;
        Ok(Some(Version { hash, kind: after.kind }))
    }

    /// Fails if the version has been pruned. `name` is used in the error message.
    pub fn content(&self, version: &Version, name: &str) -> Result<Vec<u8>> {
        self.store.get(version.hash, name)
    }

    /// The number that a line of `version` has in the file at `path` by now, and whether the line
    /// is still there. If it is not, the number is that of the place where it was.
    pub fn line_now(
        &self,
        root: &Path,
        path: &str,
        version: &Version,
        line: u32,
    ) -> Result<(u32, bool)> {
        let then = self.store.get(version.hash, path)?;
        let now = Project::at(root).read(path)?.map(|(_, bytes)| bytes);
        let Some(now) = now.filter(|now| why_not_text(&[&then, now]).is_none()) else {
            return Ok((line, false));
        };
        let index = (line as usize).saturating_sub(1);
        let (index, is_there) =
            match Diff::new(&then, &now).edits.iter().rfind(|it| it.old.start <= index) {
                Some(edit) if index < edit.old.end => (edit.new.start, false),
                Some(edit) => (edit.new.end + index - edit.old.end, true),
                None => (index, true),
            };
        Ok((index as u32 + 1, is_there))
    }

    fn sides(&self, change: &Change) -> Result<Sides> {
        let bytes = |version: &Option<Version>| match version {
            Some(version) => self.store.get(version.hash, &change.path),
            None => Ok(Vec::new()),
        };
        let kind = |version: &Option<Version>| version.as_ref().map(|version| version.kind);
        let kinds = (kind(&change.before), kind(&change.after));
        Ok(Sides { old: bytes(&change.before)?, new: bytes(&change.after)?, kinds })
    }
}

/// Why these contents are not compared line by line, if they are not.
pub(crate) fn why_not_text(contents: &[&[u8]]) -> Option<String> {
    if contents.iter().any(|bytes| bytes.contains(&0)) {
        return Some("Binary file".to_owned());
    }
    let long = contents.iter().any(|bytes| lines(bytes).nth(MAX_LINES).is_some());
    long.then(|| format!("Too long to compare: over {},000 lines", MAX_LINES / 1000))
}

/// The lines with their line ends, so that joining them gives the same bytes.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn without_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

struct Sides {
    old: Vec<u8>,
    new: Vec<u8>,
    kinds: (Option<Kind>, Option<Kind>),
}

impl Sides {
    fn difference(&self) -> Difference {
        let mut difference = Difference::default();
        let mut remarks = Vec::new();
        match self.diff() {
            Ok(diff) => {
                difference.added = diff.edits.iter().map(|edit| edit.new.len() as u32).sum();
                difference.removed = diff.edits.iter().map(|edit| edit.old.len() as u32).sum();
                difference.hunks = diff.hunks().map(|edits| diff.show(edits)).collect();
                let has_both = matches!(self.kinds, (Some(_), Some(_)));
                remarks.extend(diff.remark(has_both).map(str::to_owned));
            }
            Err(remark) => remarks.push(remark),
        }
        if let (Some(Kind::File(old)), Some(Kind::File(new))) = self.kinds
            && old != new
        {
            remarks.push(format!("Mode {old:o} → {new:o}"));
        }
        difference.remark = (!remarks.is_empty()).then(|| remarks.join(" · "));
        difference
    }

    /// Fails with a remark if the change is not one of lines.
    fn diff(&self) -> Result<Diff<'_>, String> {
        let text = String::from_utf8_lossy;
        let remark = match self.kinds {
            (Some(Kind::Link), Some(Kind::Link)) => {
                Some(format!("Link to {}, was to {}", text(&self.new), text(&self.old)))
            }
            (Some(_), Some(Kind::Link)) => Some(format!("Link to {}, was a file", text(&self.new))),
            (None, Some(Kind::Link)) => Some(format!("Link to {}", text(&self.new))),
            (Some(Kind::Link), _) => Some(format!("Was a link to {}", text(&self.old))),
            _ => why_not_text(&[&self.old, &self.new]),
        };
        remark.map_or_else(|| Ok(Diff::new(&self.old, &self.new)), Err)
    }
}

struct Diff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    edits: Vec<Edit>,
}

/// Lines that were replaced by others. Either range may be empty.
struct Edit {
    old: Range<usize>,
    new: Range<usize>,
}

impl<'a> Diff<'a> {
    fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let (old, new): (Vec<_>, Vec<_>) = (lines(old).collect(), lines(new).collect());
        let mut edits = Vec::new();
        let mut at = Edit { old: 0..0, new: 0..0 };
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            at.old = at.old.end..at.old.end + step.old_range().len();
            at.new = at.new.end..at.new.end + step.new_range().len();
            if step.tag() != DiffTag::Equal {
                edits.push(Edit { old: at.old.clone(), new: at.new.clone() });
            }
        }
        Self { old, new, edits }
    }

    /// Edits whose context would touch make one hunk.
    fn hunks(&self) -> impl Iterator<Item = &[Edit]> {
        self.edits.chunk_by(|one, next| next.old.start - one.old.end <= 2 * CONTEXT)
    }

    fn show(&self, edits: &[Edit]) -> Hunk {
        let text = |line: &&[u8]| String::from_utf8_lossy(without_end(line)).into_owned();
        let same = |line| DiffLine::Same { text: text(line) };
        let lead = edits[0].old.start.min(CONTEXT);
        let (old_start, new_start) = (edits[0].old.start - lead, edits[0].new.start - lead);
        let (mut lines, mut at) = (Vec::new(), old_start);
        for Edit { old, new } in edits {
            lines.extend(self.old[at..old.start].iter().map(same));
            lines.extend(
                self.old[old.clone()].iter().map(|it| DiffLine::Removed { text: text(it) }),
            );
            lines.extend(self.new[new.clone()].iter().map(|it| DiffLine::Added { text: text(it) }));
            at = old.end;
        }
        lines.extend(self.old[at..].iter().take(CONTEXT).map(same));
        Hunk { old_start: old_start as u32 + 1, new_start: new_start as u32 + 1, lines }
    }

    fn remark(&self, has_both_sides: bool) -> Option<&'static str> {
        if self.edits.is_empty() {
            return (!has_both_sides).then_some("Empty file");
        }
        let [old, new] = [&self.old, &self.new].map(|side| side.iter().copied().map(without_end));
        old.eq(new).then_some("Only line ends changed")
    }

    fn without(&self, undone: &BTreeSet<u32>) -> Vec<u8> {
        let (mut lines, mut at) = (Vec::<&[u8]>::new(), 0);
        let hunks = self.hunks().zip(0..).filter(|(_, number)| undone.contains(number));
        for Edit { old, new } in hunks.flat_map(|(edits, _)| edits) {
            lines.extend(&self.new[at..new.start]);
            lines.extend(&self.old[old.clone()]);
            at = new.end;
        }
        lines.extend(&self.new[at..]);
        lines.concat()
    }
}
