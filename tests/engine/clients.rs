//! Several clients of one engine, in its process and over its socket.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use engine::{Client, Home};
use model::{BodyView, Event, Hello, Launch, PermissionAnswer, Reply, ServerMessage, SessionId};
use serde_json::{Value, json};
use server::{Claim, Connection, Instance, Link, Owner, Server};

use crate::{feed::Screen, scene::Scene};

const TIMEOUT: Duration = Duration::from_secs(40);

fn ask(client: &Client, command: Value) {
    client.handle(serde_json::from_value(command).unwrap()).unwrap();
}

fn watch(scene: &Scene, session: SessionId) -> (Client, Screen) {
    let (sender, batches) = mpsc::channel();
    let client = scene.engine().connect(move |batch| drop(sender.send(batch))).unwrap();
    ask(&client, json!({"type": "view", "session": session}));
    (client, Screen::new(batches))
}

/// The first permission request on the screen, as the command that would allow it, and its state.
fn request(screen: &Screen) -> Option<(Value, &PermissionAnswer)> {
    screen.items.values().find_map(|item| match &item.body {
        BodyView::Tool { call, .. } => Some((
            json!({"type": "answerPermission", "item": item.id, "option": "allow"}),
            &call.permission.as_ref()?.answer,
        )),
        _ => None,
    })
}

fn asking_agent() -> Scene {
    Scene::new(json!([{"steps": [{"command": "make", "allowed": [{"say": "Made."}]}]}]))
}

fn claim(home: &Home) -> Instance {
    let Claim::Host(instance) = Instance::claim(home, &Launch::default()).unwrap() else {
        panic!("It is taken.")
    };
    instance
}

fn serve(scene: &Scene) -> (Instance, Server, Connection) {
    let home = Home::at(scene.path("home"));
    let instance = claim(&home);
    let server = instance
        .listen(instance.host(scene.engine().clone(), &[], Owner::Window(Box::new(drop))))
        .unwrap();
    let connection = Connection::open(&home).unwrap();
    connection.set_timeout(TIMEOUT).unwrap();
    connection.send(&Hello::Connect).unwrap();
    (instance, server, connection)
}

fn receive(connection: &Connection) -> Option<ServerMessage> {
    connection.receive().ok()?.map(|line| serde_json::from_slice(&line).unwrap())
}

fn launch(dir: &str) -> Launch {
    Launch { dir: Some(dir.into()), agent: Some("Test".into()) }
}

#[test]
fn each_client_follows_its_own_session() {
    let scene = Scene::new(json!([
        {"when": "apples", "steps": [{"waitFor": "go"}, {"say": "Apples."}]},
        {"when": "pears", "steps": [{"waitFor": "go"}, {"say": "Pears."}]},
        {"steps": [{"say": "More."}]},
    ]));
    let (apples, pears) = (scene.begin("apples"), scene.begin("pears"));
    let (first, mut first_screen) = watch(&scene, apples.id);
    let (_second, mut second_screen) = watch(&scene, pears.id);

    scene.write("project/go", "");
    first_screen.wait(|screen| screen.html() == "<p>Apples.</p>");
    second_screen.wait(|screen| screen.html() == "<p>Pears.</p>");
    assert!(!format!("{:?}", first_screen.log).contains("Pears."));
    assert!(!format!("{:?}", second_screen.log).contains("Apples."));

    drop(first);
    pears.enqueue("again");
    second_screen.wait(|screen| screen.html().ends_with("<p>More.</p>"));
}

#[test]
fn either_client_can_answer_and_the_first_answer_counts() {
    for first in [0, 1] {
        let scene = asking_agent();
        let chat = scene.begin("Build it");
        let mut clients = [watch(&scene, chat.id), watch(&scene, chat.id)];
        for (_, screen) in &mut clients {
            screen.wait(|screen| request(screen).is_some());
        }
        let mut answer = request(&clients[0].1).unwrap().0;

        let unknown =
            json!({"type": "answerPermission", "item": answer["item"], "option": "maybe"});
        let refusal = clients[first].0.handle(serde_json::from_value(unknown).unwrap());
        assert!(refusal.unwrap_err().message.contains("did not offer the option \"maybe\""));

        ask(&clients[first].0, answer.clone());
        answer["option"] = json!("reject");
        let late = clients[1 - first].0.handle(serde_json::from_value(answer).unwrap());
        assert!(late.unwrap_err().message.contains("already been answered"));

        for (_, screen) in &mut clients {
            screen.wait(|screen| screen.html() == "<p>Made.</p>");
            let allowed = PermissionAnswer::Chosen { option: "allow".into() };
            assert_eq!(*request(screen).unwrap().1, allowed);
        }
    }
}

#[test]
fn a_client_starts_the_session_that_it_prepared_and_not_that_of_another() {
    let scene = Scene::new(json!([{"steps": [{"say": "Hello."}]}]));
    let [first, second] = [(); 2].map(|()| scene.engine().connect(drop).unwrap());
    let session = |client: &Client, name: &str| {
        let command =
            json!({"type": name, "dir": scene.path("project"), "agent": "Test", "text": "Hi"});
        json!(client.handle(serde_json::from_value(command).unwrap()).unwrap())["value"].take()
    };

    let prepared = session(&first, "prepareSession");
    assert_ne!(session(&second, "startSession"), prepared);
    assert_eq!(session(&first, "startSession"), prepared);
}

