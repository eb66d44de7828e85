//! Pushes a branch, and opens a pull request for it.

use git::Ended;
use model::{Error, GitFailureCause, GitOutcome, Result};
use url::Url;

use super::{
    branch::Branches,
    step::{Step, failure},
};
use crate::environment;

/// A repository on the web.
#[derive(Debug, PartialEq)]
struct Hosted {
    /// With its scheme, and without a slash at its end.
    site: String,
    path: String,
}

/// The refspec names both sides and has no plus, so no setting can make it a forced push.
pub(crate) fn push(step: &Step, branches: &Branches, remote: &str) -> Result<GitOutcome> {
    step.repository.refuse_if_unfinished()?;
    let branch = branches.require_current()?;
    if !branches.remotes()?.iter().any(|it| it == remote) {
        return Err(Error::new(format!("There is no remote {remote}.")));
    }
    let refspec = format!("refs/heads/{branch}:refs/heads/{branch}");
    let mut command = vec!["push"];
    command.extend(branches.setting("remote").is_none().then_some("--set-upstream"));
    let Ended { succeeded, output } =
        step.git(&[&command[..], &["--", remote, &refspec]].concat())?;
    if succeeded {
        return Ok(GitOutcome::default());
    }
    let wants_password =
        ["terminal prompts disabled", "Permission denied", "Host key verification"];
    let advice = if wants_password.iter().any(|sign| output.contains(sign)) {
        " Frond cannot answer a prompt: use a credential helper or ssh-agent, or push in the terminal."
    } else {
        ""
    };
    Ok(failure(GitFailureCause::Program, format!("The push to {remote} failed.{advice}"), output))
}

/// The branch must have been pushed. If `gh` is missing or fails, the address is that of the host's form.
pub(crate) fn open_pull_request(
    step: &Step,
    branches: &Branches,
    remote: &str,
    title: &str,
    body: &str,
) -> Result<GitOutcome> {
    let (branch, base) = (branches.require_current()?, branches.require_base()?);
    let hosted = |remote: &str| {
        Hosted::at(&step.repository.find(&["config", &format!("remote.{remote}.url")])?)
    };
    let own = hosted(remote).ok_or_else(|| {
        Error::new(format!(
            "The branch is pushed, but {remote} is not on a host that has pull requests."
        ))
    })?;
    let form = own.form(base, branch);
    let gh = environment::find("gh").ok().filter(|_| own.may_be_github());
    let Some(gh) = gh else { return Ok(GitOutcome { failure: None, url: form }) };

    // By convention, a fork's original is the remote `upstream`.
    let original = hosted("upstream").filter(|it| it.site == own.site && *it != own);
    let owner = own.path.split('/').next().filter(|_| original.is_some());
    let head = owner.map_or(branch.into(), |owner| format!("{owner}:{branch}"));
    let Hosted { site, path } = original.as_ref().unwrap_or(&own);
    let target = format!("{}/{path}", site.split_once("://").map_or(&**site, |it| it.1));
    let options =
        ["--repo", &target, "--base", base, "--head", &head, "--title", title, "--body", body];
    let mut command = step.command(gh, &[&["pr", "create"], &options[..]].concat());
    command.env("GH_PROMPT_DISABLED", "1");
    let Ended { output, .. } = step.run(command)?;
    // If the branch has one already, `gh` fails and names it.
    let request =
        output.lines().rfind(|line| line.starts_with("https://") && line.contains("/pull/"));
    Ok(match request {
        Some(url) => GitOutcome { failure: None, url: Some(url.trim().into()) },
        None => GitOutcome {
            url: form,
            ..failure(
                GitFailureCause::Program,
                "The branch is pushed, but gh opened no pull request.",
                output,
            )
        },
    })
}

impl Hosted {
    /// `None` for a remote on this machine.
    fn at(address: &str) -> Option<Self> {
        let url = match address.split_once(':') {
            Some((_, rest)) if rest.starts_with("//") => Url::parse(address),
            Some((host, path)) if host.len() > 1 && !host.contains('/') => {
                Url::parse(&format!("ssh://{host}/{path}"))
            }
            _ => return None,
        };
        let url = url.ok()?;
        let site = match url.scheme() {
            "http" | "https" => url.origin().ascii_serialization(),
            _ => format!("https://{}", url.host_str()?.trim_start_matches("ssh.")),
        };
        Some(Self { site, path: url.path().trim_matches('/').trim_end_matches(".git").into() })
    }

    fn may_be_github(&self) -> bool {
        !["gitlab", "bitbucket", "codeberg", "gitea"].iter().any(|name| self.site.contains(name))
    }

    /// The page that opens a pull request. Gitea and Forgejo have the same one as GitHub.
    fn form(&self, base: &str, branch: &str) -> Option<String> {
        let mut url = Url::parse(&format!("{}/{}", self.site, self.path)).ok()?;
        let compare = format!("compare/{base}...{branch}");
        let (page, query) = if self.site.contains("gitlab") {
            (
                "-/merge_requests/new",
                vec![
                    ("merge_request[source_branch]", branch),
                    ("merge_request[target_branch]", base),
                ],
            )
        } else if self.site.contains("bitbucket") {
            ("pull-requests/new", vec![("source", branch), ("dest", base)])
        } else {
            (&*compare, vec![("expand", "1")])
        };
        url.path_segments_mut().ok()?.extend(page.split('/'));
        url.query_pairs_mut().extend_pairs(query);
        Some(url.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_is_found_for_each_spelling_of_a_remote_and_holds_no_password() {
        let form = |address| Hosted::at(address).and_then(|it| it.form("main", "fix/#1"));
        for address in [
            "git@github.com:a/b.git",
            "ssh://git@ssh.github.com:443/a/b",
            "https://me:secret@github.com/a/b.git/",
        ] {
            assert_eq!(
                form(address).unwrap(),
                "https://github.com/a/b/compare/main...fix/%231?expand=1"
            );
        }
        assert!(
            form("git@gitlab.com:a/b/c.git")
                .unwrap()
                .starts_with("https://gitlab.com/a/b/c/-/merge_requests/new?")
        );
        assert_eq!(
            [form("/srv/a.git"), form("file:///srv/a.git"), form(r"C:\a")],
            [None, None, None]
        );
    }
}
