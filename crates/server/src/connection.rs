//! Serves one connection, whatever carries it.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread,
};

use engine::Client;
use model::{
    ClientSignal, Command, Context, Error, Hello, ReadingCommand, Reply, Request, Result,
    ServerMessage, WindowCommand,
};
use parking_lot::{Condvar, Mutex};
use serde::Deserialize;

use crate::{
    backlog::Backlog,
    host::Host,
    ledger::Ledger,
    link::{self, CONTRACT, Link},
};

/// So many of a client's requests run at once. Further ones wait in the connection.
const MAX_RUNNING: usize = 64;
const MAX_CLIENT_NAME: usize = 64;

pub(crate) fn spawn(link: Arc<dyn Link>, host: Arc<Host>) -> Result<()> {
    let serve = move || {
        end_on_error(&*link, greet(&link, &host));
        host.detach(&link);
        link.close();
    };
    thread::Builder::new()
        .name("connection".into())
        .spawn(serve)
        .map(drop)
        .context("Cannot serve a connection")
}

fn greet(link: &Arc<dyn Link>, host: &Host) -> Result<()> {
    let Some(line) = link.receive()? else { return Ok(()) };
    let confirm = || send(&**link, &ServerMessage::Reply { id: 0, reply: Box::new(Reply::Done) });
    match serde_json::from_slice(&line).context("The first message is not a hello")? {
        Hello::Connect => serve_client(link, host, None),
        Hello::Resume { client, .. } if client.len() > MAX_CLIENT_NAME => {
            Err(Error::new(format!("A client's name must be at most {MAX_CLIENT_NAME} bytes.")))
        }
        Hello::Resume { client, window } => {
            let (ledger, resumed) = host.ledgers.open(client, link);
            let machine = sysinfo::System::host_name().unwrap_or_default();
            send(
                &**link,
                &ServerMessage::Welcome { contract: CONTRACT.clone(), machine, resumed },
            )?;
            if window {
                host.attach_window(link);
            }
            serve_client(link, host, Some(&ledger))
        }
        Hello::Launch(launch) => host.launch(launch, confirm),
        Hello::Stop => host.stop(confirm),
    }
}

fn serve_client(link: &Arc<dyn Link>, host: &Host, ledger: Option<&Ledger>) -> Result<()> {
    let backlog = Arc::new(Backlog::default());
    if ledger.is_none() {
        backlog.close();
    }
    let (feed, behind) = (link.clone(), backlog.clone());
    let client = &host.engine.connect(move |events| {
        behind.add(|| end_on_error(&*feed, send(&*feed, &ServerMessage::Events { events })))
    })?;
    let (count, has_room) = (&Mutex::new(0), &Condvar::new());
    let reply = |answer: String| end_on_error(&**link, link.send_text(&answer));
    let served = thread::scope(|scope| {
        while let Some(line) = link.receive().inspect_err(|_| client.set_focused(false))? {
            let Request { id, command, answered } = match read(&line) {
                Ok(Incoming::Request(request)) => *request,
                Ok(Incoming::Signal(ClientSignal::Acknowledge { batches })) => {
                    backlog.acknowledge(batches);
                    continue;
                }
                Ok(Incoming::Signal(ClientSignal::Ping)) => {
                    send(&**link, &ServerMessage::Pong)?;
                    continue;
                }
                Err((id, error)) => {
                    send(&**link, &ServerMessage::Failure { id, error })?;
                    continue;
                }
            };
            ledger.inspect(|it| it.forget(&answered));
            if moves_view(&command) {
                reply(carry_out(host, client, id, command));
                continue;
            }
            let mut running = count.lock();
            has_room.wait_while(&mut running, |running| *running == MAX_RUNNING);
            *running += 1;
            scope.spawn(move || {
                let work = || carry_out(host, client, id, command);
                reply(match ledger {
                    Some(ledger) => {
                        ledger.once(link, id, work).unwrap_or_else(|error| answer(id, Err(error)))
                    }
                    None => work(),
                });
                *count.lock() -= 1;
                has_room.notify_one();
            });
        }
        // Its requests may run for long yet, and nobody sees the session meanwhile.
        client.set_focused(false);
        host.detach(link);
        Ok(())
    });
    backlog.close();
    served
}

enum Incoming {
    Request(Box<Request>),
    Signal(ClientSignal),
}

/// The id is read before the command, so that a client learns which of its commands was malformed.
fn read(line: &[u8]) -> Result<Incoming, (Option<u32>, Error)> {
    const ATTEMPT: &str = "Cannot read the request";
    #[derive(Deserialize)]
    struct Id {
        id: u32,
    }
    match serde_json::from_slice::<Id>(line).context(ATTEMPT) {
        Ok(Id { id }) => serde_json::from_slice(line)
            .context(ATTEMPT)
            .map(Incoming::Request)
            .map_err(|it| (Some(id), it)),
        Err(error) => serde_json::from_slice(line).map(Incoming::Signal).map_err(|_| (None, error)),
    }
}

/// These only leave a note for the connection's own feed, so they are quick, and their order matters.
fn moves_view(command: &Command) -> bool {
    use ReadingCommand::{Highlight, Page, View};
    matches!(
        command,
        Command::Reading(View { .. } | Page { .. } | Highlight { .. })
            | Command::Window(WindowCommand::SetFocused { .. })
    )
}

/// A fault in Frond must not leave the client waiting for ever.
fn carry_out(host: &Host, client: &Client, id: u32, command: Command) -> String {
    let handled = panic::catch_unwind(AssertUnwindSafe(|| host.handle(Some(client), command)));
    answer(id, handled.unwrap_or_else(|_| Err(Error::new("Frond failed. Its log says where."))))
}

fn answer(id: u32, result: Result<Reply>) -> String {
    result
        .and_then(|reply| link::json(&ServerMessage::Reply { id, reply: Box::new(reply) }))
        .unwrap_or_else(|error| {
            serde_json::json!(ServerMessage::Failure { id: Some(id), error }).to_string()
        })
}

fn send(link: &dyn Link, message: &ServerMessage) -> Result<()> {
    link.send_text(&link::json(message)?)
}

fn end_on_error(link: &dyn Link, result: Result<()>) {
    if let Err(error) = result {
        tracing::info!("a connection ended: {error}");
        let _client_has_gone = send(link, &ServerMessage::Failure { id: None, error });
        link.close();
    }
}
