//! Each way to escape is tried in the sandbox and, as a control, without one.

use std::{
    fs,
    io::ErrorKind,
    net::{TcpListener, UdpSocket},
    os::unix::fs::PermissionsExt,
    sync::{Arc, Mutex},
    time::Duration,
};

use super::*;

const NO_SANDBOX: (&str, &str) = ("JFYI_SANDBOX_PROGRAM", "/nonexistent/bwrap");
const OPT_OUT: (&str, &str) = ("JFYI_ALLOW_UNSANDBOXED_SCRIPTS", "true");
const LOG: &str = "INFO started\nERROR café closed\n";

async fn start(variables: &[(&str, &str)]) -> Service {
    // Longer than the product's, so that a busy machine cannot end a script for the wrong reason.
    start_with_limit(variables, DEADLINE).await
}

async fn start_with_limit(variables: &[(&str, &str)], limit: Duration) -> Service {
    let mut settings = settings(variables).unwrap();
    settings.scripts.time_limit = limit;
    let service = Service::start_from(settings, Router::new()).await;
    service.store_as(&service.agent, LOG).await;
    service
}

async fn with_and_without_sandbox() -> (Service, Service) {
    (start(&[]).await, start(&[NO_SANDBOX, OPT_OUT]).await)
}

impl Service {
    async fn run(&self, script: &str) -> Result<String, String> {
        self.call("run_local_script", json!({ "artifact_id": "latest", "script": script })).await
    }

    async fn assert_fails(&self, script: &str, cause: &str) {
        let error = self.run(script).await.unwrap_err();
        assert!(error.contains(cause), "{script}: {error}");
    }
}

#[tokio::test]
async fn a_script_reads_its_artifact_with_the_standard_library() {
    let service = start(&[]).await;
    assert_eq!(service.get("/settings").await["sandbox"], json!({ "available": true }));
    let stored = service.tool("store_artifact", json!({ "content": LOG, "type": "log" })).await;
    let script = "
import gzip, hashlib, json, multiprocessing, re, tempfile
with tempfile.TemporaryFile() as scratch, multiprocessing.Pool(2) as pool:
    scratch.write(gzip.compress(b'x'))
    print(re.findall('ERROR (.*)', open(artifact_path).read()), pool.map(abs, [-1]))
exit()";
    for name in [&stored["artifact_id"], &stored["handle"]] {
        let arguments = json!({ "artifact_id": name, "script": script });
        assert_eq!(
            service.call("run_local_script", arguments).await.unwrap(),
            "['café closed'] [1]"
        );
    }
    let error =
        service.run("print('so far')\nraise KeyError('ann@example.com')").await.unwrap_err();
    assert!(error.starts_with("`script`: failed (exit status: 1)\nstdout:\nso far\n"), "{error}");
    assert!(error.contains("line 2") && error.ends_with("KeyError: '[REDACTED:email]'"), "{error}");
}

#[tokio::test]
async fn a_script_reads_and_writes_no_other_file() {
    let (sandboxed, control) = with_and_without_sandbox().await;
    let outside = TempDir::new().unwrap();
    let (private, new) = (outside.path().join("private"), outside.path().join("new"));
    fs::write(&private, "private").unwrap();
    let guest = sandboxed.jfyi.issue_token("guest", Scope::Agent).unwrap();
    let theirs = sandboxed.artifact_file(&sandboxed.store_as(&guest, "private").await);
    for path in [private, theirs] {
        let script = format!("print(open({path:?}).read())");
        sandboxed.assert_fails(&script, "FileNotFoundError").await;
        assert_eq!(control.run(&script).await.unwrap(), "private");
    }
    for (path, cause) in [
        (format!("{new:?}"), "FileNotFoundError"),
        ("artifact_path".into(), "Read-only"),
        ("'../beside-scratch'".into(), "Read-only"),
    ] {
        let script = format!("open({path}, 'w').close()");
        sandboxed.assert_fails(&script, cause).await;
        control.run(&script).await.unwrap();
    }
    assert!(new.exists());

    sandboxed.run("open('mine', 'w').close()").await.unwrap();
    assert_eq!(sandboxed.run("import os; print(os.listdir())").await.unwrap(), "[]");
}

