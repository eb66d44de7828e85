//! Input that would overflow the stack or never end, if nothing bounded it.

use guards::Effect::Deny;
use guards::{Act, Judge};

use crate::{code, command, effect, path, place};

fn is_denied(line: &str) -> bool {
    effect(&[command("npm install", Deny), path("a/**/b", Deny)], line).is_some()
}

#[test]
fn a_large_heredoc_is_data_and_hides_nothing() {
    let heredoc = format!("cat > c <<'EOF'\n{}EOF\n", "npm install (it's $a)\n".repeat(50_000));
    assert!(!is_denied(&heredoc));
    assert!(is_denied(&(heredoc + "npm install")));
}

#[test]
fn deep_nesting_hides_nothing() {
    for (open, close) in [
        ("(", ")"),
        ("( ", " )"),
        ("{ ", "; }"),
        ("$(", ")"),
        ("echo \"$(", ")\""),
        ("cat <(", ")"),
        ("if a; then ", "; fi"),
        ("case a in a) ", " ;; esac"),
        ("case a in b|esac) ", "\nesac"),
        ("for a in 1 2 3 4 5 6 7 8; do ", "; done"),
        ("f() { ", "; }"),
        ("coproc ", ""),
        ("sudo ", ""),
        ("eval ", ""),
        ("find . -exec ", ""),
        ("a=$a$a$a.; ", ""),
    ] {
        for depth in [3, 11, 30, 2000] {
            let inner = format!("{}true; npm install", open.repeat(depth));
            let closed = format!("{inner}{}; npm install", close.repeat(depth));
            assert!(is_denied(&inner) && is_denied(&closed), "{depth} of {open}");
        }
    }
}

#[test]
fn commands_that_multiply_hide_nothing() {
    assert!(is_denied(&format!("{}true; npm install", "find 1 2 3 4 5 6 7 8 -exec ".repeat(30))));
}

#[test]
fn costly_words_hide_nothing() {
    for piece in ["${a:-", "${a[", "$((", "$[", "a[", "{a,b}", "$(#", "`", "! ", "a && ", "<<a "] {
        for count in [30, 5000] {
            let text = piece.repeat(count);
            for line in
                [format!("a {text}"), format!("[[ {text} a ]]"), format!("a <<E\n{text}\nE")]
            {
                assert!(is_denied(&format!("npm install\n{line}")), "{count} of {piece}");
            }
        }
    }
}

#[test]
fn what_a_costly_code_guard_skips_is_found_afterwards() {
    let judge = Judge::new([code("a.{400}b", None)]);
    let bad = format!("a{}b", "-".repeat(400));
    let write = |new| [Act::Write { path: "a".into(), old: None, new: Some(new) }];
    let long = format!("{}\n{bad}", "-".repeat(200_000));
    assert!(judge.call(&write(bad), &place()).is_some());
    assert!(judge.call(&write(long.clone()), &place()).is_none());
    assert_eq!(judge.change("a", (1..).zip(long.lines()))[0].subject.chars().count(), 300);
}
