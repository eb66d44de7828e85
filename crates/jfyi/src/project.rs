//! Project identity.

/// One key for every spelling of a project.
///
/// A git remote becomes `host/path` in lower case, without scheme, credentials, port or `.git`.
/// An absolute path stays itself. A key is its own key.
pub fn project_key(remote_or_path: &str) -> String {
    let given = remote_or_path.trim();
    let path = given.strip_prefix("file://").unwrap_or(given);
    if is_absolute(path) {
        let trimmed = path.trim_end_matches('/');
        return if is_absolute(trimmed) { trimmed } else { path }.to_owned();
    }

    let remote = given.to_lowercase();
    let (host, path) = split_remote(&remote);
    let mut segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    // These hosts serve SSH under another name, and Azure under another path too.
    let host = match host {
        "ssh.github.com" => "github.com",
        "altssh.gitlab.com" => "gitlab.com",
        "altssh.bitbucket.org" => "bitbucket.org",
        "ssh.dev.azure.com" | "dev.azure.com" => {
            if host.starts_with("ssh.") && segments.first() == Some(&"v3") {
                segments.remove(0);
            }
            segments.retain(|segment| *segment != "_git");
            "dev.azure.com"
        }
        other => other,
    };
    segments.insert(0, host);
    segments.join("/").trim_end_matches(".git").trim_end_matches('/').to_owned()
}

/// The host and path of `scheme://user@host:port/path`, `user@host:path` or `host/path`.
fn split_remote(remote: &str) -> (&str, &str) {
    let url = remote.split_once("://").map(|(_, rest)| rest);
    let rest = url.map_or(remote, |url| url.split(['?', '#']).next().unwrap_or(url));
    let authority_end = rest.find('/').unwrap_or(rest.len());
    let rest = rest[..authority_end].rfind('@').map_or(rest, |at| &rest[at + 1..]);
    let host_end = match rest.strip_prefix('[') {
        Some(_) => rest.find(']').map(|bracket| bracket + 1),
        None => rest.find([':', '/']),
    };
    let (host, rest) = rest.split_at(host_end.unwrap_or(rest.len()));
    match url {
        Some(_) => (host, rest.split_once('/').map_or("", |(_port, path)| path)),
        None => (host, rest.trim_start_matches(':')),
    }
}

/// By spelling, not by this platform's rules: the caller may be on another machine.
fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/', ..] | [b'\\', b'\\', ..] | [b'A'..=b'z', b':', b'/' | b'\\', ..]
    )
}

/// Which of the `known` keys mean the project `key`.
///
/// A bare folder name and a full key stand for each other only while no second project has that name.
pub(crate) fn aliases<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let name = folder_name(key);
    let mut namesakes: Vec<&str> = known.filter(|other| folder_name(other) == name).collect();
    let mut full_keys = namesakes.iter().copied().chain([key]).filter(|key| !is_bare(key));
    let first = full_keys.next();
    if full_keys.any(|other| Some(other) != first) {
        namesakes.retain(|other| *other == key);
    }
    namesakes
}

fn is_bare(key: &str) -> bool {
    !key.contains(['/', '\\'])
}

fn folder_name(key: &str) -> String {
    key.rsplit(['/', '\\']).next().unwrap_or(key).to_lowercase()
}
