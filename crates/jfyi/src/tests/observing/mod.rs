//! What an embedding program observes, and what comes of it.

mod rules;
mod similar;
mod turns;

use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::{Correction, Remark, Turn};

async fn start() -> Service {
    Service::start_with(&[NO_SUMMARIZER], Router::new()).await
}

/// Minute 60 is about now.
fn minute(n: i64) -> Timestamp {
    static NOW: OnceLock<Timestamp> = OnceLock::new();
    *NOW.get_or_init(Timestamp::now) + SignedDuration::from_mins(n - 60)
}

fn remark(n: i64, text: &str) -> Remark {
    Remark {
        key: format!("remark-{n}"),
        text: text.into(),
        session_id: "s".into(),
        place: n.to_string(),
        project_key: SHOP.into(),
        agent_name: "Claude Code".into(),
        at: minute(n),
    }
}

fn turn(n: i64) -> Turn {
    Turn {
        key: format!("turn-{n}"),
        session_id: "s".into(),
        project_key: SHOP.into(),
        agent_name: "Claude Code".into(),
        model: None,
        prompt: "Add the package".into(),
        response: "Added".into(),
        at: minute(n),
        corrections: Vec::new(),
        latency_s: None,
        edits: 0,
    }
}

fn correction(n: i64, text: &str) -> Correction {
    Correction { description: format!("Said: {text}"), remark: Some(remark(n, text)) }
}

fn corrected(n: i64, text: &str) -> Turn {
    Turn { corrections: vec![correction(n, text)], ..turn(n) }
}

impl Service {
    fn observe(&self, turn: &Turn) {
        self.jfyi.observe(turn).unwrap();
    }

    async fn note_texts(&self) -> Value {
        column(&self.get("/profile/notes").await, "text")
    }

    async fn hints(&self) -> Value {
        self.get("/sessions/s/telemetry").await["corrective_hints"].take()
    }

    /// A correction that is a rule which two sessions got, one whose note is deleted, and a turn
    /// that only its agent has reported.
    async fn fill_observed(&self) {
        self.observe(&corrected(1, "use pnpm"));
        self.observe(&corrected(2, "use tabs"));
        self.rest("DELETE /profile/notes/2", Value::Null).await;
        self.jfyi.make_rule("Install with pnpm", Some(SHOP), &remark(1, "use pnpm")).unwrap();
        self.jfyi.note_given("s", "Claude Code", &[1]).unwrap();
        self.jfyi.note_given("other", "Codex", &[1]).unwrap();
        self.observe(&turn(3));
        self.report(4, json!({ "was_corrected": true, "correction_reason": "Too long" })).await;
    }

    /// The agent's own `record_interaction` during a turn.
    async fn report(&self, n: i64, fields: Value) -> String {
        self.jfyi.set_running_turn("s", Some(&turn(n).key));
        let token = self.session("s");
        let reply = self.call_as(token.secret(), "record_interaction", interaction(fields)).await;
        self.jfyi.set_running_turn("s", None);
        reply.unwrap()
    }

    async fn import_json(&self, export: &Value) {
        let file = self.folder.path().join("export.json");
        std::fs::write(&file, export.to_string()).unwrap();
        self.import(&file).unwrap();
    }
}

#[tokio::test]
async fn deleting_a_session_leaves_its_rule_and_none_of_its_text() {
    let service = start().await;
    service.fill_observed().await;
    service.rest("POST /profile/notes", json!({ "text": "Unrelated" })).await;
    service.rest("DELETE /sessions/s", Value::Null).await;
    assert_eq!(service.note_texts().await, json!(["Unrelated"]));
    for table in ["turns", "remarks", "interactions", "excerpts", "friction_events", "agents"] {
        assert_eq!(service.count(table), 0, "{table}");
    }
    let effect = service.get("/profile/rules/1/effect").await;
    assert_eq!(column(&effect["sessions"], "session_id"), json!(["other"]));
    assert_eq!(effect["evidence"], json!([]));
    service.rest("DELETE /sessions/other", Value::Null).await;
    assert_eq!((service.count("deliveries"), service.count("rules")), (0, 1));
}

