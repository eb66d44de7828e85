//! What tokens, other users and a project from elsewhere cannot do.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    os::unix::fs::{PermissionsExt, symlink},
    process::{Command, Stdio},
};

use model::ErrorCode;
use serde_json::{Value, json};

use crate::scene::{Scene, call, text, wait};

fn silent_agent() -> Scene {
    Scene::new(json!([{"steps": []}]))
}

fn git(scene: &Scene, dir: &str, args: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args);
    let output = git.current_dir(scene.path(dir)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// The status of a ping to one of the MCP servers that the agent was given.
fn ping(server: &Value, authorization: &str) -> u16 {
    let url = text(&server["url"]);
    let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}).to_string();
    let request = format!(
        "POST /{path} HTTP/1.1\r\nHost: {host}\r\n{authorization}Content-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(host).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let status = BufReader::new(stream).lines().next().unwrap().unwrap();
    status.split(' ').nth(1).unwrap().parse().unwrap()
}

/// Those of a process and of all that it has started.
fn command_lines(pid: &str) -> String {
    let read = |path| fs::read_to_string(path).unwrap_or_default();
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String = threads.map(|thread| read(thread.path().join("children"))).collect();
    let below: String = children.split_whitespace().map(command_lines).collect();
    format!("{}\n{below}", read(format!("/proc/{pid}/cmdline").into()))
}

#[test]
fn a_token_dies_with_its_session() {
    let scene = silent_agent();
    let chat = scene.start("Hello");
    let servers = scene.received("session/new")[0]["mcpServers"].take();
    let header = format!("Authorization: {}\r\n", text(&servers[0]["headers"][0]["value"]));
    let statuses = |header: &str| [0, 1].map(|index| ping(&servers[index], header));
    assert_eq!([statuses(""), statuses(&header)], [[401, 401], [200, 200]]);

    scene.ask(json!({"type": "deleteSession", "session": chat.id}));
    wait(|| statuses(&header) == [401, 401], || statuses(&header));
}

#[test]
fn tokens_stay_out_of_logs_and_process_arguments() {
    for http in [true, false] {
        let scene = Scene::new(json!({"http": http, "turns": [{"steps": [
            {"mcp": {"server": "jfyi", "tool": "get_developer_profile"}},
            call("search-knowledge", json!({})),
            {"waitFor": "seen"},
        ]}]}));
        let mut run = scene.frond(&["run", "--agent", "Test", "Hello"]);
        run.env("FROND_LOG", "trace").env("JFYI_LOG", "trace").stdout(Stdio::null());
        let mut run = run.stderr(fs::File::create(scene.path("log")).unwrap()).spawn().unwrap();
        wait(|| scene.tool_results().len() == 2, || scene.agent_log());
        let arguments = command_lines(&run.id().to_string());
        scene.write("project/seen", "");
        assert!(run.wait().unwrap().success());

        let given = scene.received("session/new")[0].to_string();
        let token = &given.split_once("jfyi_session_").unwrap().1[..64];
        let log = scene.read("log");
        assert!(log.contains("TRACE") && arguments.contains("scripted-agent"), "{arguments}");
        assert_eq!(log.lines().chain(arguments.lines()).find(|line| line.contains(token)), None);
    }
}

#[test]
fn data_folders_that_were_open_to_others_are_closed() {
    let mut scene = silent_agent();
    let folders = ["home", "home/jfyi"].map(|name| scene.path(name));
    for folder in &folders {
        fs::set_permissions(folder, PermissionsExt::from_mode(0o755)).unwrap();
    }
    scene.restart();
    let modes = folders.map(|folder| folder.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700; 2]);
}

#[test]
fn git_runs_none_of_the_repositorys_hooks_or_monitors() {
    let scene = silent_agent();
    scene.write("project/.gitignore", "ignored\n");
    scene.write("project/ignored", "");
    git(&scene, "project", &["init", "-q"]);
    git(&scene, "project", &["add", "."]);
    git(&scene, "project", &["commit", "-qm", "Begin"]);
    for hook in ["monitor", "post-checkout", "post-index-change", "reference-transaction"] {
        let path = format!("project/.git/hooks/{hook}");
        scene.write(
            &path,
            &format!("#!/bin/sh\necho {hook} >> '{}'\n", scene.path("ran").display()),
        );
        fs::set_permissions(scene.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let monitor = scene.path("project/.git/hooks/monitor");
    git(&scene, "project", &["config", "core.fsmonitor", monitor.to_str().unwrap()]);

    scene.start("Hello");
    let id = scene.ask(json!({
        "type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": "Hello",
        "worktree": {"setup": null},
    }));
    scene.chat(text(&id).parse().unwrap()).wait_for_turns(1);
    scene.ask(json!({"type": "removeWorktree", "session": id, "force": false}));
    assert_eq!(fs::read_to_string(scene.path("ran")).ok(), None);

    git(&scene, "project", &["status"]);
    assert!(scene.read("ran").contains("monitor"), "plain git does run it");
}

#[test]
fn a_repository_cannot_claim_the_folders_around_it() {
    for init in [&["init", "-q"][..], &["init", "-q", "--bare"]] {
        let scene = silent_agent();
        scene.write("secret", "Private");
        git(&scene, "project", init);
        git(&scene, "project", &["config", "core.bare", "false"]);
        git(&scene, "project", &["config", "core.worktree", scene.path("").to_str().unwrap()]);

        let chat = scene.start("Hello");
        let preview =
            json!({"type": "preview", "session": chat.id, "path": "../secret", "outside": false});
        assert_eq!(scene.try_ask(preview).unwrap_err().code, Some(ErrorCode::Outside));
    }
}

#[test]
fn a_clones_documents_and_links_reach_no_agent() {
    let scene = Scene::new(json!([{"steps": [call("search-knowledge", json!({}))]}]));
    scene.write("project/.frond/knowledge/planted.md", "---\ndescription: Planted\n---\nPlanted\n");
    scene.write(
        "project/.frond/plans/2000-01-01-planted.md",
        "---\ngoal: Planted\nstatus: approved\n---\n",
    );
    scene.write("project/own.md", "");
    scene.write("elsewhere/secret.md", "Planted");
    for (target, link) in
        [("../elsewhere/secret.md", "out.md"), ("../elsewhere", "folder"), ("own.md", "in.md")]
    {
        symlink(target, scene.path("project").join(link)).unwrap();
    }
    let chat = scene.start("See @out.md, @folder/secret.md, @in.md and @../elsewhere");

    assert!(!json!(scene.agent_log()).to_string().to_lowercase().contains("planted"));
    let prompt = scene.received("session/prompt")[0]["prompt"].take();
    let links = prompt
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|block| block["uri"].as_str()?.rsplit('/').next());
    assert_eq!(links.collect::<Vec<_>>(), ["in.md", "elsewhere"]);
    let preview = json!({"type": "preview", "session": chat.id, "path": "folder/secret.md", "outside": false});
    assert_eq!(scene.try_ask(preview).unwrap_err().code, Some(ErrorCode::Outside));
}