#[tokio::test]
async fn a_script_reaches_no_listener() {
    let (sandboxed, control) = with_and_without_sandbox().await;
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let scripts = [("STREAM", tcp.local_addr()), ("DGRAM", udp.local_addr())].map(|(kind, address)| {
        let port = address.unwrap().port();
        format!("from socket import *\ns = socket(type=SOCK_{kind})\ns.connect(('127.0.0.1', {port}))\ns.send(b'x')")
    });
    for script in &scripts {
        sandboxed.assert_fails(script, "PermissionError").await;
    }
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    for script in &scripts {
        control.run(script).await.unwrap();
    }
    until(|| tcp.accept().is_ok()).await;
    until(|| udp.recv(&mut [0]).is_ok()).await;
}

#[tokio::test]
async fn a_script_inherits_no_variable() {
    let (sandboxed, unsandboxed) = with_and_without_sandbox().await;
    let script = "import os; print('PATH' in os.environ, 'CARGO_PKG_NAME' in os.environ)";
    for service in [sandboxed, unsandboxed] {
        assert_eq!(service.run(script).await.unwrap(), "False False");
    }
    let control = std::process::Command::new("python3").args(["-c", script]).output().unwrap();
    assert_eq!(control.stdout, b"True True\n");
}

#[tokio::test]
async fn output_is_redacted_and_then_cut() {
    let service = start(&[]).await;
    let fifty: Vec<String> = (0..50).map(|line| line.to_string()).collect();
    let fifty = fifty.join("\n");
    for (lines, rest) in [(50, ""), (51, "\n[1 more line]"), (100_000, "\n[99950 more lines]")] {
        let printed = service.run(&format!("print('\\n'.join(map(str, range({lines}))))")).await;
        assert_eq!(printed.unwrap(), format!("{fifty}{rest}"));
    }
    let printed =
        service.run("print('é' * 32_763, 'ghp_' + 'a' * 36, 'x' * 9_000_000); print()").await;
    let expected = format!("{} [REDACTED\n[cut at 64 KiB]\n[1 more line]", "é".repeat(32_763));
    assert!(printed.unwrap() == expected);
    let error = service.run("raise ValueError('x' * 9_000_000)").await.unwrap_err();
    assert!(error.len() < 5000, "{} bytes", error.len());
}

/// Starts a child that leaves the process group and goes by `name`.
fn with_a_stray_child(name: &str, then: &str) -> String {
    format!(
        "
import os, sys, time
if os.fork() == 0:
    os.setsid()
    os.execv(sys.executable, ['{name}', '-c', 'import time; time.sleep(100)'])
{then}"
    )
}

fn is_running(name: &str) -> bool {
    fs::read_dir("/proc").unwrap().flatten().any(|process| {
        fs::read(process.path().join("cmdline")).is_ok_and(|line| line.starts_with(name.as_bytes()))
    })
}

#[tokio::test]
async fn children_end_with_the_script_however_it_ends() {
    let name = format!("stray-{}", uuid::Uuid::new_v4());
    let service = start(&[]).await;
    let script = with_a_stray_child(&name, "print(os.waitpid(-1, os.WNOHANG))");
    assert_eq!(service.run(&script).await.unwrap(), "(0, 0)", "the child was alive");
    until(|| !is_running(&name)).await;

    // The caller gives up.
    let endless = with_a_stray_child(&name, "time.sleep(100)");
    let arguments = json!({ "artifact_id": "latest", "script": endless });
    tokio::select! {
        reply = service.jfyi.request("POST", "/api/tools/run_local_script", Some(arguments)) => {
            panic!("{reply:?}")
        }
        () = until(|| is_running(&name)) => {}
    }
    until(|| !is_running(&name)).await;

    assert_eq!(settings(&[]).unwrap().scripts.time_limit, Duration::from_secs(10));
    let service = start_with_limit(&[], Duration::from_secs(2)).await;
    service.assert_fails(&endless, "was stopped at its limit of 2 s").await;
    until(|| !is_running(&name)).await;
}

