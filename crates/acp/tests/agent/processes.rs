use std::path::Path;
use std::process::Stdio;
use std::{env, fs};

use acp::{Agent, AgentEvent, Setup};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::fake::*;

const OWNED_DIR: &str = "ACP_TEST_OWNED_DIR";

/// An agent that never answers its prompt. Neither it nor its child heeds stdin or SIGTERM.
fn stubborn() -> Fake {
    Fake::new(
        json!({ "session/new": [{ "stubborn": true }, { "grandchild": {} }, new_session()], "session/prompt": [] }),
    )
}

fn pids(fake: &Fake) -> Vec<i32> {
    let pids = fs::read_to_string(fake.dir().join("pids")).unwrap_or_default();
    pids.lines().map(|pid| pid.parse().unwrap()).collect()
}

/// In a container nobody may reap an orphan, so a zombie counts as gone.
fn is_alive(pid: i32) -> bool {
    let is_zombie =
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    kill(Pid::from_raw(pid), None).is_ok() && !is_zombie
}

async fn both_are_alive(fake: &Fake) {
    wait_until(|| pids(fake).len() == 2).await;
    assert!(pids(fake).into_iter().all(is_alive));
}

async fn all_end(fake: &Fake) {
    wait_until(|| !pids(fake).into_iter().any(is_alive)).await;
}

#[tokio::test]
async fn shutdown_lets_a_willing_agent_exit_and_closes_the_events() {
    let fake = Fake::new(json!({}));
    let Running { agent, mut events, .. } = fake.start().await;
    with_timeout(agent.shutdown()).await;
    assert_eq!(show(&with_timeout(events.recv()).await.unwrap()), "exited with code 0");
    assert!(with_timeout(events.recv()).await.is_none());
}

#[tokio::test]
async fn shutdown_goes_on_to_terminate_and_kill() {
    let fake = stubborn();
    let Running { agent, mut events, .. } = fake.prompted().await;
    both_are_alive(&fake).await;
    with_timeout(agent.shutdown()).await;
    assert!(fake.dir().join("terminated").exists());
    assert_eq!(show(&with_timeout(events.recv()).await.unwrap()), "was killed by signal 9");
    all_end(&fake).await;
}

#[tokio::test]
async fn dropping_the_agent_ends_its_group() {
    let fake = stubborn();
    let running = fake.start().await;
    both_are_alive(&fake).await;
    drop(running.agent);
    all_end(&fake).await;
}

#[tokio::test]
async fn giving_up_on_a_start_ends_the_group() {
    let fake = Fake::new(json!({ "initialize": [{ "stubborn": true }, { "grandchild": {} }] }));
    let starting = tokio::spawn(Agent::start(program(fake.dir()), Setup::default()));
    both_are_alive(&fake).await;
    starting.abort();
    all_end(&fake).await;
}

#[tokio::test]
async fn a_crash_keeps_the_text_before_it_and_ends_the_grandchild() {
    let fake = Fake::replying(
        json!([{ "grandchild": {} }, { "repeat": [200, say("x")] }, { "signal": "SIGKILL" }]),
    );
    let mut running = fake.prompted().await;
    wait_until(|| pids(&fake).len() == 2).await;
    all_end(&fake).await;
    let seen = running.rest().await;
    assert_eq!(seen[..200], ["says x"; 200]);
    assert_eq!(seen[200..], ["was killed by signal 9"]);
    running.agent.prompt(vec!["Anyone?".into()]);
    assert!(with_timeout(running.events.recv()).await.is_none());
}

#[tokio::test]
async fn an_exit_is_reported_while_a_process_outside_the_group_holds_the_pipes() {
    let fake =
        Fake::replying(json!([{ "grandchild": { "detached": true } }, say("Bye"), { "exit": 3 }]));
    let seen = fake.start().await.turn().await;
    let holder = pids(&fake)[1];
    assert!(is_alive(holder));
    kill(Pid::from_raw(holder), Signal::SIGKILL).unwrap();
    assert_eq!(seen, ["says Bye", "exited with code 3"]);
}

#[tokio::test]
async fn an_agent_that_closes_its_stdout_is_ended() {
    let fake = Fake::replying(json!([{ "closeStdout": true }, { "pause": 600_000 }]));
    assert_eq!(fake.start().await.turn().await, ["was killed by signal 15"]);
}

#[tokio::test]
async fn a_mode_change_fails_when_the_agent_exits_instead() {
    let modes =
        json!({ "currentModeId": "ask", "availableModes": [{ "id": "plan", "name": "Plan" }] });
    let fake = Fake::new(json!({
        "session/new": [{ "answer": { "sessionId": "s", "modes": modes } }],
        "session/set_mode": [{ "exit": 1 }],
    }));
    let mut running = fake.start().await;
    for _ in 0..2 {
        let error = with_timeout(running.set_mode("plan")).await.unwrap_err();
        assert_eq!(error.message, "Fake could not change that setting: it has exited.");
    }
    assert!(matches!(running.next().await, AgentEvent::Exited { .. }));
}

/// Runs itself again as the agent's owner, and kills that.
#[tokio::test]
async fn the_watchdog_ends_the_group_when_its_owner_is_killed() {
    if let Some(dir) = env::var_os(OWNED_DIR) {
        let _running = Agent::start(program(Path::new(&dir)), Setup::default()).await.unwrap();
        return std::future::pending().await;
    }
    let fake = stubborn();
    let mut owner = tokio::process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "processes::the_watchdog_ends_the_group_when_its_owner_is_killed"])
        .env(OWNED_DIR, fake.dir())
        .stdout(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    both_are_alive(&fake).await;
    owner.kill().await.unwrap();
    all_end(&fake).await;
}
