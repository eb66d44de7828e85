//! Which options of common programs take a value. Lists are separated by spaces.

/// The name under which a program is known here, whatever its version or edition.
pub(crate) fn family(program: &str) -> &str {
    match program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') {
        name @ ("python" | "pip") => name,
        "gsed" => "sed",
        "gtimeout" => "timeout",
        "podman" => "docker",
        "zsh" | "bash" | "dash" | "ash" | "ksh" | "fish" => "sh",
        _ => program,
    }
}

/// Whether its first operand is a script, which gives the remaining words their meaning.
pub(crate) fn is_interpreter(family: &str) -> bool {
    matches!(family, "sh" | "python" | "node" | "perl" | "ruby" | "php" | "tsx" | "ts-node")
}

/// Whether a first word such as `+nightly` is an option.
pub(crate) fn takes_toolchain(family: &str) -> bool {
    matches!(family, "cargo" | "rustup")
}

/// Whether `-name` is one option, and not four.
pub(super) fn has_long_names_only(family: &str) -> bool {
    matches!(family, "find" | "go" | "gofmt" | "java" | "terraform" | "tofu" | "xcodebuild")
}

/// The options that make it run other code, which an allow guard covers only by naming them.
pub(crate) fn injecting_options(family: &str) -> &'static str {
    match family {
        "git" => "--config-env --exec-path --upload-pack --receive-pack --output --ext-diff",
        "cargo" => "--config",
        "go" => "-exec -toolexec -vettool",
        "npm" | "pnpm" => "--script-shell --node-options",
        "make" => "--eval -E",
        "python" => "-c -m",
        "node" | "tsx" | "ts-node" => "-e --eval -p --print -r --require --import --loader",
        "perl" | "ruby" | "php" => "-e -E -M -r",
        "rg" => "--pre",
        "sort" => "--compress-program",
        _ => "",
    }
}

