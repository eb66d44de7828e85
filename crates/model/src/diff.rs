use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A changed passage, ready to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Diff {
    pub path: String,
    pub added: u32,
    pub removed: u32,
    pub lines: Vec<DiffLine>,
    /// For each of `lines`, its number in the file, if the whole file is known. A gap has 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<u32>>", optional)]
    pub numbers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DiffLine {
    Same {
        text: String,
    },
    Added {
        text: String,
    },
    Removed {
        text: String,
    },
    /// Stands for lines that are left out.
    Gap,
}

impl DiffLine {
    /// Cuts its text to about `bytes`.
    pub fn shorten(&mut self, bytes: usize) {
        if let Self::Same { text } | Self::Added { text } | Self::Removed { text } = self
            && text.len() > bytes
        {
            text.replace_range(text.floor_char_boundary(bytes).., "…");
        }
    }
}
