use guards::Effect::{Allow, Ask, Deny};
use guards::{Act, Guard, Judge, Verdict};

use crate::{check, command, effect, place};

#[track_caller]
fn denies(pattern: &str, table: &str) {
    check(&[command(pattern, Deny)], table);
}

#[test]
fn commands_are_found_wherever_the_shell_runs_them() {
    denies(
        "npm install|i|ci",
        r#"
        + f() { npm i; }; f
        + case $1 in a|b) npm i;; *) ls;; esac
        + [[ -d node_modules && $(npm ci) ]]
        + [[ -d node_modules ]] || npm ci
        + diff <(npm ci) a
        + while read a; do ls; done < <(npm ci)
        + echo `npm ci`
        + echo "a `npm ci` b"
        + echo ${a:-$(npm ci)}
        + echo $((1 + $(npm ci)))
        + a=$(npm ci 2>&1)
        + a=(x $(npm ci))
        + export A="$(npm ci)"
        + $'npm' $'\x69'
        + \npm i
        + n"p"m i
        + >log 2>&1 npm i
        + npm 2>/dev/null i
        + ! time npm i &
        + { cd web; npm i; } > log
        + ( (npm i) )
        + (case a in a) npm i;; esac)
        + echo $(case a in a) npm i;; esac)
        + for ((i=0; i<3; i++)); do npm i; done
        + select a in b; do npm i; done
        + for f (a b) { npm i }
        + cat <<'EOF' 2>&1 | tail -5; npm i⏎text⏎EOF
        + cat <<A <<B && npm i⏎a⏎A⏎b⏎B
        + git commit -m "$(cat <<'EOF'⏎Don't :) "stop⏎EOF⏎)" && npm i
        + echo $((1 << 2))⏎npm i
        + PM=npm; $PM install
        + CMD="npm install" && $CMD
        + for pm in yarn npm; do $pm i; done
        + "$(which npm)" ci
        + $HOME/.nvm/bin/npm ci
        + npm.cmd ci
        + cat <<EOF > "${dir}/a" && echo $(npm ci)⏎text⏎EOF
        + bash <<EOF > "$(mktemp)"⏎npm ci⏎EOF
        + a=$(ls # it's⏎npm ci)
        + echo "$(if a; then case b in b) ls;; c) npm ci;; esac; fi)"
        + echo $((cd web; npm ci) 2>&1)
        + echo $'it\'s' "$(npm ci)"
        + echo `echo \`npm ci\``
        + if !(npm ci); then ls; fi
        + if a; then\⏎  "np\⏎m" ci; fi
        + cat <<EOF⏎EO\⏎F⏎npm ci
        + a[${b[${c}]}]=1 npm ci
        + npm ci 99999999999>a ~99999999999999999999
        - git commit -m "$(cat <<'EOF'⏎npm ci⏎EOF)"
        - cat <<'EOF'⏎npm ci
        - cat <<EOF⏎a\⏎EOF⏎npm ci⏎EOF
        - python3 - <<'EOF'⏎a[0] = b(c(d([1], {2})))⏎npm ci⏎EOF
        - ((cd a; ls) | wc); cat <<'EOF'⏎npm ci⏎EOF
        - a=$(⏎  # Don't⏎  echo npm ci⏎)
        - echo "${a:-"it's"} npm ci"
        - echo npm ci \
        - (case a in a) b=(npm ci);; esac)
        - for ((;;)); do a=(npm ci); done
        - select a in b; do a=(npm ci); done
        - [[ a =~ (#|b) ]] && a=(npm ci)
        - echo '$(npm ci)' "\$(npm ci)" \`npm ci\`
        - cat <<'EOF'⏎$(npm ci) `npm ci`⏎EOF
        - cat <<EOF⏎npm ci \$(npm ci) ${a:-npm ci} it's⏎EOF
        - cat <<-EOF > a⏎	npm ci⏎	EOF
        - python3 - <<'EOF' 2>&1 | tail⏎npm ci⏎EOF
        - gh pr create --body "$(cat <<'EOF'⏎1) Run `npm ci`⏎- [ ] it's "done⏎npm ci⏎EOF⏎)"
        - a=(npm install)
        - for a in npm install; do echo $a; done
        - case $a in npm) echo install;; esac
        - [[ npm == install ]]
        - ls # ; npm i
        - (PM=npm); $PM i
        - npm $VERB
        - print -l *(.) && echo "npm i" npm i
        - echo ${(f)a} npm i
        - ls !(a) npm i
        "#,
    );
}

#[test]
fn wrappers_are_looked_through() {
    denies(
        "npm install|i|ci",
        r#"
        + nohup nice -n 5 stdbuf -oL npm i
        + /usr/bin/time -f %e npm i
        + timeout -k 5 --signal=KILL 60 npm i
        + sudo -E -u app -- env -i A=1 npm i
        + env -S 'npm i'
        + command npm i
        + exec npm i
        + eval "npm i"
        + eval npm i
        + trap 'npm i' EXIT
        + watch -n 5 npm i
        + flock /tmp/lock npm i
        + flock /tmp/lock -c 'npm i'
        + zsh -lc "cd $DIR && npm i"
        + bash -euo pipefail -c 'sh -c "npm i"'
        + bash -c -- 'npm i'
        + sh -c '$1 i' _ npm
        + bash -c "$(cat <<'EOF'⏎npm i⏎EOF⏎)"
        + sudo bash -s -- a <<EOF⏎npm i⏎EOF
        + bash <<< 'npm i'
        + echo 'npm i' | sh
        + cat <<'EOF' | bash⏎npm i⏎EOF
        + ls | xargs -I{} sh -c 'cd {} && npm i'
        + ls | xargs -I {} -P 4 npm --prefix {} ci
        + echo install | xargs npm
        + find . -exec ls {} \; -exec npm ci {} +
        + parallel -j2 npm i ::: a b
        + npx -y npm@10 ci
        + npx -p node@22 npm ci
        + corepack npm ci
        + pnpm --filter web exec npm ci
        + mise exec node@22 -- npm ci
        + uv run --with a npm ci
        + git submodule foreach 'npm ci'
        + git rebase -x 'npm ci' main
        + nix develop .#web -c npm ci
        + su app -c 'npm ci'
        - command -v npm install
        - bash -n -c 'npm i'
        - bash script.sh npm i
        - bash script.sh <<EOF⏎npm i⏎EOF
        - bash -c 'echo "$@"' _ npm i
        - sudo -u npm install a b
        - timeout 5 echo npm i
        - xargs grep npm install
        - find . -name npm -o -name install
        - node -e 'npm i'
        - ssh host npm i
        - docker exec app npm i
        "#,
    );
    denies("sudo", "+ ls | sudo tee a\n- echo sudo");
    denies(
        "pip|pip3 install",
        "+ python3.12 -m pip install a
        + python -Impip install a
        + .venv/bin/pip -q install a
        + uv run python -m pip install a
        - uv pip install a
        - python a.py -m pip install",
    );
}

#[test]
fn a_bare_program_may_run_in_the_projects_environment() {
    denies("pytest", "+ pytest\n+ python -m pytest\n- uv run pytest\n- uv run python -m pytest");
    denies("alembic downgrade", "+ poetry run alembic downgrade -1");
}

#[test]
fn options_are_told_from_operands_and_values() {
    denies("npm install", "+ npm -s install\n+ npm -w a install\n- npm --silent run install");
    denies(
        "cargo publish",
        "+ cargo +nightly publish\n- cargo run -- publish\n- cargo -p publish t",
    );
    denies("cargo +nightly", "+ cargo +nightly fmt\n- cargo +stable fmt");
    denies("git push", "+ git --git-dir=.git --no-pager push\n- git --no-pager stash push");
    denies("tool deploy", "+ tool -v deploy\n+ tool -e prod deploy\n- tool --env=prod a deploy");
    denies("rm -rf", "+ rm -fr a\n+ rm a -r -f\n- rm -f a");
    denies("git checkout -- .", "+ git checkout -- .\n- git checkout .github");
    denies("git push --force*", "+ git push --force-with-lease=main\n- git push --follow-tags");
    denies("go test -race", "+ go test ./... -race\n- go test -run Trace -c -a -e");
    denies("python -m pip install", "+ python -m pip install a\n- python -m pip list");
    denies("./gradlew publish*", "+ ../gradlew publishAll\n- ./gradlew build");
    denies("git * *a*b*", "+ git log 1a2b3\n- git log ba");
    denies(
        "git commit --no-verify|-n",
        "+ git commit -anm a
        + git commit -m a --no-verify
        - git commit -m --no-verify
        - git commit -am '-n is bad'
        - git commit -mnew",
    );
    denies(
        "curl -X|--request POST|PUT",
        "+ curl -sX POST a\n+ curl a -XPUT\n+ curl --request=POST a\n- curl -X GET POST",
    );
    denies("tool --env=prod", "+ tool --env prod\n+ tool a --env=prod\n- tool --env=dev prod");
}

#[test]
fn a_line_that_does_not_parse_is_judged_by_its_words() {
    denies(
        "npm install",
        r#"
        + cd web&&npm install "a
        + if true; then npm install
        + bash -c 'npm install
        + echo $(npm install
        + npm install )
        - npm test 'a
        - if true; then echo 'npm install'
        "#,
    );
    assert_eq!(effect(&[command("npm i", Deny)], "\u{feff}npm i\r\nls\r\n"), Some(Deny));
}

#[test]
fn the_strictest_guard_wins_and_names_what_matched() {
    let pending = Guard { pending: true, ..command("git", Deny) };
    let judge =
        Judge::new([pending, command("git", Allow), command("git", Ask), command("npm", Deny)]);
    let verdict = |effect, guard, subject: &str| Verdict { effect, guard, subject: subject.into() };
    let call = [Act::shell(r#"git commit -m "a b"; git push; A=1 sudo npm "i" $x > log"#)];
    let all = [verdict(Deny, 3, "npm i $x"), verdict(Ask, 2, "git commit -m 'a b'")];
    assert_eq!(judge.matches(&call, &place()), all);
    assert_eq!(judge.call(&call, &place()).as_ref(), all.first());
}
