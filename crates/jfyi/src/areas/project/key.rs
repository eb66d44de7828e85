//! The key of a remote or path, from its spelling alone.

/// One key for every spelling of a project.
///
/// A git remote becomes `host/path` in lower case, without scheme, credentials, port or `.git`.
/// So does the address of one of its web pages. An absolute path stays itself. A key comes back
/// unchanged.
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
        "ssh.github.com" | "www.github.com" => "github.com",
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
    segments.truncate(repository_length(host, &segments));
    segments.insert(0, host);
    segments.join("/").trim_end_matches(".git").trim_end_matches('/').to_owned()
}

/// How many segments name the repository. Any after them name a page of it, as in `/tree/main`.
fn repository_length(host: &str, segments: &[&str]) -> usize {
    const PAGES: [&[&str]; 4] = [&["tree"], &["blob"], &["src", "branch"], &["src", "commit"]];
    if matches!(host, "github.com" | "bitbucket.org" | "codeberg.org") {
        return 2;
    }
    // GitLab nests groups, so it marks where a page begins. Elsewhere a page follows `owner/name`.
    let marker = segments.iter().position(|segment| *segment == "-");
    let rest = segments.get(2..).unwrap_or_default();
    let is_page = PAGES.iter().any(|page| rest.len() > page.len() && rest.starts_with(page));
    marker.unwrap_or(if is_page { 2 } else { segments.len() })
}

/// The host and path of `scheme://user@host:port/path`, `user@host:path` or `host/path`.
fn split_remote(remote: &str) -> (&str, &str) {
    let url = remote.split_once("://").map(|(_, rest)| rest);
    let rest = url.unwrap_or(remote);
    let rest =
        if rest.contains('/') { rest.split(['?', '#']).next().unwrap_or(rest) } else { rest };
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

/// Goes by the spelling and not by this platform's rules, because the caller may be on another
/// machine.
pub(super) fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/', ..] | [b'\\', b'\\', ..] | [b'A'..=b'z', b':', b'/' | b'\\', ..]
    )
}
