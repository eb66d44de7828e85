//! An agent behind a launcher script, as npm installs one: a `.cmd` file on Windows.

use std::{env, fs};

use acp::{Agent, Setup};
use serde_json::{Value, json};

use crate::fake::*;

#[tokio::test]
async fn a_shim_under_a_path_with_spaces_starts_with_its_arguments_intact() {
    let fake = Fake::new(json!({ "session/new": [{ "arguments": "given.json" }, new_session()] }));
    let mut program = program(fake.dir());
    let (node, agent) = (program.locate().unwrap(), program.args.remove(0));
    let folder = fake.dir().join("Program Files (x86)");
    fs::create_dir(&folder).unwrap();
    let start = format!(r#""{}" "{agent}""#, node.display());
    #[cfg(windows)]
    fs::write(folder.join("shim.cmd"), format!("@{start} %*\r\n")).unwrap();
    #[cfg(unix)]
    {
        // Written by another process: a file that this one holds open while it forks cannot be run.
        let write = r#"printf '#!/bin/sh\nexec %s "$@"\n' "$0" > shim && chmod +x shim"#;
        let mut shell = std::process::Command::new("sh");
        assert!(shell.args(["-c", write, &start]).current_dir(&folder).status().unwrap().success());
    }

    let args = ["--acp", "two words", "", "a&b|c", "%PATH%", "$HOME", r"C:\a b\", "größe"];
    program.command = "shim".into();
    program.args = args.map(Into::into).into();
    program.env = vec![("PATH".into(), env::join_paths([folder]).unwrap().into_string().unwrap())];
    with_timeout(Agent::start(program, Setup::default())).await.unwrap();

    let given = fs::read_to_string(fake.dir().join("given.json")).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&given).unwrap(), json!(args));
}
