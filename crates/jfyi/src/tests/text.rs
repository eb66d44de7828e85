use proptest::{prelude::*, test_runner::RngSeed};

use crate::{base::redact, project_key};

#[test]
fn spellings_of_a_remote_give_one_key() {
    for remote in [
        "git@github.com:Team/Shop.git",
        "https://github.com/team/shop",
        "https://user:p%40ss@GitHub.com/team/shop.git/",
        "https://github.com/team/shop.git?token=abc",
        "ssh://git@github.com:22/team/shop.git",
        "ssh://git@ssh.github.com:443/team/shop.git",
        "git://github.com/team/shop.git\n",
        "github.com:/team/shop",
        "github.com/team/shop",
        "https://www.github.com/team/shop/tree/main/src",
        "github.com/team/shop?tab=readme-ov-file#use",
        "https://github.com/team/shop/pull/7",
    ] {
        assert_eq!(project_key(remote), "github.com/team/shop", "{remote}");
    }
    assert_eq!(
        project_key("git@ssh.dev.azure.com:v3/org/team/shop"),
        project_key("https://org@dev.azure.com/org/team/_git/shop")
    );
    assert_eq!(project_key("https://git.test/a/b/c/-/tree/main"), "git.test/a/b/c");
    assert_eq!(project_key("git@git.test:a/b/tree.git"), "git.test/a/b/tree");
    for path in ["/", "/home/Me/a@b:c.git", r"C:\Work\Shop"] {
        assert_eq!(project_key(path), path);
    }
}

#[test]
fn secrets_are_redacted() {
    // Assembled here, so that secret scanners find nothing in this file.
    let body = "Ab3".repeat(14);
    let pem = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
    for (lead, secret, kind) in [
        ("", format!("AKIA{}", "A1".repeat(8)), "aws_key"),
        ("AWS_SECRET_ACCESS_KEY=", body.clone(), "aws_key"),
        ("", format!("ghp_{body}"), "github_token"),
        ("", format!("github_pat_{body}"), "github_token"),
        ("", format!("sk-ant-api03-{body}"), "anthropic_key"),
        ("key:\\n", format!("sk-proj-{body}"), "openai_key"),
        ("é", format!("sk-{body}"), "openai_key"),
        ("\x1b[1;31m", format!("sk-ant-{body}"), "anthropic_key"),
        ("?next=key%3D", format!("AKIA{}", "A1".repeat(8)), "aws_key"),
        ("\\nBearer ", body.clone(), "bearer_token"),
        ("Authorization: Bearer Bearer ", "opaque".into(), "bearer_token"),
        ("", format!("xoxb-1-{body}"), "slack_token"),
        ("", format!("eyJ{body}.eyJ{body}.{body}"), "jwt"),
        ("", format!("jfyi_session_{}", "0a".repeat(32)), "bearer_token"),
        ("Authorization: Bearer ", "opaque".into(), "bearer_token"),
        ("bearer ", "abc123def456==".into(), "bearer_token"),
        ("", format!("{}\nProc-Type: é\n{body}\n{}", pem("BEGIN"), pem("END")), "private_key"),
        ("", format!("{}\n{body}\n{body}", pem("BEGIN")), "private_key"),
        ("", "first.last+tag@mail.example.com".into(), "email"),
    ] {
        let redacted = redact(&format!("Use {lead}{secret}, please."));
        assert_eq!(redacted, format!("Use {lead}[REDACTED:{kind}], please."));
    }
    assert_eq!(redact("pg://app:pw@db.test:5432/x"), "pg://app:[REDACTED:password]@db.test:5432/x");
}

#[test]
fn ordinary_text_is_spared() {
    for text in [
        "Use bearer tokens, or Bearer authentication.",
        "Authorization: Bearer $TOKEN",
        "git@github.com:org/repo.git ssh://git@example.com/repo deploy@example.com:srv/app",
        "task-management-and-scheduling-service sk-learn-pipeline-examples",
        "@scope/package@1.2.3 icon@2x.png",
        "A key starts with -----BEGIN PRIVATE KEY----- and goes on",
    ] {
        assert_eq!(redact(text), text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_key_is_its_own_key(
        remote in "(https://|ssh://)?(u(:p)?@)?[a-zA-Z]{2,5}\\.com(:22)?[:/][a-zé/]{1,9}(\\.git)?/?"
    ) {
        let key = project_key(&remote);
        prop_assert!(!key.contains('@'));
        prop_assert_eq!(project_key(&key), key);
    }

    #[test]
    fn a_secret_is_found_in_any_surroundings(before in "\\PC{0,30}", after in "\\PC{0,30}") {
        let text = format!("{before} ghp_{} {after}", "Zq7".repeat(12));
        prop_assert!(!redact(&text).contains("Zq7Zq7"));
    }
}
