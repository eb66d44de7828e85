//! Programs that start other programs on this machine. `ssh` and `docker exec` are not among them.

use std::borrow::Cow;

use super::command::{Command, Word};
use super::output::found_paths;

/// The most words that `xargs` and `find` are taken to fill in.
const MOST_FILLED_IN: usize = 16;

/// How a command comes to run, from the most direct way to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Via {
    Direct,
    /// Through a tool that finds the program, such as `npx`.
    Runner,
    /// Through `sudo`, `xargs`, `sh -c` and the like.
    Wrapper,
    /// In the project's own environment, as with `uv run`.
    Environment,
}

pub(crate) enum Inner<'a> {
    Words(Cow<'a, [Word]>),
    Script(Word),
}

/// What a command starts.
pub(crate) struct Started<'a> {
    pub(crate) inner: Vec<Inner<'a>>,
    pub(crate) via: Via,
    /// The folder that it changes to first.
    pub(crate) cwd: Option<Word>,
}

/// `input` is what the command reads, if the line tells.
pub(crate) fn started<'a>(command: &Command<'a>, input: Option<&Word>) -> Option<Started<'a>> {
    let wrapping = |inner| Some(Started { inner, via: Via::Wrapper, cwd: None });
    let script = |script: Word| wrapping(vec![Inner::Script(script)]);
    let from = |index: usize| &command.words[command.position(index)..];
    let own = |options: &str| {
        command.flags.iter().find(|flag| flag.at < command.position(0) && flag.is_among(options))
    };
    let (via, skipped) = match (command.family, command.operand(0).unwrap_or_default()) {
        ("sh", _) if own("-n").is_some() => return None,
        ("sh", _) if own("-c --command").is_some() => {
            let mut operands = command.operands_from(0);
            return script(operands.find(|word| !word.text.starts_with('+'))?.clone());
        }
        ("sh" | "source" | ".", "" | "-" | "/dev/stdin") => return script(input?.clone()),
        ("sh", _) if own("-s").is_some() => return script(input?.clone()),
        ("eval" | "watch", _) => return script(Word::join(from(0), " ")),
        ("trap", _) => return script(from(0).first()?.clone()),
        ("hyperfine", _) => {
            return wrapping(command.operands_from(0).cloned().map(Inner::Script).collect());
        }
        ("find", _) => return wrapping(executed_by_find(command)).filter(|s| !s.inner.is_empty()),
        ("xargs", _) => return wrapping(filled_in(command, from(0), input)),
        ("parallel", _) => {
            let words = from(0).split(|word| word.text.starts_with(":::")).next()?;
            return script(Word::join(words, " "));
        }
        ("git", "rebase") => return script(command.value("-x --exec")?),
        ("git", "submodule") if command.operand(1) == Some("foreach") => {
            return script(Word::join(from(2), " "));
        }
        ("su" | "script" | "nix-shell", _) => return script(command.value("-c --command --run")?),
        ("python", _) => {
            let module = command.value_before(command.position(0), "-m")?;
            let at = own("-m")?.at;
            let rest = at + if command.words[at].text.ends_with('m') { 2 } else { 1 };
            let words = [&[module], command.words.get(rest..).unwrap_or_default()].concat();
            let inner = vec![Inner::Words(words.into())];
            return Some(Started { inner, via: Via::Runner, cwd: None });
        }
        ("command", _) if own("-v -V").is_some() => return None,
        ("sudo", _) if own("-l --list -e").is_some() => return None,
        (
            "sudo" | "doas" | "env" | "command" | "builtin" | "exec" | "time" | "nohup" | "nice"
            | "ionice" | "stdbuf" | "setsid" | "chronic" | "unbuffer" | "caffeinate" | "strace"
            | "ltrace" | "valgrind" | "xvfb-run" | "busybox" | "noglob" | "nocorrect" | "dotenv"
            | "cross-env",
            _,
        ) => (Via::Wrapper, 0),
        ("timeout" | "flock" | "taskset" | "chrt", _) => (Via::Wrapper, 1),
        ("op" | "doppler", "run") => (Via::Wrapper, 1),
        ("git", "bisect") if command.operand(1) == Some("run") => (Via::Wrapper, 2),
        ("npx" | "pnpx" | "bunx" | "uvx" | "corepack", _) => (Via::Runner, 0),
        ("npm" | "pnpm" | "yarn" | "bun", "exec" | "x" | "dlx")
        | ("mise" | "asdf" | "pyenv" | "rbenv" | "fnm", "exec" | "x")
        | ("pipx" | "volta", "run") => (Via::Runner, 1),
        ("rustup", "run") | ("direnv" | "nvm", "exec") | ("nix", "develop" | "shell") => {
            (Via::Runner, 2)
        }
        ("uv", "tool") if command.operand(1) == Some("run") => (Via::Runner, 2),
        (
            "uv" | "poetry" | "pipenv" | "pdm" | "hatch" | "conda" | "mamba" | "micromamba",
            "run",
        )
        | ("bundle", "exec") => (Via::Environment, 1),
        _ => return None,
    };
    let after = |options| command.flags.iter().find(|f| f.is_among(options)).map(|f| f.at + 1);
    let start = match command.family {
        "mise" | "op" | "doppler" | "fnm" => after("--").unwrap_or(command.position(skipped)),
        "nix" => after("-c --command")?,
        _ => command.position(skipped),
    };
    let scripts = match command.family {
        "env" => "-S --split-string",
        "flock" | "npx" | "npm" | "mise" => "-c --command --call",
        _ => "",
    };
    if let Some(first) = command.value_before(start, scripts) {
        return script(Word::join([&first].into_iter().chain(&command.words[start..]), " "));
    }
    let words = &command.words[start..];
    let is_setting = |word: &&Word| word.assignment().is_some() || word.text == "-";
    let mut words = Cow::from(&words[words.iter().take_while(is_setting).count()..]);
    // A runner takes `prettier@3` for `prettier`.
    if let Some((name, _)) = words.first()?.text.rsplit_once('@')
        && via == Via::Runner
        && !name.is_empty()
    {
        words.to_mut()[0] = Word::known(name);
    }
    let folders =
        if command.family == "sudo" { "-D" } else { "-C --chdir --dir --directory --cwd" };
    let cwd = command.value_before(start, folders);
    Some(Started { inner: vec![Inner::Words(words)], via, cwd })
}

