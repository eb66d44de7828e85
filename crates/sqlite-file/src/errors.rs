use rusqlite::{Error, ErrorCode, ffi};

/// The cause of an error and what to do about it, worded to follow a colon.
pub fn explain(error: &Error) -> String {
    let Some(code) = error.sqlite_error() else { return error.to_string() };
    let cause = match (code.code, code.extended_code) {
        (ErrorCode::DiskFull, _) => "the disk is full. Free some space, then try again.",
        // SQLite reports a quota, and a full disk under the log's index, as plain I/O errors.
        (_, ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_IOERR_FSYNC | ffi::SQLITE_IOERR_SHMSIZE) => {
            "the disk refused a write. It may be full or over a quota. Free some space, then try again."
        }
        (_, ffi::SQLITE_IOERR_SHMMAP | ffi::SQLITE_IOERR_SHMLOCK | ffi::SQLITE_IOERR_LOCK) => {
            "its file system cannot share or lock it. Keep the data folder on a local disk."
        }
        (ErrorCode::ReadOnly, _) => {
            "it or its folder is read-only. Make both writable, then start again."
        }
        (ErrorCode::CannotOpen, _) => {
            "its files cannot be opened. Check that they exist, and that they and their folder are writable."
        }
        (ErrorCode::DatabaseBusy, _) => {
            "another program keeps it locked. Close that program, then try again."
        }
        _ if is_corruption(error) => {
            return format!(
                "it is damaged ({error}). Export the data that you can still read. \
                 Any earlier copies are in the folder `backups` beside it."
            );
        }
        _ => return error.to_string(),
    };
    cause.into()
}

/// Whether the cause is outside the statement, so that the same statement may succeed later.
pub fn is_transient(error: &Error) -> bool {
    use ErrorCode::*;
    matches!(
        error.sqlite_error_code(),
        Some(
            DiskFull
                | SystemIoFailure
                | ReadOnly
                | CannotOpen
                | PermissionDenied
                | OutOfMemory
                | DatabaseBusy
                | DatabaseLocked
                | FileLockingProtocolFailed
        )
    )
}

pub(crate) fn is_corruption(error: &Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}
