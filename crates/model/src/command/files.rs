use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attachment, SessionId};

/// Files in and around a session's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, strum::VariantNames)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum FileCommand {
    /// Paths under `dir` that match, best first, leaving out what git ignores. `@path` or `@"path"` in a message links one.
    FindFiles {
        dir: String,
        query: String,
    },
    /// The folders in `dir`, which may begin with `~`.
    ListFolders {
        dir: String,
    },
    /// Keeps a copy of a file for a message. `data` is base64.
    Attach {
        name: String,
        data: String,
    },
    /// An attached image as a `data:` address.
    AttachedImage {
        attachment: Attachment,
    },
    /// Fails with `outside` for a file beyond the project, unless `outside` is set.
    Preview {
        session: SessionId,
        path: String,
        outside: bool,
    },
    /// Whether a path that a reply names is a file. It reads nothing.
    IsFile {
        session: SessionId,
        path: String,
    },
    OpenInEditor {
        session: SessionId,
        path: String,
        line: Option<u32>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Folders {
    pub path: String,
    pub parent: Option<String>,
    pub names: Vec<String>,
    /// How many more there are.
    pub unlisted: u32,
}
