//! With the real model, which is downloaded once into the build folder.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use axum::{body::Body, http::StatusCode};
use futures::{StreamExt, stream};

use super::*;

const ON: (&str, &str) = ("JFYI_ITR_ENABLED", "true");

/// Model-labelled: whether two rules say the same.
const DUPLICATES: &[(&str, &str, bool)] = &[
    ("Prefer early returns", "Return early instead of nesting conditionals", true),
    ("Keep answers short", "Be brief in your replies", true),
    ("Indent with two spaces", "Use 2-space indentation", true),
    ("Write tests for every bug fix", "Each bugfix needs a regression test", true),
    ("Never commit secrets to git", "Do not check credentials into the repository", true),
    ("Use descriptive variable names", "Give variables meaningful names", true),
    ("Prefer early returns", "Prefer composition over inheritance", false),
    ("Keep answers short", "Keep functions short", false),
    ("Indent with two spaces", "Wrap lines at 100 columns", false),
    ("Write tests for every bug fix", "Run the tests before you commit", false),
    ("Never commit secrets to git", "Write commit messages in the imperative", false),
    ("Use descriptive variable names", "Use snake_case for file names", false),
];

/// Model-labelled: each exchange is about its own rule and none of the others.
const EXCHANGES: &[(&str, &str, &str)] = &[
    (
        "Use parameterised SQL queries",
        "Look customers up by surname",
        "I added a SELECT on the customers table. The surname is bound as a placeholder, so the \
         database never sees it as part of the statement and injection is impossible.",
    ),
    (
        "Write unit tests for new code",
        "Cover the parser",
        "I added six pytest cases with fixtures for empty and malformed input. All assertions pass \
         and coverage of the module is now 96%.",
    ),
    (
        "Style pages with CSS grid",
        "The sidebar overlaps the article on phones",
        "The stylesheet now lays the page out in two columns, which collapse to one under 600px \
         through a media query.",
    ),
    (
        "Write commit messages in the imperative",
        "Tidy the branch history",
        "I squashed the five git commits in an interactive rebase and reworded the subject to \
         \"Add login form\".",
    ),
];

fn cache() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("huggingface")
}

async fn wait_for(service: &Service, is_met: impl Fn(&Value) -> bool) -> Value {
    let mut poll = tokio::time::interval(std::time::Duration::from_millis(20));
    let met = async {
        loop {
            let status = json!(service.jfyi.embeddings().status());
            if is_met(&status) {
                return service.get("/settings").await["embeddings"].take();
            }
            poll.tick().await;
        }
    };
    tokio::time::timeout(10 * DEADLINE, met).await.unwrap()
}

async fn with_the_model() -> Service {
    let cache = cache();
    let inherited: Vec<_> = std::env::vars().filter(|(name, _)| name.starts_with("HF_")).collect();
    let mut variables = vec![ON, ("HF_HUB_CACHE", cache.to_str().unwrap())];
    variables.extend(inherited.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    let service = Service::start_with(&variables, Router::new()).await;
    assert_eq!(service.get("/settings").await["embeddings"], json!({ "state": "idle" }));
    service.discover("anything").await;
    let status = wait_for(&service, |status| status["state"] != "downloading").await;
    assert_eq!(status, json!({ "state": "ready" }));
    service
}

impl Service {
    async fn discover(&self, query: &str) -> Value {
        self.tool("discover_tools", json!({ "query": query })).await
    }
}

/// A hub on loopback, with a cache of its own.
struct StubHub {
    url: String,
    requests: Arc<AtomicU32>,
    cache: TempDir,
}

impl StubHub {
    async fn start(reply: fn() -> (StatusCode, Body)) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(AtomicU32::new(0));
        let count = requests.clone();
        let router = Router::new().fallback(move || {
            count.fetch_add(1, Ordering::SeqCst);
            async move { reply() }
        });
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, requests, cache: TempDir::new().unwrap() }
    }

    async fn service(&self, more: &[(&str, &str)]) -> Service {
        let own = [("HF_ENDPOINT", &*self.url), ("HF_HOME", self.cache.path().to_str().unwrap())];
        Service::start_with(&[&own, more].concat(), Router::new()).await
    }

    fn requests(&self) -> u32 {
        self.requests.load(Ordering::SeqCst)
    }
}

