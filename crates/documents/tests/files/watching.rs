use std::{fs, path::PathBuf, sync::mpsc, time::Duration};

use documents::Watcher;

use crate::Project;

/// Watches a project, and returns a function that waits until a report finds `file` holding a text.
fn watch(project: &Project, file: PathBuf) -> (Watcher, impl Fn(Option<&str>)) {
    let (sender, reports) = mpsc::channel();
    let watcher =
        Watcher::new(project.root(), move || drop(sender.send(fs::read_to_string(&file).ok())))
            .unwrap();
    let reported = move |text: Option<&str>| {
        while reports.recv_timeout(Duration::from_secs(30)).unwrap().as_deref() != text {}
    };
    (watcher, reported)
}

#[test]
fn changes_are_reported_through_renames_and_a_folder_that_comes_and_goes() {
    const ENTRY: &str = ".frond/knowledge/a.md";
    let project = Project::new();
    let (_watcher, reported) = watch(&project, project.root().join(ENTRY));

    for round in ["one", "two"] {
        project.put(ENTRY, round);
        reported(Some(round));
        project.put("staged", "renamed");
        fs::rename(project.root().join("staged"), project.root().join(ENTRY)).unwrap();
        reported(Some("renamed"));
        project.put(ENTRY, "in place");
        reported(Some("in place"));
        fs::remove_dir_all(project.root().join(".frond")).unwrap();
        reported(None);
    }
}

#[test]
fn a_followed_file_is_reported_even_if_its_folder_is_replaced() {
    let project = Project::new();
    let path = project.root().join("src/deep/a.rs");
    project.put(&path, "one");
    let (watcher, reported) = watch(&project, path.clone());
    watcher.follow([path.clone()].into());
    reported(Some("one"));

    fs::rename(project.root().join("src"), project.root().join("old")).unwrap();
    reported(None);
    for text in ["two", "three"] {
        project.put(&path, text);
        reported(Some(text));
    }
}

#[test]
fn a_project_folder_that_goes_and_comes_back_is_watched_again() {
    const ENTRY: &str = ".frond/knowledge/a.md";
    let project = Project::new();
    project.put(ENTRY, "before");
    let (_watcher, reported) = watch(&project, project.root().join(ENTRY));

    fs::remove_dir_all(project.root()).unwrap();
    reported(None);
    for text in ["back", "changed"] {
        project.put(ENTRY, text);
        reported(Some(text));
    }
}