/// The commands that `xargs` makes of `words` and its input.
fn filled_in<'a>(xargs: &Command, words: &[Word], input: Option<&Word>) -> Vec<Inner<'a>> {
    let unknown = Word::unknown("$input");
    let input = input.unwrap_or(&unknown);
    let items = input.text.split_whitespace().take(MOST_FILLED_IN).map(|item| input.with(item));
    match xargs.value_before(xargs.position(0), "-I -J") {
        Some(mark) => items.map(|item| replaced(words, &mark.text, &item)).collect(),
        None if words.is_empty() => Vec::new(),
        None => vec![Inner::Words(words.iter().cloned().chain(items).collect())],
    }
}

fn executed_by_find<'a>(find: &Command) -> Vec<Inner<'a>> {
    let is_action = |word: &Word| matches!(&*word.text, "-exec" | "-execdir" | "-ok" | "-okdir");
    let paths = found_paths(find);
    let actions = find.words.split(|word| word.text == ";" || word.text == "+");
    let actions = actions.filter_map(|words| words.splitn(2, is_action).nth(1));
    let paths = &paths[..paths.len().min(MOST_FILLED_IN)];
    actions.flat_map(|words| paths.iter().map(|path| replaced(words, "{}", path))).collect()
}

fn replaced<'a>(words: &[Word], mark: &str, item: &Word) -> Inner<'a> {
    let fits = !mark.is_empty() && item.text.len() <= 255;
    let fill = |word: &Word| {
        if fits && word.text.contains(mark) {
            let text = word.text.replacen(mark, &item.text, MOST_FILLED_IN);
            Word { text, known: word.known && item.known }
        } else {
            word.clone()
        }
    };
    Inner::Words(words.iter().map(fill).collect())
}
