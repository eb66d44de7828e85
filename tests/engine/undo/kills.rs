use model::{Event, Extent};

use super::*;
use crate::scene::wait;

#[test]
fn a_turn_that_a_kill_cuts_off_can_be_undone_after_a_question() {
    be_victim_if_asked();
    let mut scene = scene();
    scene.write("project/a.txt", "by the user\n");
    let start = json!({"type": "startSession", "dir": scene.path("project"), "agent": "Test", "text": "both"});
    let victim = start_victim(&scene, &start);
    wait(|| scene.path("asked").exists(), || "no session");
    let session = scene.archive.sessions(None).unwrap()[0].id;
    scene.chat(session).wait_for_line("agent: Working.");
    kill(victim);
    scene.write("project/later.txt", "mine");

    fs::rename(scene.path("project"), scene.path("moved")).unwrap();
    scene.restart();
    scene.ask(json!({"type": "openWorkspace", "dir": scene.path("moved")}));
    scene.restart();
    let turn = scene.chat(session).turn(0);
    let asked = question(&scene, &turn);
    assert!(asked["reasons"][0].as_str().unwrap().contains("may include later work"), "{asked}");
    assert_eq!(asked["groups"][0]["paths"], json!(["later.txt"]));
    assert_eq!(turn.changes.clone().unwrap().gaps.unrestorable, []);
    scene.ask(answer(&turn, &asked, &["later.txt"]));
    assert_eq!(
        [scene.read("moved/a.txt"), scene.read("moved/later.txt")],
        ["by the user\n", "mine"]
    );
    assert_eq!(tree(&scene.path("home/snapshots/held")).len(), 0);
}

#[test]
fn an_undo_that_a_kill_cuts_short_is_finished_but_for_what_was_edited() {
    be_victim_if_asked();
    let mut scene = scene();
    let write_all =
        |scene: &Scene, text| (100..700).for_each(|n| scene.write(&format!("project/{n}"), text));
    write_all(&scene, "old");
    let (chat, turn) = play(&scene, "run", || write_all(&scene, "new"));
    let session = chat.id;
    let victim = start_victim(&scene, &undo(&turn, true));
    while scene.read("project/100") == "new" && !scene.path("asked").exists() {}
    kill(victim);
    assert_eq!(scene.read("project/699"), "new", "the kill came too late");
    scene.write("project/650", "mine");

    scene.restart();
    let (sender, batches) = std::sync::mpsc::channel();
    scene.engine().listen(move |batch| drop(sender.send(batch))).unwrap();
    let mut events =
        std::iter::from_fn(|| batches.recv_timeout(std::time::Duration::from_secs(40)).ok())
            .flatten();
    let trouble = events
        .find_map(|it| if let Event::Trouble { message } = it { Some(message) } else { None });
    assert!(trouble.unwrap().contains("but for one file. 650 has changed again."));
    let mut files = tree(&scene.path("project"));
    assert_eq!(files.remove("650").unwrap(), "mine");
    assert!(files.len() == 599 && files.values().all(|text| text == "old"));
    assert_eq!(scene.chat(session).turn(0).changes.unwrap().undone, Extent::Part);
}
