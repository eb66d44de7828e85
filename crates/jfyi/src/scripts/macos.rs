//! The sandbox on macOS: `sandbox-exec`, with everything denied that is not named here.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

use tokio::process::Command;

use super::interpreter::Interpreter;
use super::job::{self, Job, Usage};

pub(super) const ADVICE: &str = "It needs /usr/bin/sandbox-exec, which does not work inside another \
    sandbox. Set JFYI_PYTHON to try another Python, such as the one from python.org.";

/// There is no `process-fork`: nothing here could end a child that left its process group.
const PROFILE: &str = r#"(version 1)
(deny default)
(allow file-read-metadata)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")
                   (sysctl-name "kern.version" "kern.hostname" "kern.usrstack64"))
(allow file-read* file-map-executable
       (literal "/" "/dev/null" "/dev/urandom") (subpath "/usr/lib") (subpath "/System/Library")
       (subpath "/System/Volumes/Preboot/Cryptexes"))
(allow file-read* (literal (param "SCRIPT")) (literal (param "ARTIFACT")))
(allow file-read* file-write* (subpath (param "SCRATCH")))
"#;

pub(super) fn sandboxed(
    program: Option<&Path>,
    python: &Interpreter,
    job: &Job,
) -> io::Result<Command> {
    let mut command = Command::new(program.unwrap_or(Path::new("/usr/bin/sandbox-exec")));
    // Paths are parameters, so that none is read as part of the profile.
    let mut define = |name: &str, path: &PathBuf| {
        let mut definition = OsString::from(format!("{name}="));
        definition.push(path);
        command.arg("-D").arg(definition);
    };
    define("SCRIPT", &job.script);
    define("ARTIFACT", &job.artifact);
    define("SCRATCH", &job.scratch);
    let own = python.modules.iter().chain(&python.libraries).chain([&python.executable]);
    let rules = own
        .map(|path| ("allow file-read* file-map-executable process-exec", path))
        .chain(python.packages.iter().map(|path| ("deny file-read*", path)));
    let mut profile = PROFILE.to_owned();
    for (index, (rule, path)) in rules.enumerate() {
        define(&format!("PATH{index}"), path);
        profile += &format!("({rule} (subpath (param \"PATH{index}\")))\n");
    }
    command.arg("-p").arg(profile).arg(&python.executable);
    command.args(job::launch(&job.script, &job.artifact, None));
    command.current_dir(&job.scratch).stdin(Stdio::null());
    Ok(command)
}

pub(super) fn usage(group: u32) -> io::Result<Usage> {
    let mut ps = std::process::Command::new("/bin/ps");
    let listing = ps.args(["-o", "rss=", "-g", &group.to_string()]).output()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let kilobytes: Vec<u64> = listing.split_whitespace().flat_map(str::parse).collect();
    Ok(Usage { memory: kilobytes.iter().sum::<u64>() << 10, tasks: kilobytes.len() })
}
