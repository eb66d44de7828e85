use serde_json::{Value, json};

use crate::{
    cards::plan_steps,
    scene::{Scene, tag, text},
};

/// Each subject as `origin: task → session [plans] …`.
fn lineage(scene: &Scene) -> Vec<String> {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let session = |link: &Value| {
        let plans: Vec<_> = list(&link["plans"])
            .iter()
            .map(|plan| format!("{} {}", text(&plan["goal"]), plan["approved"]))
            .collect();
        format!(" → {} {plans:?}", text(&link["session"]["title"]))
    };
    let subject = |subject: &Value| {
        format!(
            "{}: {}{}",
            text(&subject["origin"]),
            subject["task"]["title"],
            list(&subject["sessions"]).iter().map(session).collect::<String>()
        )
    };
    list(&scene.ask(json!({"type": "lineage", "project": scene.project()})))
        .iter()
        .map(subject)
        .collect()
}

#[test]
fn a_chat_gets_its_subject_with_its_first_plan_and_keeps_it_for_its_task() {
    let scene = Scene::new(json!([
        {"when": "Plan", "steps": plan_steps("Steps")},
        {"when": "Track", "steps": [tag("task.create", json!({"title": "Pace"}))]},
        {"steps": []},
    ]));
    let chat = scene.start("Chat");
    assert_eq!(lineage(&scene), [""; 0]);

    chat.send("Plan");
    assert_eq!(lineage(&scene), [r#"chat: null → Chat ["Pace the valves. false"]"#]);

    chat.send("Track");
    scene.ask(json!({"type": "confirmTask", "card": chat.item("action [pending]: Pace"), "task": {"title": "Pace", "description": ""}}));
    let plan = chat.item("action [pending]");
    chat.after_turn(|| {
        scene.ask(json!({"type": "approvePlan", "card": plan, "hash": chat.open(plan).hash}))
    });
    assert_eq!(lineage(&scene), [r#"chat: "Pace" → Chat ["Pace the valves. true"]"#]);
}

#[test]
fn a_session_started_from_a_task_is_told_of_it_and_may_propose_no_other() {
    let scene = Scene::new(json!([{"steps": [tag("task.create", json!({"title": "Another"}))]}]));
    let words = |title: &str| json!({"title": title, "description": "Keep 14 days."});
    let task = scene.ask(
        json!({"type": "createTask", "project": scene.project(), "text": words("Rotate logs")}),
    );
    let start = |dir: &str| json!({"type": "startSession", "dir": scene.path(dir), "agent": "Test", "text": "Go", "task": task});
    assert!(scene.refusal(start("home")).contains("another project"));

    let chat = scene.chat(text(&scene.ask(start("project"))).parse().unwrap());
    chat.wait_for_turns(1);
    assert!(scene.last_prompt().contains("Rotate logs\n\nKeep 14 days."));
    assert_eq!(chat.lines()[1], "action [refused]: Another");

    let mut screen = chat.watch(None);
    scene.ask(json!({"type": "editTask", "task": task, "text": words("Rotate all logs")}));
    scene.ask(json!({"type": "closeTask", "task": task, "closed": true}));
    screen.wait(|screen| {
        screen.details.as_ref().is_some_and(|details| details.task.as_ref().unwrap().closed)
    });
    chat.send("Again");
    assert!(scene.last_prompt().contains("Rotate all logs"));
    assert_eq!(lineage(&scene), [r#"task: "Rotate all logs" → Go []"#]);
}

#[test]
fn tasks_and_lineage_come_in_pages_and_a_search_reaches_past_them() {
    let scene = Scene::new(json!([]));
    let project = scene.project();
    let ids = ["Öl the vent", "Two", "Three", "Four"].map(|title| {
        let words = json!({"title": title, "description": "By hand"});
        scene.ask(json!({"type": "createTask", "project": project, "text": words}))
    });
    scene.ask(json!({"type": "closeTask", "task": ids[2], "closed": true}));
    let titles = |subjects: &Value| {
        let titles = subjects.as_array().unwrap().iter().map(|it| text(&it["task"]["title"]));
        titles.collect::<Vec<_>>().join(", ")
    };
    let page = |search: &str, closed: Option<bool>, including: Option<&Value>| {
        let page = scene.ask(json!({"type": "listTasks", "project": project, "search": search,
            "closed": closed, "limit": 2, "including": including}));
        format!("{} of {} + {}", titles(&page["subjects"]), page["open"], page["closed"])
    };

    assert_eq!(page("", None, None), "Four, Three of 3 + 1");
    assert_eq!(page("", Some(false), Some(&ids[3])), "Four, Two of 3 + 1");
    assert_eq!(page("", Some(false), Some(&ids[0])), "Öl the vent, Four, Two of 3 + 1");
    assert_eq!(page(" HAND öl", None, None), "Öl the vent of 1 + 0");
    let newest = scene.ask(json!({"type": "lineage", "project": project, "limit": 1}));
    assert_eq!((titles(&newest).as_str(), lineage(&scene).len()), ("Four", 4));
}
