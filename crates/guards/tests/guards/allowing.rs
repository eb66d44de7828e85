use guards::Effect::Allow;
use guards::{Act, Judge};

use crate::{check, command, effect, path, place};

#[test]
fn only_plain_lines_are_allowed() {
    let patterns =
        "cargo test,git status,tail,echo,tool build,uv run pytest,env,find,bash,python -m a";
    let guards: Vec<_> = patterns.split(',').map(|pattern| command(pattern, Allow)).collect();
    check(
        &guards,
        r#"
        + cargo test 'a b' "c*" d\ e -- --nocapture # all
        + (cargo test; git -C web status) &> /dev/null
        + tail < a.log
        + tail <<'EOF'⏎$(rm a)⏎EOF
        + tail <<'EOF' && echo "it's $"⏎a[0] = b(c(d([1], {2})))⏎EOF
        + uv run pytest -x
        + tool build -v
        + python -m a -x
        + find . -name '*.rs'
        - # nothing
        - tool -v build
        - cd web && cargo test
        - cargo test *
        - cargo test @(a|b)
        - echo "$\⏎(rm a)"
        - tail <<$'EOF'⏎EOF⏎rm a
        - cargo test {a,b}
        - cargo test ~/a
        - cargo test "$A"
        - cargo test $(echo a)
        - cargo test `echo a`
        - cargo test <(echo a)
        - cargo test $((1))
        - cargo test ${a:=1}
        - cargo test >& log
        - cargo test 2> log
        - { cargo test; } > log
        - tail <<EOF⏎$A⏎EOF
        - tail < /dev/tcp/localhost/1
        - PATH=.; cargo test
        - for PATH in .; do cargo test; done
        - cargo() { echo; }; cargo test
        - time cargo test
        - env cargo test
        - bash -c 'cargo test'
        - find . -exec echo {} +
        - git -c core.fsmonitor=a status
        - cargo --config a=b test
        - python -c b -m a
        - python b.py -m a
        - uv run rm pytest
        - if cargo test; then echo
        "#,
    );
    assert_eq!(effect(&guards, "echo \\\r\nrm a"), None);
}

#[test]
fn an_agents_own_shell_is_no_wrapper() {
    let judge = Judge::new([command("cargo test", Allow)]);
    let allows = |argv: &[&str]| {
        let argv = argv.iter().map(|word| word.to_string()).collect();
        judge.call(&[Act::Exec { argv, cwd: None }], &place()).is_some()
    };
    assert!(allows(&["cargo", "test", "$(a)"]));
    assert!(allows(&["/bin/zsh", "-lc", "cargo test"]));
    assert!(!allows(&["./zsh", "-lc", "cargo test"]));
    assert!(!allows(&["/bin/zsh", "-lc", "cargo test; ls"]));
    assert!(!allows(&[]));
}

#[test]
fn a_path_guard_allows_edits_but_no_commands() {
    let judge = Judge::new([path("docs/**", Allow)]);
    let write = |path: &str| Act::Write { path: path.into(), old: None, new: None };
    let allows = |acts: &[Act]| judge.call(acts, &place()).is_some();
    assert!(allows(&[write("docs/a.md"), Act::Delete { path: "/home/me/app/docs/b.md".into() }]));
    assert!(!allows(&[write("docs/a.md"), write("docs/../src/a.rs")]));
    assert!(!allows(&[write("docs/a.md"), write("../docs/a.md")]));
    assert!(!allows(&[Act::Move { from: "a.md".into(), to: "docs/a.md".into() }]));
    assert!(!allows(&[Act::Delete { path: ".".into() }]));
    assert!(!allows(&[Act::shell("touch docs/a.md")]));
}