#[tokio::test]
async fn what_was_observed_survives_export_and_import() {
    let (source, target) = (start().await, start().await);
    source.fill_observed().await;
    let export = source.get("/export/all").await;
    for service in [&target, &target, &source] {
        service.import_json(&export).await;
        assert_eq!(service.get("/export/all").await, export);
    }
    let effect = "/profile/rules/1/effect";
    assert_eq!(target.get(effect).await, source.get(effect).await);

    for turn in [corrected(1, "use pnpm"), corrected(2, "use tabs"), turn(4)] {
        target.observe(&turn);
    }
    target.import_json(&export).await;
    assert_eq!(target.count("interactions"), 4);
    assert_eq!(target.note_texts().await, json!(["use pnpm"]));
    assert_eq!(target.hints().await[0], "Too long");
}

#[tokio::test]
async fn an_export_from_before_turns_were_observed_is_read() {
    let (source, target) = (start().await, start().await);
    source.fill().await;
    let export = source.get("/export/all").await;
    let mut old = export.clone();
    old.as_object_mut().unwrap().remove("remarks").unwrap();
    for (list, fields) in [
        ("rules", &["deliveries"][..]),
        ("notes", &["session_id", "place", "project_id"]),
        ("interactions", &["turn"]),
    ] {
        for row in old[list].as_array_mut().unwrap() {
            row.as_object_mut().unwrap().retain(|field, _| !fields.contains(&field.as_str()));
        }
    }
    target.import_json(&old).await;
    assert_eq!(target.get("/export/all").await, export);
}

#[tokio::test]
async fn secrets_are_redacted_on_every_path_and_long_remarks_are_cut() {
    const SECRET: &str = concat!("xoxb", "-1-someone-else");
    let service = start().await;
    // The cut falls within the second secret.
    let long = format!("{SECRET} {} {SECRET} and more", "é".repeat(9962));
    let turn = Turn { prompt: SECRET.into(), response: SECRET.into(), ..corrected(2, &long) };
    service.report(2, json!({ "was_corrected": true, "correction_reason": SECRET })).await;
    service.observe(&turn);
    service.jfyi.make_rule(&format!("Ask {SECRET}"), None, &remark(3, SECRET)).unwrap_err();
    service.jfyi.make_rule("Ask first", None, &remark(3, SECRET)).unwrap();
    service.jfyi.note_given("s", SECRET, &[1]).unwrap();
    let export = service.get("/export/all").await;
    assert!(!export.to_string().contains("someone"));
    assert_eq!(export["notes"][0]["text"].as_str().unwrap().chars().count(), 10_000);

    let target = start().await;
    let mut unredacted = export.clone();
    for field in ["user_reason", "agent_reason"] {
        unredacted["interactions"][0]["turn"][field] = json!(SECRET);
    }
    target.import_json(&unredacted).await;
    assert!(!target.get("/export/all").await.to_string().contains("someone"));
}

#[tokio::test]
async fn another_user_sees_none_of_it() {
    let service = start().await;
    service.fill_observed().await;
    service.observe(&corrected(5, "be brief"));
    let guest = service.jfyi.issue_token("guest", Scope::Owner).unwrap();
    let ask = async |route| service.rest_as(&guest, route, Value::Null).await;
    assert_eq!(ask("GET /profile/rules/1/effect").await.0, 404);
    assert_eq!(ask("DELETE /sessions/s").await.0, 404);
    assert_eq!(ask("GET /profile/notes/groups").await.1, json!([]));
    assert_eq!(ask("GET /profile/rules/budget?project_context=shop").await.1["used_bytes"], 0);
    assert_eq!(ask("GET /export/all").await.1["remarks"], json!([]));
}
