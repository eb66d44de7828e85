use guards::Effect::{Allow, Deny};
use guards::{Act, Judge, draft_allowance, draft_denial};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{command, effect, path, place};

/// Ways to put a script in another: as it is for `@`, and in quotes for `%`. Some run it, and some
/// only name it.
const SETTINGS: &[&str] = &[
    "true && @",
    "@\ntrue",
    "( @\n)",
    "{ @\n} 2>&1 | cat",
    "if true; then @\nfi",
    "for x in 1; do @\ndone",
    "case a in (a) @\n;; esac",
    "f() { @\n}; f",
    "echo \"$( @\n)\"",
    "x=$( @\n)",
    "echo ${unset:-$( @\n)}",
    "cat <( @\n)",
    "[[ -n $( @\n) ]]",
    "cat <<END#\n$( @\n)\nEND#\ntrue",
    "bash <<'END#'\n@\nEND#\ntrue",
    "bash -c %",
    "eval %",
    "env A=1 timeout 9 bash -ec %",
    "echo 1 | xargs bash -c %",
    "find . -maxdepth 0 -exec bash -c % \\;",
    "echo % | bash",
    "bash <<< %",
    "echo %",
    "x=%",
    "bash -c : %",
    "cat <<'END#' | cat\n@\nEND#\ntrue",
    "echo \"$(cat <<'END#'\n:) it's\n@\nEND#\n)\"",
];

fn scripts() -> impl Strategy<Value = String> {
    let commands =
        &["probe go", "A=1 'probe' g\\o 2>&1", "probe \\\n go", "probe stay", ": probe go"];
    (select(commands), prop::collection::vec(select(SETTINGS), 0..5)).prop_map(
        |(first, settings)| {
            settings.iter().enumerate().fold(first.to_string(), |script, (level, setting)| {
                let setting = setting.replace('#', &level.to_string());
                match setting.split_once('%') {
                    Some((before, after)) => {
                        format!("{before}'{}'{after}", script.replace('\'', r"'\''"))
                    }
                    None => setting.replace('@', &script),
                }
            })
        },
    )
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "npm|git|rm|sudo|bash|cd|echo|python|uv run|xargs|find|a|é|a/b|..|push|i|-c|-m|-rf|--|\
        -exec| | | | | | |;|&&|\n|'|\"|\\|`|$(|${|$((|(|)|{|}|[|]|,|<<|>|>>|=|$a|*|~|#|if|then|fi|$'";
    let pieces: Vec<_> = pieces.split('|').collect();
    prop::collection::vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_is_denied_exactly_if_bash_runs_the_command() {
    use std::os::unix::fs::PermissionsExt;
    use std::{fs, process};

    let dir = tempfile::tempdir().unwrap();
    let (probe, mark) = (dir.path().join("probe"), dir.path().join("go"));
    fs::write(&probe, "#!/bin/sh\n: > \"$1\"\n").unwrap();
    fs::set_permissions(&probe, fs::Permissions::from_mode(0o755)).unwrap();
    proptest!(seeded(300), |(script in scripts())| {
        let mut bash = process::Command::new("bash");
        bash.env_clear().env("PATH", format!("{}:/usr/bin:/bin", dir.path().display()));
        let output = bash.args(["--norc", "-c", &script]).current_dir(&dir).output().unwrap();
        prop_assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let ran = fs::remove_file(&mark).is_ok();
        prop_assert_eq!(effect(&[command("probe go", Deny)], &script).is_some(), ran);
    });
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn nothing_that_follows_hides_a_command(rest in soup()) {
        let guards = [command("*", Allow), command("npm i", Deny), path("a/**", Deny)];
        prop_assert_eq!(effect(&guards, &format!("npm i\n{rest}")), Some(Deny));
    }

    #[test]
    fn drafts_are_valid_and_match_their_call(line in soup(), words in soup()) {
        let call = [Act::shell(line)];
        if let Some(draft) = draft_denial(&call, &place(), &words) {
            prop_assert!(Judge::new([draft.guard]).call(&call, &place()).is_some());
        }
        for guard in draft_allowance(&call, &place()) {
            prop_assert_eq!(guard.validate(), Ok(()));
        }
    }

    #[test]
    fn a_guard_that_is_saved_is_never_broken(pattern in soup(), line in soup()) {
        let guards = [command(&pattern, Deny), path(&pattern, Deny), crate::code(&pattern, None)];
        let judge = Judge::new(guards.into_iter().filter(|guard| guard.validate().is_ok()));
        judge.call(&[Act::shell(&line)], &place());
        judge.change(&line, [(1, &*line)]);
        prop_assert_eq!(judge.broken(), []);
    }
}