#[tokio::test]
async fn a_query_finds_a_tool_that_it_shares_no_word_with() {
    let (service, lexical) = (with_the_model().await, Service::start().await);
    for (query, best, within) in [
        ("which assistant performs worst", "get_agent_analytics", 1),
        ("recollect prior events", "recall_episodic", 1),
        // The model puts `store_artifact` first.
        ("execute some code against saved data", "run_local_script", 3),
    ] {
        let reply = service.discover(query).await;
        let found = reply["tools"].as_array().unwrap().iter().filter(|t| t["always_on"] == false);
        assert!(found.take(within).any(|tool| tool["name"] == best), "{query}: {reply}");
        assert_eq!(reply["ranking"], Value::Null);
        let names = column(&lexical.discover(query).await["tools"], "name");
        assert!(!names.as_array().unwrap().contains(&json!(best)), "{query}");
    }
}

/// The figures are those of the sentence-transformers quickstart.
#[tokio::test]
async fn a_folder_serves_without_the_hub_and_gives_the_published_scores() {
    with_the_model().await;
    let snapshots = cache().join("models--sentence-transformers--all-MiniLM-L6-v2/snapshots");
    let folder = fs::read_dir(snapshots).unwrap().next().unwrap().unwrap().path();
    let hub = StubHub::start(|| (StatusCode::NOT_FOUND, Body::empty())).await;
    let service = hub.service(&[ON, ("JFYI_ITR_MODEL_DIR", folder.to_str().unwrap())]).await;
    let others = ["It's so sunny outside!", "He drove to the stadium."];
    let similarity = service.jfyi.embeddings().similarity();
    let scores = similarity.scores("The weather is lovely today.", others.iter()).unwrap();
    assert!((scores[0] - 0.6660).abs() < 1e-3 && (scores[1] - 0.1046).abs() < 1e-3, "{scores:?}");
    assert_eq!(hub.requests(), 0);
}

#[tokio::test]
async fn rules_in_other_words_are_duplicates() {
    let service = with_the_model().await;
    let mut warned = Vec::new();
    for &(rule, draft, is_duplicate) in DUPLICATES {
        let id = service.add_rule(json!({ "text": rule })).await["id"].take();
        let reply = service.rest("POST /profile/rules/validate", json!({ "text": draft })).await;
        if reply["warnings"][0]["type"] == "duplicate" {
            warned.push(is_duplicate);
        }
        service.rest(&format!("DELETE /profile/rules/{id}"), Value::Null).await;
    }
    // The other three score about 0.5, as two of the different pairs do.
    assert_eq!(warned, [true; 3]);
}

#[tokio::test]
async fn a_match_boosts_the_rule_that_it_is_about() {
    let service = with_the_model().await;
    for (rule, _, _) in EXCHANGES {
        service.add_rule(json!({ "text": rule })).await;
    }
    let mut expected = [0.5; EXCHANGES.len()];
    for (index, (rule, prompt, response)) in EXCHANGES.iter().enumerate() {
        service.record(json!({ "prompt": prompt, "response": format!("{response:500}") })).await;
        expected[index] = 0.55;
        let rules = service.get("/profile/rules").await;
        assert_eq!(column(&rules, "confidence"), json!(expected), "{rule}");
    }
}

#[tokio::test]
async fn nothing_is_fetched_while_off_or_offline() {
    let hub = StubHub::start(|| (StatusCode::NOT_FOUND, Body::empty())).await;
    let off = hub.service(&[]).await;
    assert_eq!(off.discover("compare agents").await["ranking"], Value::Null);
    assert_eq!(off.get("/settings").await["embeddings"], json!({ "state": "off" }));

    let offline = hub.service(&[ON, ("HF_HUB_OFFLINE", "1")]).await;
    offline.discover("compare agents").await;
    let status = wait_for(&offline, |status| status["state"] == "failed").await;
    assert!(status["error"].as_str().unwrap().contains("HF_HUB_OFFLINE"), "{status}");
    assert_eq!((hub.requests(), fs::read_dir(&hub.cache).unwrap().count()), (0, 0));
}

