//! What the user is asked before an undo that could touch other work than the agent's.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use jiff::Timestamp;
use model::{ChangedFile, Doubt, Error, ErrorCode, FileGroup, Result, UndoQuestion};
use snapshots::LaterEdits;
use store::{Db, Turn};

use super::locks::overlap;
use crate::{quote::name_some, workspace::head};

/// How many files a sentence names. The window lists them all.
const FILES_NAMED: usize = 20;

/// Why a file is named in the question, the most serious first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Concern {
    MovedIn,
    Outside,
    Later,
    AlsoEdited,
    EditedBetween,
    LaterEditsKept,
    LaterEditsReplaced,
    Unreported,
}

impl Concern {
    pub(super) fn of(file: &ChangedFile) -> Option<Self> {
        match file.doubt {
            Some(Doubt::MovedIn) => Some(Self::MovedIn),
            Some(Doubt::Outside) => Some(Self::Outside),
            Some(Doubt::Later) => Some(Self::Later),
            Some(Doubt::AlsoEdited) => Some(Self::AlsoEdited),
            None => (!file.reported).then_some(Self::Unreported),
        }
    }

    /// A file is listed in one group only, so the more serious concern wins.
    pub(super) fn with(own: Option<Self>, later_edits: LaterEdits) -> Option<Self> {
        let later = match later_edits {
            LaterEdits::None => None,
            LaterEdits::Kept => Some(Self::LaterEditsKept),
            LaterEdits::Replaced => Some(Self::LaterEditsReplaced),
        };
        match (own, later) {
            (Some(Self::AlsoEdited), Some(Self::LaterEditsReplaced)) => later,
            _ => own.into_iter().chain(later).min(),
        }
    }

    /// The end of a sentence that starts with the files.
    fn text(self) -> &'static str {
        match self {
            Self::MovedIn => {
                "may be all that is left of something ignored, or from outside the folder."
            }
            Self::Outside => "changed while the turn ran nothing that could write there.",
            Self::Later => "changed after the last sign of the turn, maybe through later work.",
            Self::AlsoEdited => {
                "changed in more ways than the agent reported. Some edits may be yours."
            }
            Self::EditedBetween => {
                "also changed between the turns. Those edits are kept unless they overlap, and you can bring them back."
            }
            Self::LaterEditsKept => "changed again since. The later edits will be kept.",
            Self::LaterEditsReplaced => {
                "changed again since. The later edits will be replaced. You can bring them back."
            }
            Self::Unreported => "changed without an edit tool: by a command, or by you.",
        }
    }
}

#[derive(Default, Hash)]
pub(super) struct Question {
    pub reasons: Vec<String>,
    files: BTreeMap<Concern, Vec<String>>,
}

impl Question {
    /// Starts with the risks that concern the folder as a whole.
    pub(super) fn about(db: &Db, turn: &Turn, root: &Path) -> Result<Self> {
        let mut question = Self::default();
        if !root.is_dir() {
            question.add_reason(format!(
                "The folder {} is gone, and will be made again.",
                root.display()
            ));
        } else if head(root) != turn.head {
            question.add_reason(
                "Git's HEAD has moved since this turn began. Only files change; commits stay."
                    .into(),
            );
        }
        if turn.gaps.interrupted {
            question.add_reason(
                "Frond ended during this turn, so its changes may include later work.".into(),
            );
        }
        if turn.gaps.waiting {
            question.add_reason("A command of this turn may still be running.".into());
        }
        for other in db.turns_during(turn.began_at, turn.ended_at.unwrap_or_else(Timestamp::now))? {
            let other_root = other.root.as_deref().map(Path::new);
            // A fork has a copy of the turn, which began at the same time.
            if other.began_at == turn.began_at && other.position == turn.position
                || !other_root.is_some_and(|it| overlap(it, root))
            {
                continue;
            }
            let title = db.session(other.session)?.title;
            question.add_reason(match other.ended_at {
                None if other.session == turn.session => {
                    "The agent is working in this folder now.".into()
                }
                None => format!("The session \"{title}\" is working in this folder now."),
                Some(_) if other.session == turn.session => continue,
                Some(_) => format!(
                    "The session \"{title}\" ran in this folder during the turn, and may have made some of these changes."
                ),
            });
        }
        Ok(question)
    }

    pub(super) fn add_reason(&mut self, reason: String) {
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    pub(super) fn add_file(&mut self, concern: Concern, path: &str) {
        self.files.entry(concern).or_default().push(path.to_owned());
    }

    pub(super) fn add_broken_links(&mut self, paths: &[String]) {
        if !paths.is_empty() {
            let paths = name_some(paths, FILES_NAMED);
            self.add_reason(format!(
                "Hard links will be broken. Each of these becomes a copy of its own: {paths}."
            ));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.reasons.is_empty() && self.files.is_empty()
    }

    /// Identifies the question, so that an answer does not count once the question has changed.
    pub(super) fn id(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish().to_string()
    }

    pub(super) fn into_error(self) -> Error {
        let sentence = |(concern, paths): (&Concern, &Vec<String>)| {
            format!("{} {}", name_some(paths, FILES_NAMED), concern.text())
        };
        let lines: Vec<_> =
            self.reasons.into_iter().chain(self.files.iter().map(sentence)).collect();
        Error::coded(ErrorCode::Risky, lines.join("\n"))
    }

    /// `files` counts all that the undo changes. With `was_chosen`, the user asked for this very file.
    pub(super) fn into_view(self, files: usize, was_chosen: bool) -> UndoQuestion {
        let (id, others) = (self.id(), files - self.files.values().map(Vec::len).sum::<usize>());
        let group = |(concern, paths): (Concern, Vec<String>)| FileGroup {
            text: match paths.len() {
                1 => format!("This file {}", concern.text()),
                _ => format!("These files {}", concern.text()),
            },
            ticked: was_chosen || concern > Concern::Later,
            paths,
        };
        UndoQuestion {
            id,
            reasons: self.reasons,
            groups: self.files.into_iter().map(group).collect(),
            others: others as u32,
        }
    }
}
