//! How much snapshots copy and keep.

pub(crate) const MIB: u64 = 1 << 20;
pub(crate) const GIB: u64 = 1 << 30;

/// Pruning keeps the store under this size, unless the contents that are still needed exceed it.
pub const MOST_STORED: u64 = 2 * GIB;
/// A larger file is watched for changes, but not copied.
pub(crate) const MAX_FILE_BYTES: u64 = 20 * MIB;
/// A folder that exceeds either of these is skipped.
pub(crate) const MAX_FILES: usize = 200_000;
pub(crate) const MAX_FOLDER_BYTES: u64 = GIB;
