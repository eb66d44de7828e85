//! Whatever the agent and the user did, and wherever a kill lands:
//!
//! - no bytes from before an undo are gone afterwards from both the tree and Redo, and
//! - nothing but the agent's reported edits is removed unless a question named it.
//!
//! `FROND_UNDO_ROUNDS=500` plays that many seeds.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;

const USUAL_ROUNDS: u64 = 24;
const LAYOUT: &str =
    "printf '/data/\\n*.db\\n' > .gitignore; git init -q fe; echo dist/ > fe/.gitignore
    mkdir fe/dist; echo forced > fe/dist/app; git -C fe add -f .";
/// Few enough to collide. Some are ignored, and some are a file at one time and a folder at another.
const FILES: [&str; 13] = [
    "a.txt",
    "b",
    "b/c",
    "src/d",
    "src/e.db",
    "src/deep/f",
    "g.db",
    "data/h",
    "data/i/j",
    "fe/k",
    "fe/dist/app",
    "fe/dist/l",
    ".gitignore",
];
const FOLDERS: [&str; 7] = ["src", "data", "fe", "fe/dist", "lib", "src/data", "data/i"];

struct RandomEditor<'a> {
    scene: &'a Scene,
    rng: Rng,
}

impl RandomEditor<'_> {
    /// What the tree does not allow, such as a file under a file, is simply not done.
    fn act(&mut self, times: usize, only_writes: bool) {
        for _ in 0..times {
            let kind = if only_writes { 0 } else { self.rng.u8(0..6) };
            let among =
                if kind < 4 { &FILES[..FILES.len() - usize::from(only_writes)] } else { &FOLDERS };
            let mut pick = || self.scene.path("project").join(self.rng.choice(among).unwrap());
            let (from, to) = (pick(), pick());
            let _impossible = fs::create_dir_all(to.parent().unwrap()).and_then(|()| match kind {
                0 => fs::write(to, format!("{}\n", self.rng.u64(..))),
                1 => fs::remove_file(from),
                5 if self.rng.bool() => fs::remove_dir_all(from),
                _ => fs::rename(from, to),
            });
        }
    }
}

#[test]
fn an_undo_loses_nothing_and_removes_nothing_unasked() {
    be_victim_if_asked();
    let rounds = env::var("FROND_UNDO_ROUNDS").map_or(USUAL_ROUNDS, |it| it.parse().unwrap());
    let undone =
        (0..rounds).inspect(|seed| println!("seed {seed}")).filter(|seed| play_round(*seed));
    let undone = undone.count() as u64;
    assert!(undone * 2 > rounds, "only {undone} rounds undid anything");
}

/// Returns whether anything was undone.
fn play_round(seed: u64) -> bool {
    let mut scene = scene();
    let (root, mut rng) = (scene.path("project"), Rng::with_seed(seed));
    let mut editor = RandomEditor { scene: &scene, rng: rng.fork() };
    shell(&scene, LAYOUT);
    editor.act(14, true);
    age(&scene);
    let word = rng.choice(["run", "both", "both", "edit"]).unwrap();
    let (chat, turn) = play(&scene, word, || editor.act(rng.usize(1..8), false));
    editor.act(rng.usize(0..3), false);
    let (session, before) = (chat.id, tree(&root));
    // A turn may have changed nothing, or only what can no longer be restored.
    let Ok(asked) = scene.try_ask(json!({"type": "undoQuestion", "turn": turn.id})) else {
        return false;
    };

    let asked = json!(asked)["value"].take();
    let groups = asked["groups"].as_array().unwrap().iter();
    let named = groups.flat_map(|group| group["paths"].as_array().unwrap());
    let (left_out, agreed): (Vec<&str>, Vec<&str>) =
        named.map(|path| path.as_str().unwrap()).partition(|_| rng.u8(0..4) == 0);
    let command = answer(&turn, &asked, &left_out);
    if rng.bool() {
        let victim = start_victim(&scene, &command);
        while tree(&root) == before && !scene.path("asked").exists() {}
        thread::sleep(std::time::Duration::from_micros(rng.u64(0..3000)));
        kill(victim);
        scene.restart();
    } else if let Err(refusal) = scene.try_ask(command) {
        assert_eq!(tree(&root), before, "{refusal}");
    }

    let after = tree(&root);
    let remaining: BTreeSet<&String> = after.values().collect();
    for (path, text) in before.iter().filter(|(_, text)| !remaining.contains(text)) {
        assert!(
            text == "by the agent\n" || agreed.contains(&&**path),
            "{path} went unasked: {asked}"
        );
    }
    assert!(!after.keys().any(|path| path.contains(".frond-")));
    if scene.chat(session).turn(0).changes.is_some_and(|it| it.redo.is_some()) {
        scene.ask(json!({"type": "redo", "turn": turn.id, "force": true}));
    }
    let reachable: BTreeSet<String> =
        tree(&root).into_values().chain(after.clone().into_values()).collect();
    assert_eq!(before.iter().find(|(_, text)| !reachable.contains(*text)), None, "it is lost");
    after != before
}