/// The options that take a value, before the first operand or after it. All others take none.
/// `None` if that is not known.
pub(crate) fn valued_options(family: &str, first_operand: Option<&str>) -> Option<&'static str> {
    Some(match (family, first_operand) {
        ("git", None) => "-C -c --git-dir --work-tree --namespace --config-env --attr-source",
        ("git", Some(subcommand)) => return of_git(subcommand),
        ("docker", None) => "-H --host -c --context --config -l --log-level",
        ("docker", Some("compose")) | ("docker-compose", None) => {
            "-f --file -p --project-name --profile --env-file --project-directory --progress --ansi"
        }
        ("gh", _) => {
            "-R --repo -t --title -b --body -F --body-file --field -f --raw-field -B --base -H \
             --head --header -X --method -q --jq --json -l --label -L --limit -S --search --state"
        }
        ("kubectl" | "helm", _) => {
            "-n --namespace --context --kube-context --kubeconfig --cluster --user --as -s \
             --server --token --request-timeout -o --output -l --selector -c --container -v"
        }
        ("npx", _) => "-p --package -c --call -w --workspace --prefix --registry --cache",
        ("npm", _) => {
            "-C --prefix -w --workspace --registry --cache --loglevel --userconfig --globalconfig \
             --tag --omit --include --only --otp --access --scope --location --script-shell \
             --node-options --before --install-strategy --audit-level --depth --package -c --call"
        }
        ("pnpm" | "pnpx", _) => {
            "-C --dir --prefix -F --filter --filter-prod --registry --reporter --loglevel \
             --store-dir --workspace-concurrency --package --tag"
        }
        ("yarn" | "bun" | "bunx", _) => "--cwd --registry --cache-folder -F --filter -p --package",
        ("cargo", _) => {
            "-C -Z --config --color --manifest-path -p --package -F --features --target \
             --target-dir --bin --example --test --bench --profile -j --jobs --exclude \
             --message-format --registry --version --git --path"
        }
        ("go", None) => "-C",
        ("pip", _) => {
            "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url -t \
             --target -f --find-links --python --proxy --cache-dir --log --timeout --retries \
             --trusted-host --cert --prefix --root"
        }
        ("uv" | "uvx", _) => {
            "--directory --project -p --python -w --with --with-requirements --with-editable \
             --from --extra --group --only-group --no-group --package --env-file --index \
             --index-url --cache-dir --config-file --color"
        }
        ("poetry" | "pdm", _) => "-C --directory -P -p --project",
        ("pipx", _) => "--spec --python",
        ("conda" | "mamba" | "micromamba", _) => "-n --name -p --prefix --cwd -c --channel",
        ("mise", _) => "-C --cd -E --env -j --jobs -c --command",
        ("make", _) => "-C --directory -f --file -I -o -W -E --eval",
        ("apt" | "apt-get", _) => "-o -c -t",
        ("systemctl", _) => "-H --host -M --machine -t --type -p --property",
        ("brew" | "rustup" | "terraform" | "tofu" | "bundle", None) => "",
        ("curl", _) => {
            "-X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json \
             -F --form -o --output -u --user -A --user-agent -e -b --cookie -c -m --max-time -w \
             --write-out -T -x --proxy -D --connect-timeout --retry --url"
        }
        ("wget", _) => "-O --output-document -o -P --directory-prefix -T -t -U --header",
        ("grep" | "egrep", _) => {
            "-e --regexp -f --file -A -B -C -m -d --include --exclude --exclude-dir"
        }
        ("rg", _) => "-e --regexp -f --file -A -B -C -m -g --glob -t --type -T -r --replace -j -M",
        ("head" | "tail", _) => "-n --lines -c --bytes",
        ("sort", _) => "-o --output -k --key -t -S -T",
        ("sed", _) => "-e --expression -f --file -l",
        ("cp" | "mv" | "ln", _) => "-t --target-directory -S --suffix",
        ("install", _) => "-t --target-directory -m --mode -o --owner -g --group",
        ("rsync", _) => "-e --rsh --exclude --include --exclude-from --files-from -f --filter",
        ("touch", _) => "-r --reference -d --date -t",
        ("truncate" | "shred", _) => "-s --size -r --reference -n",
        ("mkdir", _) => "-m --mode",
        ("prettier", _) => "--config --ignore-path --parser --plugin --log-level",
        ("rm" | "rmdir" | "tee" | "cat" | "ls" | "chmod" | "chown" | "echo" | "cd", _) => "",
        ("sh", None) => "-o -O --rcfile --init-file",
        ("python", None) => "-c -m -W -X",
        ("node", None) => "-e --eval -p --print -r --require --import --loader",
        ("perl" | "ruby", None) => "-e -E -I -M -r",
        ("sudo" | "doas", None) => "-u --user -g --group -h -p -C -D --chdir -R -T -U -r -t",
        ("env", None) => "-u --unset -C --chdir -S --split-string -P",
        ("timeout", None) => "-s --signal -k --kill-after",
        ("xargs", None) => {
            "-I -J -n --max-args -P --max-procs -L -d --delimiter -a --arg-file -E -s --max-chars"
        }
        ("parallel", None) => "-j --jobs -n -N -I --colsep --timeout --delay",
        ("time", None) => "-f --format -o --output",
        ("nice" | "ionice" | "watch", None) => "-n --adjustment --interval --class",
        ("stdbuf", None) => "-i -o -e",
        ("exec", None) => "-a",
        ("flock" | "su" | "script", _) => "-c --command -w --timeout -E -s --shell",
        ("strace" | "ltrace", None) => "-o -e -p -s -u -E -P",
        ("caffeinate", None) => "-t -w",
        ("xvfb-run", None) => "-s --server-args -n --server-num -e -f",
        ("dotenv", None) => "-e -f -v -c",
        ("hyperfine", _) => "-w --warmup -r --runs -n -p --prepare --export-json --export-markdown",
        ("nix-shell", _) => "--run --command",
        _ => return None,
    })
}

fn of_git(subcommand: &str) -> Option<&'static str> {
    Some(match subcommand {
        "commit" => "-m --message -F --file -C -c -t --author --date --fixup --squash --trailer",
        "push" => "-o --push-option --repo --receive-pack",
        "pull" | "fetch" => "-s --strategy -X --depth -j --upload-pack",
        "merge" | "cherry-pick" | "revert" => "-m --message -F --strategy -X",
        "rebase" => "--onto -x --exec -s --strategy -X",
        "checkout" | "worktree" => "-b -B --orphan",
        "switch" => "-c -C --create --orphan",
        "restore" => "-s --source",
        "stash" | "tag" | "notes" => "-m --message -F --file",
        "clean" => "-e --exclude",
        "config" => "-f --file --type",
        "log" | "show" | "diff" => "-n -S -G -L --grep --author --since --until",
        "grep" => "-e -f -A -B -C",
        "add" | "rm" | "mv" | "reset" | "branch" | "remote" | "status" | "submodule" => "",
        _ => return None,
    })
}
