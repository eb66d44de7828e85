use super::*;
use crate::base::folder::quote;

#[tokio::test]
async fn snippets_name_the_program_the_folder_and_a_lasting_address() {
    let mut service = Service::start().await;
    let program = std::env::current_exe().unwrap().with_file_name("jfyi");
    let folder = service.folder.path().canonicalize().unwrap();
    let [program, folder] = [program, folder].map(|path| quote(path.to_str().unwrap()));

    let snippets = service.get("/connect").await;
    assert_eq!(
        snippets[1]["snippet"],
        format!(
            "codex mcp add jfyi_profile -- {program} serve --transport stdio --data-dir {folder}"
        )
    );
    let over_http = |url: &str| {
        format!(
            "claude mcp add --scope user --transport http jfyi {url}/mcp \
             --header 'Authorization: Bearer YOUR_TOKEN'"
        )
    };
    assert_eq!(snippets[3]["snippet"], over_http("http://127.0.0.1:8080"));

    service.server = Server::standalone(&service.jfyi, "127.0.0.1", 0, &[]).await.unwrap();
    assert_eq!(service.get("/connect").await[3]["snippet"], over_http(service.server.url()));
}

#[tokio::test]
async fn another_user_is_not_offered_stdio() {
    let service = Service::start().await;
    let guest = service.jfyi.issue_token("guest", Scope::Owner).unwrap();
    let (_, snippets) = service.rest_as(&guest, "GET /connect", Value::Null).await;
    assert_eq!(column(&snippets, "transport"), json!(["http", "http", "http"]));
}

#[cfg(unix)]
#[test]
fn a_quoted_path_reaches_the_program_as_it_was() {
    let path = "/Application Support/it's $HOME `x` \"é\"";
    let script = format!("printf %s {}", quote(path));
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(output.stdout, path.as_bytes());
}
