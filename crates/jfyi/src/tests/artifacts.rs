use std::{fs, path::PathBuf};

use super::*;
use crate::{areas::artifacts::SIZE_LIMIT, base::Caller, tools};

impl Service {
    /// Stores a log as the holder of `token`, and returns its id.
    pub(super) async fn store_as(&self, token: &str, content: &str) -> String {
        let arguments = json!({ "content": content, "type": "log" });
        let reply = self.call_as(token, "store_artifact", arguments).await.unwrap();
        reply.split_once("\nartifact_id: ").unwrap().1.into()
    }

    pub(super) fn artifact_file(&self, id: &str) -> PathBuf {
        let query = "SELECT user_id FROM artifacts WHERE id = ?";
        let user: u32 = self.database().query_row(query, [id], |row| row.get(0)).unwrap();
        self.folder.path().join(format!("artifacts/{user}/{id}"))
    }
}

#[tokio::test]
async fn an_artifact_is_kept_byte_for_byte_and_for_its_owner_alone() {
    let service = Service::start().await;
    let content = format!(" ann@example.com\r\n\0é{}\n", "x".repeat(2048));
    let arguments =
        json!({ "content": content, "type": "log", "compiled_view": "By ann@example.com" });
    let reply = service.tool("store_artifact", arguments).await;
    let id = reply["artifact_id"].as_str().unwrap();
    assert_eq!(reply["handle"], format!("artifact:{id} | type:log | size:3KB"));
    assert_eq!(reply["compiled_view"], "By [REDACTED:email]");
    let file = service.artifact_file(id);
    assert_eq!(fs::read(&file).unwrap(), content.as_bytes());
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let modes = file.ancestors().map(|path| path.metadata().unwrap().permissions().mode());
        assert_eq!(
            modes.take(3).map(|mode| mode & 0o777).collect::<Vec<_>>(),
            [0o600, 0o700, 0o700]
        );
    }

    let guest = service.jfyi.issue_token("guest", Scope::Agent).unwrap();
    for name in [id, "latest", &format!("../1/{id}")] {
        let arguments = json!({ "artifact_id": name, "script": "pass" });
        let refusal = service.call_as(&guest, "run_local_script", arguments).await.unwrap_err();
        assert!(refusal.starts_with("`artifact_id`: there is no such artifact"), "{refusal}");
    }
}

#[tokio::test]
async fn bad_arguments_are_named_and_store_nothing() {
    let service = Service::start().await;
    let (tool, caller) = (tools::find("store_artifact").unwrap(), Caller::local(Scope::Agent));
    for (argument, value) in [
        ("content", "x".repeat(SIZE_LIMIT + 1)),
        ("type", " ".into()),
        ("session_id", "a\nb".into()),
    ] {
        let mut arguments = json!({ "content": "text", "type": "log" });
        arguments[argument] = value.into();
        let error = tool.call(&service.jfyi, &caller, arguments).await.unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{argument}`")), "{error}");
    }
    assert_eq!(service.count("artifacts"), 0);
    assert!(!service.folder.path().join("artifacts").exists());
}

#[tokio::test]
async fn deleting_a_session_deletes_its_artifacts() {
    let service = Service::start().await;
    let gone = service.store_as(service.session("gone").secret(), "a").await;
    let kept = service.store_as(service.session("kept").secret(), "b").await;
    let files = [gone, kept].map(|id| service.artifact_file(&id));
    service.rest("DELETE /sessions/gone", Value::Null).await;
    assert_eq!(files.map(|file| file.exists()), [false, true]);
    assert_eq!(service.count("artifacts"), 1);
}
