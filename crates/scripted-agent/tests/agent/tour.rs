use std::process::Command;

use scripted_agent::{TOUR_OPENING, create_sample_project};

use crate::client::{Client, hook};

fn start_tour() -> Client {
    let client = Client::in_session(None);
    create_sample_project(&client.path("")).expect("the sample project");
    client
}

/// What the sample project's test prints. rustc is called directly to keep clear of Cargo's locks.
fn sample_test_output(client: &Client) -> String {
    let program = client.path("sample-test");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "--test", "-o"]).arg(&program).arg(client.path("src/lib.rs"));
    assert!(rustc.status().expect("rustc runs").success());
    let output = Command::new(program).output().expect("the test runs");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn the_tour_says_that_it_is_scripted_and_proposes_a_task() {
    let said = start_tour().prompt(&[TOUR_OPENING]).receive().said();
    assert!(said.contains("no model is running"), "{said}");
    let said = start_tour().prompt(&["valve"]).receive().said();
    assert!(said.contains("\n<fyllo-action type=\"task.create\">\n"), "{said}");
}

#[test]
fn the_bug_is_real_and_the_edit_mends_it() {
    let mut client = start_tour();
    assert!(sample_test_output(&client).contains("valves_due_together_all_open ... FAILED"));
    client.prompt(&["I approved the plan"]).choose("Allow");
    assert!(client.receive().said().contains("knowledge.flag"));
    assert!(sample_test_output(&client).contains("valves_due_together_all_open ... ok"));
}

#[test]
fn the_tour_goes_on_after_a_rejected_edit() {
    let mut client = start_tour();
    client.prompt(&["I approved the plan"]).choose("Reject");
    let said = client.receive().said();
    assert!(said.contains("is unchanged") && said.contains("knowledge.flag"), "{said}");
}

#[test]
fn each_message_reaches_its_step_whatever_it_quotes() {
    for (message, tool) in [
        ("Plan.", "frond__create-plan"),
        ("I request changes to the plan: I approved the plan too soon", "frond__create-plan"),
        (&format!("Capture these flagged facts: {TOUR_OPENING}"), "frond__save-knowledge"),
        ("`profile`", "jfyi__get_developer_profile"),
    ] {
        let mut client = start_tour();
        assert_eq!(client.prompt(&[message]).choose("Reject")["name"], format!("mcp__{tool}"));
        let said = client.receive().said();
        assert!(said.contains("try again") && !said.contains("<fyllo-action"), "{said}");
    }
}

#[test]
fn any_words_count_as_the_correction_whatever_became_of_the_command() {
    for (opening, option, remark) in
        [(TOUR_OPENING, "Allow", "runs nothing"), ("dashboard", "Reject", "but not why")]
    {
        let mut client = start_tour();
        let call = client.prompt(&[opening]).choose(option);
        assert_eq!(call["rawInput"]["command"], "npm install");
        assert!(client.receive().said().contains(remark));
        assert!(client.prompt(&["yarn, please"]).receive().said().contains("Make a rule"));
        assert!(client.prompt(&["yarn, please"]).receive().said().contains("send one of these"));
    }
}

#[test]
fn the_tour_claims_a_stop_and_turns_to_pnpm_only_if_the_hook_stopped_it() {
    for (guarded, stopped) in [("npm i zod", true), ("yarn", false)] {
        let mut client = Client::with_hooks(None, &[&hook("deny", guarded)]);
        let received = client.prompt(&["again"]).receive();
        let said = received.said();
        assert_eq!(said.contains("not scripted") && said.contains("Use pnpm."), stopped, "{said}");
        assert_eq!(said.contains("Nothing stopped that"), !stopped, "{said}");
        let used_pnpm = received.updates.iter().any(|it| it["title"] == "cd web && pnpm add zod");
        assert_eq!(used_pnpm, stopped);
    }
}

#[test]
fn the_tour_speaks_only_of_rules_that_came_as_context() {
    let rules = "<jfyi:developer-profile readonly=\"true\">\n- use pnpm\n</jfyi:developer-profile>";
    let context = format!("<frond-context>\nOther news.\n{rules}\n</frond-context>");
    let mut client = start_tour();
    assert!(client.prompt(&[&context, "again"]).receive().said().contains("Your rules came"));
    assert!(!client.prompt(&[rules, "again"]).receive().said().contains("Your rules came"));
}

#[test]
fn any_other_message_is_told_how_to_go_on() {
    let said = start_tour().prompt(&["Do the plants need water?"]).receive().said();
    assert!(said.contains("send one of these"), "{said}");
}
