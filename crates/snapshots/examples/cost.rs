//! Times snapshots of a generated 50,000-file repository against `git status`.
//!
//! `cargo run --release -p snapshots --example cost`

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use snapshots::{Snapshots, Taken};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const FILES: usize = 50_000;
const REPEATS: usize = 21;
const IGNORED: &str = "node_modules/\n/target\ndist/\n*.log\n.env*\n**/*.py[cod]\n";

fn main() -> Outcome {
    if let Some(scratch) = env::args_os().nth(1) {
        return take(Path::new(&scratch));
    }
    let scratch = tempfile::tempdir()?;
    let (scratch, root) = (scratch.path(), &scratch.path().join("project"));
    generate(root)?;

    println!("{:<28}{:>12}{:>12}", "", "median ms", "mean CPU ms");
    report(1, &[("first snapshot", &|| take(scratch))])?;
    report(
        REPEATS,
        &[
            ("git status", &|| git(root, "status")),
            ("repeat, same process", &|| take(scratch)),
            ("repeat, new process", &|| run(Command::new(env::current_exe()?).arg(scratch))),
        ],
    )?;
    report(
        REPEATS,
        &[("after editing one file", &|| {
            fs::write(root.join("edited"), format!("{:?}", Instant::now()))?;
            take(scratch)
        })],
    )
}

/// 2,500 folders of 20 files, each different and about 2 KiB.
fn generate(root: &Path) -> Outcome {
    for file in 0..FILES {
        let folder = root.join(format!("package-{}/src/module-{}", file / 1000, file / 20));
        fs::create_dir_all(&folder)?;
        let text = format!("export const value = {file};\n").repeat(75);
        fs::write(folder.join(format!("file-{file}.ts")), text)?;
    }
    fs::write(root.join(".gitignore"), IGNORED)?;
    fs::write(root.join("build.log"), "")?;
    // Neither git nor a snapshot trusts the times of a file that was only just written.
    thread::sleep(Duration::from_secs(3));
    ["init -q", "add .", "commit -m first", "status"].iter().try_for_each(|args| git(root, args))
}

fn take(scratch: &Path) -> Outcome {
    match Snapshots::new(scratch.join("store")).take(&scratch.join("project"), |_| {})? {
        Taken::Snapshot(_) => Ok(()),
        Taken::Skipped(why) => Err(why.into()),
    }
}

fn git(root: &Path, args: &str) -> Outcome {
    let settings =
        ["user.name=Test", "user.email=test@example.com", "gc.auto=0", "maintenance.auto=false"];
    let settings = settings.iter().flat_map(|setting| ["-c", setting]);
    run(Command::new("git").args(settings).args(args.split(' ')).current_dir(root))
}

fn run(command: &mut Command) -> Outcome {
    let status = command.stdout(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?}: {status}").into()) }
}

/// The tasks take turns, so that other load on the machine weighs on all alike.
fn report(repeats: usize, tasks: &[(&str, &dyn Fn() -> Outcome)]) -> Outcome {
    let mut results = vec![(Vec::new(), 0); tasks.len()];
    for _ in 0..repeats {
        for ((_, task), (times, cpu)) in tasks.iter().zip(&mut results) {
            let (cpu_before, start) = (cpu_milliseconds(), Instant::now());
            task()?;
            times.push(start.elapsed().as_millis());
            *cpu += cpu_milliseconds().zip(cpu_before).map_or(0, |(now, before)| now - before);
        }
    }
    for ((name, _), (mut times, cpu)) in tasks.iter().zip(results) {
        times.sort_unstable();
        let cpu = cpu_milliseconds().map_or("-".to_owned(), |_| (cpu / repeats).to_string());
        println!("{name:<28}{:>12}{cpu:>12}", times[repeats / 2]);
    }
    Ok(())
}

/// User and system time of this process and its finished children. Linux only.
fn cpu_milliseconds() -> Option<usize> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(4);
    ticks.map(|ticks| Some(ticks.parse::<usize>().ok()? * 10)).sum()
}