#[tokio::test]
async fn the_memory_limit_covers_children_and_scratch_space() {
    let (sandboxed, control) = with_and_without_sandbox().await;
    assert_eq!(sandboxed.run("print(len(b'x' * (300 << 20)) >> 20)").await.unwrap(), "300");
    sandboxed.assert_fails("b'x' * (600 << 20)", "MemoryError").await;
    let children = |count: u32, megabytes: u32| {
        format!(
            "
import os, time
for _ in range({count}):
    if os.fork() == 0:
        held = b'x' * ({megabytes} << 20)
        break
time.sleep(100)"
        )
    };
    sandboxed.assert_fails(&children(3, 200), "limit of 512 MiB of memory").await;
    // The kernel refuses the fork for any user but root.
    let error = sandboxed.run(&children(40, 0)).await.unwrap_err();
    assert!(
        error.contains("limit of 32 processes") || error.contains("BlockingIOError"),
        "{error}"
    );

    for (script, cause) in [
        ("for name in 'abc': open(name, 'wb').write(bytes(30 << 20))", "No space left"),
        ("import os; os.memfd_create('uncounted')", "PermissionError"),
        ("import mmap; mmap.mmap(-1, 4096)", "PermissionError"),
    ] {
        sandboxed.assert_fails(script, cause).await;
        control.run(script).await.unwrap();
    }
}

#[tokio::test]
async fn a_sandbox_that_is_missing_fails_or_confines_nothing_is_not_trusted() {
    let folder = TempDir::new().unwrap();
    let program = |name: &str, body: &str| {
        let path = folder.path().join(name);
        fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let bwrap = which::which("bwrap").unwrap();
    let leaky = format!("exec {bwrap:?} --ro-bind {0:?} {0:?} \"$@\"", std::env::temp_dir());
    for (program, cause) in [
        (NO_SANDBOX.1.into(), "was not found"),
        (program("denied", "echo 'bwrap: No permissions' >&2; exit 1"), "bwrap: No permissions"),
        (program("silent", "exit 0"), "a trial script was not run"),
        (program("leaky", &leaky), "can read other files"),
    ] {
        let service = start(&[(NO_SANDBOX.0, &program)]).await;
        let sandbox = &service.get("/settings").await["sandbox"];
        let reason = sandbox["reason"].as_str().unwrap();
        assert!(reason.contains(cause) && reason.contains("Install bubblewrap"), "{reason}");
        assert_eq!(sandbox["available"], false);
        service.assert_fails("pass", reason).await;
    }
    start(&[("JFYI_PYTHON", "/nonexistent/python")])
        .await
        .assert_fails("pass", "JFYI_PYTHON")
        .await;
}

#[tokio::test]
async fn a_shim_leads_to_the_interpreter() {
    let folder = TempDir::new().unwrap();
    let shim = folder.path().join("python3");
    fs::write(&shim, "#!/bin/sh\nexec python3 \"$@\"\n").unwrap();
    fs::set_permissions(&shim, fs::Permissions::from_mode(0o700)).unwrap();
    let service = start(&[("JFYI_PYTHON", shim.to_str().unwrap())]).await;
    assert_eq!(service.run("print(6 * 7)").await.unwrap(), "42");
}

#[tokio::test]
async fn without_a_sandbox_a_session_needs_approval_for_every_run_by_every_route() {
    let (sandboxed, service) = with_and_without_sandbox().await;
    let session = service.session("s1");
    let trace = service.folder.path().join("runs");
    let script = format!("open({trace:?}, 'a').write('x')");
    let arguments =
        json!({ "artifact_id": service.store_as(session.secret(), LOG).await, "script": script });
    let run_by_every_route = async || {
        let token = session.secret();
        let wrapped = json!({ "tool_name": "run_local_script", "arguments": arguments });
        [
            service.call_as(token, "run_local_script", arguments.clone()).await.is_ok(),
            service.call_as(token, "discover_tools", wrapped).await.is_ok(),
            service.rest_as(token, "POST /tools/run_local_script", arguments.clone()).await.0
                == 200,
        ]
    };
    assert_eq!(run_by_every_route().await, [false; 3], "with no approver");

    let asked = Arc::new(Mutex::new(Vec::new()));
    for answer in [false, true] {
        assert!(!trace.exists());
        let asked = asked.clone();
        service.jfyi.approve_scripts_with(move |binding, script| {
            asked.lock().unwrap().push((binding.session_id, script));
            Box::pin(async move { answer })
        });
        assert_eq!(run_by_every_route().await, [answer; 3]);
    }
    assert_eq!(fs::read_to_string(&trace).unwrap(), "xxx");
    assert_eq!(*asked.lock().unwrap(), vec![("s1".to_owned(), script); 6]);

    let session = sandboxed.session("s1");
    let id = sandboxed.store_as(session.secret(), LOG).await;
    let arguments = json!({ "artifact_id": id, "script": "pass" });
    sandboxed.call_as(session.secret(), "run_local_script", arguments).await.unwrap();
}
