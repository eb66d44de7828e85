use guards::{Act, Check, Guard, Judge, draft_allowance, draft_denial, draft_path};

use crate::place;

fn pattern(guard: &Guard) -> &str {
    match &guard.check {
        Check::Command { pattern } | Check::Path { pattern } => pattern,
        other => panic!("{other:?} is never drafted"),
    }
}

#[test]
fn a_denial_drafts_the_guard_for_what_matters() {
    for (line, words, expected, name) in [
        ("cd web && npm install zod", "we use pnpm", "npm install|i|ci|add", "npm install"),
        ("npm i 2>&1 | tail && npm test", "", "npm install|i|ci|add", "npm install"),
        ("npm i && npm run build", "never build", "npm run build", "npm run build"),
        ("pnpm build && yarn build", "Use pnpm.", "yarn build", "yarn build"),
        ("rm -rf node_modules && npm i", "we use pnpm", "npm install|i|ci|add", "npm install"),
        ("pnpm build && yarn build", "don't use yarn, use pnpm", "yarn build", "yarn build"),
        ("git add a && git commit -m a && git push", "", "git push", "git push"),
        ("git commit -m a && git push", "I commit myself", "git commit", "git commit"),
        ("git -C a push -f origin main", "", "git push --force|-f", "git push --force"),
        (
            "cargo build --release",
            "no release builds",
            "cargo build|b --release",
            "cargo build --release",
        ),
        ("sudo apt-get install jq", "", "apt|apt-get install", "apt install"),
        ("sudo make", "never use sudo", "sudo", "sudo"),
        ("python3 -m pip install a", "use uv", "pip|pip3 install", "pip install"),
        ("python3 a.py", "use uv", "python|python3", "python"),
        ("bash scripts/deploy.sh", "", "bash scripts/deploy.sh", "bash scripts/deploy.sh"),
        ("bash -lc 'gh pr merge 12'", "", "gh pr merge", "gh pr merge"),
        ("rm -rf build", "", "rm -r|-R|--recursive -f|--force", "rm -rf"),
        ("rm db/migrations/1.sql", "leave migrations alone", "db/migrations/", "db/migrations/"),
        ("cat > .env <<EOF\na\nEOF", "", "/.env", ".env"),
    ] {
        let call = [Act::shell(line)];
        let draft = draft_denial(&call, &place(), words).unwrap();
        assert_eq!((pattern(&draft.guard), &*draft.name), (expected, name), "{line}: {words}");
        assert!(Judge::new([draft.guard]).call(&call, &place()).is_some(), "{line}");
    }
    assert_eq!(draft_denial(&[Act::shell("cd web && echo a")], &place(), "do not cd"), None);
}

#[test]
fn an_undone_file_drafts_a_guard_for_it_alone() {
    for (file, other) in [
        ("README.md", "docs/README.md"),
        ("app/[id]/a.tsx", "app/i/a.tsx"),
        ("#a/{b,c}, *.md", "#a/b, d.md"),
        ("!a", "a"),
    ] {
        let judge = Judge::new([draft_path(file).unwrap().guard]);
        assert_eq!((judge.change(file, []).len(), judge.change(other, []).len()), (1, 0), "{file}");
    }
    assert_eq!(draft_path(""), None);
}

#[test]
fn an_allowance_is_narrow_or_not_offered() {
    let drafted = |act| {
        let guards = draft_allowance(&[act], &place());
        guards.iter().map(pattern).collect::<Vec<_>>().join(", ")
    };
    for (line, expected) in [
        ("cargo test -p store 2>&1 | tail -20 | tail", "cargo test, tail"),
        ("cd web && npm run build", "cd web, npm run build"),
        ("git -C web status", "git status"),
        ("npx tsc --noEmit", "npx tsc"),
        ("uv run python -m pytest -x", "uv run python -m pytest"),
        ("mise exec -- go test ./...", "mise exec -- go test"),
        ("node scripts/check.js a", "node scripts/check.js"),
    ] {
        assert_eq!(drafted(Act::shell(line)), expected);
    }
    let too_wide = "bash,python -c a,uv run python,npx rimraf a,rm a,git,npm run,git push -f,\
        docker run a,sudo ls,ls $A,ls > a,./a,ls && curl a";
    for line in too_wide.split(',') {
        assert_eq!(drafted(Act::shell(line)), "", "{line}");
    }
    assert_eq!(drafted(Act::Write { path: "src/a.rs".into(), old: None, new: None }), "src/a.rs");
    assert_eq!(drafted(Act::Delete { path: "/etc/a".into() }), "");
}