#[test]
fn a_stalled_client_delays_nobody_and_catches_up_in_one_batch() {
    let scene = Scene::new(json!([{"steps": [
        {"waitFor": "go"}, {"say": "word ", "repeat": 200, "delayMs": 5}, {"say": "End."},
    ]}]));
    let chat = scene.begin("Talk");
    // This channel holds nothing, so the feed stalls until a batch is taken.
    let (sender, batches) = mpsc::sync_channel(0);
    let stalled = scene.engine().connect(move |batch| drop(sender.send(batch))).unwrap();
    ask(&stalled, json!({"type": "view", "session": chat.id}));
    let (_other, mut screen) = watch(&scene, chat.id);

    scene.write("project/go", "");
    screen.wait(|screen| screen.html().ends_with("End.</p>"));
    chat.wait_for_turns(1);

    let next = || format!("{:?}", batches.recv_timeout(TIMEOUT).unwrap());
    assert!(next().contains("End.") || next().contains("End."));
}

#[test]
fn a_client_on_the_socket_sees_a_request_and_answers_it() {
    let scene = asking_agent();
    let chat = scene.begin("Build it");
    let (_instance, _server, connection) = serve(&scene);
    let connection = Arc::new(connection);
    let (reader, (sender, batches)) = (connection.clone(), mpsc::channel::<Vec<Event>>());
    thread::spawn(move || {
        while let Some(message) = receive(&reader) {
            if let ServerMessage::Events { events } = message {
                drop(sender.send(events));
            }
        }
    });
    let mut remote = Screen::new(batches);
    let (_local, mut local) = watch(&scene, chat.id);

    connection.send(&json!({"id": 1, "command": {"type": "view", "session": chat.id}})).unwrap();
    remote.wait(|screen| request(screen).is_some());
    connection.send(&json!({"id": 2, "command": request(&remote).unwrap().0})).unwrap();

    remote.wait(|screen| screen.html() == "<p>Made.</p>");
    local.wait(|screen| screen.html() == "<p>Made.</p>");
}

#[test]
fn a_malformed_request_is_named_and_the_connection_goes_on() {
    let scene = Scene::new(json!([]));
    let (_instance, _server, connection) = serve(&scene);
    let answer = |request: Value| {
        connection.send(&request).unwrap();
        std::iter::from_fn(|| receive(&connection))
            .find(|message| !matches!(message, ServerMessage::Events { .. }))
            .unwrap()
    };

    let gone = SessionId::generate();
    for (request, expected_id, cause) in [
        (json!({"id": 1, "command": {"type": "stop"}}), Some(1), "stop: missing field `session`"),
        (json!({"id": 2, "command": {"type": "halt"}}), Some(2), "there is no command `halt`"),
        (json!({"id": 3, "command": []}), Some(3), "missing field `type`"),
        (json!({"id": 5}), Some(5), "missing field `command`"),
        (json!({"id": 6, "command": {"type": "view", "session": gone}}), Some(6), "no session"),
        (json!({"command": {"type": "listProjects"}}), None, "missing field `id`"),
    ] {
        let ServerMessage::Failure { id, error } = answer(request) else { panic!("{cause}") };
        assert!(id == expected_id && error.message.contains(cause), "{id:?}: {error}");
    }
    assert_eq!(
        answer(json!({"id": 4, "command": {"type": "listProjects"}})),
        ServerMessage::Reply { id: 4, reply: Box::new(Reply::ListProjects(Vec::new())) }
    );
}

#[test]
fn only_the_owner_can_reach_the_socket_and_it_goes_with_the_server() {
    let scene = Scene::new(json!([]));
    let (_instance, server, _connection) = serve(&scene);
    let socket = scene.read("home/window/socket");
    let folder = Path::new(&socket).parent().unwrap();
    assert_eq!(fs::metadata(folder).unwrap().permissions().mode() & 0o777, 0o700);

    drop(server);
    assert!(!folder.exists());
}

#[test]
fn a_later_start_reaches_the_window_of_its_own_data_folder_alone() {
    let scene = Scene::new(json!([]));
    // These paths are far too long for the address of a socket.
    let home = |name: &str| Home::at(scene.path(&name.repeat(200)));
    let window = claim(&home("a"));
    let (sender, launches) = mpsc::channel();
    let _server = window
        .listen(window.host(
            scene.engine().clone(),
            &[],
            Owner::Window(Box::new(move |it| sender.send(it).unwrap())),
        ))
        .unwrap();

    claim(&home("b"));
    assert!(matches!(Instance::claim(&home("a"), &launch("second")), Ok(Claim::HandedOver)));
    assert_eq!(launches.recv_timeout(TIMEOUT).unwrap(), launch("second"));
}

#[test]
fn a_start_takes_the_place_of_a_window_that_closes_without_answering() {
    let scratch = tempfile::tempdir().unwrap();
    let home = Home::at(scratch.path().into());
    let closing = claim(&home);
    let socket = scratch.path().join("silent");
    let listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    fs::write(scratch.path().join("window/socket"), socket.to_str().unwrap()).unwrap();

    let second = thread::spawn(move || Instance::claim(&home, &launch("second")));
    let unanswered = listener.accept().unwrap();
    drop((closing, listener, unanswered));

    assert!(matches!(second.join().unwrap(), Ok(Claim::Host(_))));
}
