//! Counts SQLite's virtual machine steps, which unlike time are the same on every run.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use super::{routes::routes, *};
use crate::service::summarizer::catch_up;

/// Half of these interactions are in one session, and the others have a session each. Every tenth
/// was corrected, and so were all of the latest.
const HISTORY: &str = "
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < SIZE)
    INSERT INTO interactions (user_id, agent_id, session_id, was_corrected, num_edits, friction,
                              summarized, created_at)
    SELECT 1, 1, iif(i % 2, 's', i), i % 10 = 1 OR i > SIZE / 2, 0, 0.5, 1, i FROM n;
    INSERT INTO excerpts SELECT id, 1, id, '' FROM interactions WHERE id > 4;
    INSERT INTO relevant_rules SELECT id, 1, 0 FROM interactions WHERE id > 4;
    INSERT INTO friction_events
        (user_id, agent_id, interaction_id, session_id, event_type, description, created_at)
    SELECT 1, 1, id, session_id, 'correction', '', created_at FROM interactions
    WHERE id > 4 AND was_corrected;";

async fn steps_with_history(size: u32) -> Vec<(&'static str, u32)> {
    let service = Service::start_with(&[NO_SUMMARIZER], Router::new()).await;
    service.fill().await;
    service.database().execute_batch(&HISTORY.replace("SIZE", &size.to_string())).unwrap();
    let steps = Arc::new(AtomicU32::new(0));
    service.jfyi.database().pool.for_each_connection(|connection| {
        let steps = steps.clone();
        let count = move || {
            steps.fetch_add(1, Ordering::Relaxed);
            false
        };
        connection.progress_handler(1, Some(count)).unwrap();
    });
    let mut counts = Vec::new();
    let rule_routes = [
        ("PUT /profile/rules/1", Scope::Owner, json!({ "confidence": 0.1 })),
        ("DELETE /profile/rules/1", Scope::Owner, Value::Null),
    ];
    for (route, _, body) in routes().into_iter().chain(rule_routes) {
        service.rest(route, body).await;
        counts.push((route, steps.swap(0, Ordering::Relaxed)));
    }
    service.record_steps("s", 0..2).await;
    for pass in ["a summary", "an idle summarizer"] {
        catch_up(&service.jfyi).await.unwrap();
        counts.push((pass, steps.swap(0, Ordering::Relaxed)));
    }
    counts
}

#[tokio::test]
async fn nothing_costs_more_as_the_history_grows() {
    let (short, long) = (steps_with_history(200).await, steps_with_history(10_000).await);
    for ((work, few), (_, many)) in short.into_iter().zip(long) {
        assert!(few > 0 && many < few * 2, "{work}: {few} steps, then {many}");
    }
}
