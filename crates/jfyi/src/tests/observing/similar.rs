use super::*;

impl Service {
    /// The texts of each group, after these corrections in this order.
    pub(in crate::tests) async fn groups_of(&self, texts: &[&str]) -> Value {
        for (n, text) in (1..).zip(texts) {
            self.observe(&corrected(n, text));
        }
        let groups = self.get("/profile/notes/groups").await;
        groups.as_array().unwrap().iter().map(|group| column(&group["notes"], "text")).collect()
    }
}

#[tokio::test]
async fn short_corrections_group_by_their_subject_newest_first() {
    let texts =
        ["use pnpm", "use tabs", "Use pnpm, not npm", "Tabs, please", "I said pnpm!", "No!"];
    assert_eq!(
        start().await.groups_of(&texts).await,
        json!([
            ["No!"],
            ["I said pnpm!", "Use pnpm, not npm", "use pnpm"],
            ["Tabs, please", "use tabs"]
        ])
    );
}

#[tokio::test]
async fn corrections_that_only_sound_alike_stay_apart() {
    let texts = [
        "I told you to run the tests",
        "I told you to run the linter",
        "Don't add comments",
        "Don't add dependencies",
        "use pnpm",
        "The release script builds, signs and uploads every package, whatever pnpm reports",
    ];
    assert_eq!(start().await.groups_of(&texts).await.as_array().unwrap().len(), texts.len());
}

#[tokio::test]
async fn two_thousand_notes_fall_into_their_groups() {
    let service = start().await;
    let notes = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
        INSERT INTO notes (user_id, text, category, confidence, source, created_at, updated_at)
        SELECT 1, format('Always run tool%d before step%d', i % 1000, i % 1000), 'general', 1,
               'agent', i, i FROM n";
    service.database().execute_batch(notes).unwrap();
    let groups = service.get("/profile/notes/groups").await;
    assert_eq!(groups.as_array().unwrap().len(), 1000);
    assert_eq!(column(&groups[0]["notes"], "id"), json!([2000, 1000]));
}
