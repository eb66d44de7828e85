//! The sandbox on Linux: bubblewrap, with new namespaces and an otherwise empty file system.

use std::{
    collections::{BTreeSet, HashMap},
    env, fs,
    io::{self, Write},
    path::Path,
};

use tokio::process::Command;

use super::job::{self, Job, SCRATCH_LIMIT, TASK_LIMIT, Usage};
use super::{interpreter::Interpreter, system_calls};

pub(super) const ADVICE: &str = "Install bubblewrap 0.8 or newer (`sudo apt install bubblewrap`), \
    and allow it to create user namespaces, which containers and AppArmor can forbid.";

const SCRIPT: &str = "/script.py";
const ARTIFACT: &str = "/artifact";
const SCRATCH: &str = "/scratch";

pub(super) fn sandboxed(
    program: Option<&Path>,
    python: &Interpreter,
    job: &Job,
) -> io::Result<Command> {
    let program = program.unwrap_or(Path::new("bwrap"));
    let found = which::which(program)
        .map_err(|_| io::Error::other(format!("`{}` was not found", program.display())))?;
    let mut command = Command::new(found);
    command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
    command.args(["--die-with-parent", "--new-session", "--hostname", "sandbox"]);

    // The filter comes on stdin, the only further descriptor that safe Rust can hand to a child.
    let (filter, mut writer) = io::pipe()?;
    writer.write_all(&system_calls::filter().map_err(io::Error::other)?)?;
    command.args(["--seccomp", "0"]).stdin(filter);

    for path in python.modules.iter().chain(&python.libraries).chain([&python.executable]) {
        command.arg("--ro-bind").args([path, path]);
    }
    for path in &python.packages {
        command.arg("--tmpfs").arg(path).arg("--remount-ro").arg(path);
    }
    // The loader's cache and `$ORIGIN` need /etc and /proc, which are not there.
    let folders: BTreeSet<_> = python.libraries.iter().filter_map(|path| path.parent()).collect();
    let folders = env::join_paths(folders).map_err(io::Error::other)?;
    command.args(["--setenv", "LD_LIBRARY_PATH"]).arg(folders);
    // Each thread would otherwise reserve 64 MiB of the address space.
    command.args(["--setenv", "MALLOC_ARENA_MAX", "1"]);

    command.arg("--ro-bind").arg(&job.script).arg(SCRIPT);
    command.arg("--ro-bind").arg(&job.artifact).arg(ARTIFACT);
    command.args(["--size", &SCRATCH_LIMIT.to_string(), "--tmpfs", SCRATCH, "--chdir", SCRATCH]);
    command.args(["--symlink", SCRATCH, "/dev/shm", "--remount-ro", "/", "--"]);
    command.arg(&python.executable);
    command.args(job::launch(SCRIPT.as_ref(), ARTIFACT.as_ref(), Some(TASK_LIMIT)));
    Ok(command)
}

/// Orphans in the sandbox pass to its first process, so none leaves the tree under `root`.
pub(super) fn usage(root: u32) -> io::Result<Usage> {
    let mut children: HashMap<u32, Vec<u32>> = HashMap::new();
    for entry in fs::read_dir("/proc")? {
        if let Some(process) = entry?.file_name().to_str().and_then(|name| name.parse().ok())
            && let Some(parent) = parent_of(process)
        {
            children.entry(parent).or_default().push(process);
        }
    }
    let (mut usage, mut pending) = (Usage::default(), vec![root]);
    while let Some(process) = pending.pop() {
        pending.extend(children.remove(&process).unwrap_or_default());
        // A process can end at any moment, and then holds nothing.
        let Ok(threads) = fs::read_dir(format!("/proc/{process}/task")) else { continue };
        let threads: Vec<_> = threads.flatten().collect();
        usage.tasks += threads.len();
        // Any live thread shows the memory of all. The first may have ended.
        usage.memory += threads.iter().find_map(|thread| memory_of(&thread.path())).unwrap_or(0);
    }
    Ok(usage)
}

fn parent_of(process: u32) -> Option<u32> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    // The name before these fields is the process's own choice, and can hold any byte.
    String::from_utf8_lossy(&stat).rsplit(')').next()?.split_whitespace().nth(1)?.parse().ok()
}

fn memory_of(thread: &Path) -> Option<u64> {
    let status = fs::read(thread.join("status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kilobytes = |field: &str| -> Option<u64> {
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        value.split_whitespace().next()?.parse().ok()
    };
    Some((kilobytes("RssAnon:")? + kilobytes("VmPTE:")? + kilobytes("VmSwap:").unwrap_or(0)) << 10)
}