#[tokio::test]
async fn a_download_shows_its_progress_and_holds_nobody_up() {
    let hub = StubHub::start(|| {
        let start = stream::iter([std::io::Result::Ok(vec![0; 1000])]);
        (StatusCode::OK, Body::from_stream(start.chain(stream::pending())))
    })
    .await;
    let service = hub.service(&[ON, ("HF_HUB_DOWNLOAD_TIMEOUT", "1000")]).await;
    service.add_rule(json!({ "text": "Validate forms" })).await;
    service.record(json!({ "response": "I validate the form. ".repeat(30) })).await;
    assert_eq!(service.get("/profile/rules").await[0]["confidence"], 0.55);

    let status = wait_for(&service, |status| status["done_bytes"] == 1000).await;
    assert_eq!(
        status,
        json!({ "state": "downloading", "done_bytes": 1000, "total_bytes": 91_334_623 })
    );
    let reply = service.discover("compare agents").await;
    assert_eq!(reply["ranking"], "by shared words: the model is still being downloaded");
}

#[tokio::test]
async fn a_failure_falls_back_to_words_says_so_and_is_not_retried_at_once() {
    let refusing = StubHub::start(|| (StatusCode::FORBIDDEN, Body::empty())).await;
    let lying = StubHub::start(|| (StatusCode::OK, "<html>Sign in</html>".into())).await;
    let unused = StubHub::start(|| (StatusCode::NOT_FOUND, Body::empty())).await;
    let broken = TempDir::new().unwrap();
    for name in ["tokenizer.json", "model.safetensors"] {
        fs::write(broken.path().join(name), "not a model").unwrap();
    }
    for (hub, folder, cause, requests) in [
        (refusing, "", "403", 1),
        (lying, "", "checksum", 1),
        (unused, broken.path().to_str().unwrap(), "could not load the model in", 0),
    ] {
        let service = hub.service(&[ON, ("JFYI_ITR_MODEL_DIR", folder)]).await;
        service.discover("anything").await;
        let status = wait_for(&service, |status| status["state"] == "failed").await;
        let error = status["error"].as_str().unwrap();
        assert!(error.contains(cause), "{error}");
        let reply = service.discover("compare agents").await;
        assert_eq!(reply["ranking"], format!("by shared words: {error}"));
        assert_eq!(reply["tools"][0]["name"], "get_agent_analytics");
        assert_eq!(hub.requests(), requests);
    }
}

#[tokio::test]
async fn notes_are_ordered_by_meaning() {
    let service = with_the_model().await;
    for text in ["Wants brief replies", "Indents with tabs"] {
        service.rest("POST /profile/notes", json!({ "text": text })).await;
    }
    let notes = service.get("/profile/notes?similar_to=keep%20answers%20short").await;
    assert_eq!(notes[0]["text"], "Wants brief replies");
}

#[tokio::test]
async fn corrections_in_other_words_are_grouped() {
    let mut texts: Vec<&str> = DUPLICATES.iter().flat_map(|&(a, b, _)| [a, b]).collect();
    texts.sort_unstable();
    texts.dedup();
    let pairs_grouped_by = async |service: Service| {
        let groups: Vec<Vec<String>> =
            serde_json::from_value(service.groups_of(&texts).await).unwrap();
        let group_of = |text: &str| groups.iter().position(|it| it.iter().any(|it| it == text));
        let grouped = DUPLICATES.iter().filter(|(a, b, _)| group_of(a) == group_of(b));
        grouped.map(|&(.., is_duplicate)| is_duplicate).collect::<Vec<_>>()
    };
    let by_words = pairs_grouped_by(Service::start().await).await;
    let by_meaning = pairs_grouped_by(with_the_model().await).await;
    assert!(by_meaning.len() > by_words.len());
    assert!(!by_meaning.contains(&false));
}
