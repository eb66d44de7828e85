//! The terminal in a session's folder. `tests/views/commands.test.ts` reads its screen.

use serde_json::json;

use crate::scene::{Scene, wait};

#[test]
fn a_shell_keeps_its_state_between_openings_and_says_when_it_exits() {
    let scene = Scene::new(json!([{"steps": []}]));
    let session = scene.start("Hi").id;
    let open = |columns| {
        scene.ask(json!({"type": "openShell", "session": session, "columns": columns, "rows": 10}))
    };
    let type_in = |text| scene.ask(json!({"type": "shellInput", "session": session, "text": text}));
    open(80);
    type_in("mkdir inner; cd inner\n");
    open(100);
    type_in("stty size >size; exit\n");
    let mut from = json!(0);
    let has_exited = || {
        let mut output =
            scene.ask(json!({"type": "shellOutput", "session": session, "from": from}));
        from = output["end"].take();
        output["exited"] == true
    };
    wait(has_exited, || "it still runs");
    assert_eq!(scene.read("project/inner/size"), "10 100\n");
}
