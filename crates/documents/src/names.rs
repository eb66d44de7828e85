//! Which names a document may have.

/// Whether `name` matches `^[a-z0-9][a-z0-9-]*$`, as the names that cards carry do.
pub(crate) fn is_kebab_case(name: &str) -> bool {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    !name.is_empty() && !name.starts_with('-') && name.bytes().all(allowed)
}

pub(crate) fn is_file_stem(name: &str) -> bool {
    // On Windows a colon starts a drive or a stream.
    let leads_elsewhere = |it| matches!(it, '/' | '\\' | '\0') || (cfg!(windows) && it == ':');
    !name.is_empty() && !name.starts_with('.') && !name.contains(leads_elsewhere)
}
