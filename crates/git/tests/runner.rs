#![cfg(all(test, target_os = "linux"))]

use std::{fs, time::Duration};

use git::Git;

#[test]
fn a_git_that_hangs_is_ended_with_its_helpers() {
    let dir = tempfile::tempdir().unwrap();
    let hang = ["-c", "alias.hang=!echo $$ > helper; exec sleep 600", "hang"];
    let error = Git::default().run_checkout(Duration::from_secs(3), dir.path(), &hang).unwrap_err();
    assert!(error.message.contains("did not finish within 3 s"), "{error}");
    let helper = fs::read_to_string(dir.path().join("helper")).unwrap();
    let command = fs::read(format!("/proc/{}/cmdline", helper.trim())).unwrap_or_default();
    assert_eq!(command, b"");
}

#[test]
fn added_variables_reach_git_but_cannot_undo_its_precautions() {
    let dir = tempfile::tempdir().unwrap();
    let git = Git::with_variables(|| {
        let names = ["OWN", "GIT_INDEX_FILE", "GIT_TERMINAL_PROMPT", "GIT_NO_LAZY_FETCH"];
        names.map(|name| (name.into(), "added".into())).into()
    });
    let show = "alias.show-variables=!echo $OWN ${GIT_INDEX_FILE-unset} $GIT_TERMINAL_PROMPT $GIT_NO_LAZY_FETCH";
    let args = ["-c", show, "show-variables"];
    assert_eq!(git.run(dir.path(), &args).unwrap(), "added unset 0 1");
    let checkout = git.run_checkout(Duration::from_secs(60), dir.path(), &args);
    assert_eq!(checkout.unwrap(), "added unset 0 added");
}
