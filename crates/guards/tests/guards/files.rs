use guards::Effect::{Ask, Deny};
use guards::{Act, Check, Finding, Guard, Judge, added_lines};

use crate::{check, code, path, place};

#[test]
fn path_guards_see_file_commands() {
    check(
        &[path("db/migrations/**", Ask)],
        r#"
        + cat > db/migrations/$NAME.sql <<EOF⏎a⏎EOF
        + ls &>> ~/app/db/migrations/a
        + { ls; } >| "$PWD/db/migrations/a"
        + cd db; cd migrations; touch a
        + cd /tmp && cd - && rm db/migrations/a
        + cd "$(git rev-parse --show-toplevel)/db" && rm migrations/a
        + pushd web; popd; rm db/migrations/a
        + env -C db rm migrations/a
        + rm -rf db
        + rm -rf db/migrations/
        + rm -rf *
        + rm -rf ../app
        + rm db/{seeds,migrations}/a
        + mv db old
        + mv a.sql db/migrations
        + cp -t db/migrations a b
        + ln -s ../a db/migrations/a
        + sed -i '' -e s/a/b/ db/migrations/*.sql
        + sed -Ei.bak s/a/b/ db/migrations/a
        + perl -0pi -e 's/a/b/' db/migrations/a
        + dd if=a of=db/migrations/a
        + curl -sSo db/migrations/a localhost
        + chmod +x db/migrations/a
        + git -C db rm -r migrations
        + git mv db/migrations/a b
        + git checkout main -- db/migrations
        + git restore db/migrations/a
        + F=db/migrations/a; rm "$F"
        + for f in a db/migrations/*.sql; do rm $f; done
        + find db/migrations -name '*.sql' -delete
        + find db/migrations -type f -exec sed -i s/a/b/ {} +
        + find db/migrations -type f | xargs rm
        + sudo tee -a db/migrations/a
        + apply_patch <<'EOF'⏎*** Begin Patch⏎*** Delete File: db/migrations/a⏎*** End Patch⏎EOF
        + echo 'a >db/migrations/a
        - (cd db/migrations); rm a
        - cd db/migrations | cat; rm a
        - bash -c 'cd db/migrations'; rm a
        - cd db/migrations && ls 2>&1 >/dev/null >&2
        - cd $DIR && rm db/migrations/a
        - cd db/migrations && rm $TMP/a /tmp/a ../a
        - rm -rf db/seeds web/db *.log */node_modules
        - rm db
        - mkdir -p db/migrations
        - cp -r db/migrations /tmp/
        - cp a.sql db/
        - sort < db/migrations/a
        - sed -n 1p db/migrations/a
        - sed -i db/migrations/d a
        - perl -Mstrict -ne print db/migrations/a
        - git add db/migrations/a
        - git restore --staged db/migrations/a
        - git rm --cached db/migrations/a
        - git checkout db/migrations/branch
        - git checkout .
        - find . -name '*.orig' -delete
        - find db/migrations -exec cat {} +
        - echo "a > db/migrations/a"
        - [[ a > db/migrations/a ]]
        "#,
    );
}

#[test]
fn path_patterns_are_those_of_gitignore() {
    let denies = |pattern, table| check(&[path(pattern, Deny)], table);
    denies("*.lock", "+ rm web/a.lock\n+ cp /tmp/a.lock .\n- rm -r web\n- cp a.lock b.txt");
    denies("Cargo.lock", "+ rm *.lock\n+ touch a/Cargo.lock\n- rm dist/*\n- rm /tmp/Cargo.lock");
    denies("./.env", "+ cp .env.example .env\n- touch web/.env\n- rm -r *\n- cp .env{,.bak}");
    denies("vendor/", "+ touch a/vendor/b/c\n+ rm -r a/vendor\n- touch vendor");
    denies("src/*.{ts,tsx}", "+ rm src/a.tsx\n+ rm -r src\n- rm src/a/b.ts\n- rm src/a.js");
    denies("\u{feff}# Made\r\n gen/ \r\n\r\n!*.md\r\n", "+ touch gen/a.rs\n- touch gen/a.md");
}

#[test]
fn code_guards_stop_an_edit_by_the_lines_that_it_adds() {
    let judge = Judge::new([code(r"console\.log", Some("src/**"))]);
    let subject = |acts: &[Act]| judge.call(acts, &place()).map(|verdict| verdict.subject);
    let edit = |path: &str, old: &str, new: &str| {
        subject(&[Act::Write { path: path.into(), old: Some(old.into()), new: Some(new.into()) }])
    };
    assert_eq!(edit("src/a.ts", "a", "a\n  console.log(1)").unwrap(), "console.log(1)");
    assert_eq!(edit("src/a.ts", "console.log(1)\r\na", "b\nconsole.log(1)\n"), None);
    assert_eq!(edit("test/a.ts", "", "console.log(1)"), None);

    let patch = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: src/a.ts\n@@\n \
        console.log(1)\n-console.log(2)\n+console.log(2)\n+console.log(3)\n*** End Patch";
    assert_eq!(Act::from_patch(patch)[0], Act::Move { from: "a.ts".into(), to: "src/a.ts".into() });
    assert_eq!(subject(&Act::from_patch(patch)).unwrap(), "console.log(3)");
    check(
        judge.guards(),
        "+ echo 'console.log(1)' >> src/a.ts
        + cd src && cat >> a.ts <<'EOF'⏎console.log(1)⏎EOF
        - cat > src/a.ts <<'EOF'⏎console.log('may have been there')⏎EOF
        + echo 'console.log(1)' | tee -a src/a.ts
        - grep console.log a.ts >> src/found",
    );
    let place = guards::Place { old_text: |_| Some("console.log(1)\n".into()), ..place() };
    let write = |line| [Act::shell(format!("cat > src/a.ts <<'EOF'\n{line}\nEOF"))];
    assert_eq!(judge.call(&write("console.log(1)"), &place), None);
    assert!(judge.call(&write("console.log(2)"), &place).is_some());
}

#[test]
fn added_lines_are_numbered_in_the_new_text() {
    assert_eq!(added_lines("a\nx\n", "x\na\nx\nb"), [(3, "x"), (4, "b")]);
    assert_eq!(added_lines("a\nx\n", "x\na\nx\n"), [(1, "x")]);
    assert_eq!(added_lines("a\nb", "\u{feff}b\r\na\r\n"), []);
}

#[test]
fn a_changed_file_is_judged_afterwards() {
    let judge = Judge::new([path("gen/", Ask), code("(?i)todo$", None), code("a", Some("*.md"))]);
    let finding = |guard, subject: &str, line| Finding { guard, subject: subject.into(), line };
    assert_eq!(
        judge.change("gen/a.rs", [(1, "a"), (7, "  // TODO\r\n")]),
        [finding(0, "gen/a.rs", None), finding(1, "// TODO", Some(7))]
    );
    assert_eq!(judge.change("a.rs", (1..100).map(|line| (line, "todo"))).len(), 20);
}

#[test]
fn run_guards_are_due_when_their_files_change() {
    let run = |files: Option<&str>| {
        let files = files.map(Into::into);
        Guard::new(Check::Run { command: "make".into(), files, timeout: None }, Deny)
    };
    let judge = Judge::new([run(Some("*.rs")), run(None), Guard { pending: true, ..run(None) }]);
    assert_eq!(judge.runs(["a.md", "src/a.rs"]), [0, 1]);
    assert_eq!(judge.runs([".github/a.md"]), [1]);
    assert!(judge.runs([]).is_empty());
}
