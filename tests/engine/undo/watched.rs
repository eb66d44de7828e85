//! A large folder is watched between turns, and its turns are undone as exactly as any.

use std::os::unix::fs::MetadataExt;

use super::*;
use crate::scene::wait;

/// Whether this process watches the folder. Only the kernel knows.
fn is_watched(folder: &Path) -> bool {
    let inode = format!(" ino:{:x} ", fs::metadata(folder).unwrap().ino());
    let mut descriptors = fs::read_dir("/proc/self/fdinfo").unwrap().flatten();
    descriptors.any(|it| fs::read_to_string(it.path()).is_ok_and(|info| info.contains(&inode)))
}

#[test]
fn what_the_user_changed_between_turns_stays_also_if_no_event_told_of_it() {
    let edit = json!({"edit": {"path": "a.txt", "text": "by the agent\n"}});
    let run = json!({"tool": {"title": "make", "kind": "execute", "command": "make"}});
    let steps = json!([{"say": "Thinking."}, {"waitFor": "../go"}, edit, run]);
    let scene = Scene::new(json!([{"word": "edit", "steps": steps}, {"steps": [{"say": "Hi."}]}]));
    (0..5000).for_each(|file| scene.write(&format!("project/many/{file}"), ""));
    scene.write("project/a.txt", "first\n");
    let chat = scene.start("Hello");
    wait(|| is_watched(&scene.path("project/many")), || "no watch");

    scene.write("project/a.txt", "by the user\n");
    shell(&scene, "ln many/0 ../elsewhere; echo unreported > ../elsewhere");
    chat.enqueue("edit");
    chat.wait_for_line("agent: Thinking.");
    wait(|| !is_watched(&scene.path("project/many")), || "no walk");
    scene.write("go", "");
    chat.wait_for_turns(2);

    scene.ask(undo(&chat.turn(1), true));
    assert_eq!(scene.read("project/a.txt"), "by the user\n");
    assert_eq!(scene.read("project/many/0"), "unreported\n");
}
