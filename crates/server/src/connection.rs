//! Serves one connection.

use std::{sync::Arc, thread};

use engine::{Client, Engine};
use model::{Context, Hello, Launch, Reply, Request, Result, ServerMessage};
use parking_lot::{Condvar, Mutex};
use serde::Deserialize;

use crate::socket::Connection;

/// So many of a client's requests run at once. Further ones wait in the socket.
const MAX_RUNNING: usize = 64;

pub(crate) fn serve(
    connection: &Arc<Connection>,
    engine: &Arc<Engine>,
    on_launch: &dyn Fn(Launch),
) {
    let served = connection.receive().and_then(|line| {
        let Some(line) = line else { return Ok(()) };
        match serde_json::from_slice(&line).context("The first message is not a hello")? {
            Hello::Connect => serve_client(connection, engine)?,
            Hello::Launch(launch) => {
                // If the sender has given up waiting, this fails and the launch is dropped.
                connection.send(&ServerMessage::Reply { id: 0, reply: Box::new(Reply::Done) })?;
                on_launch(launch);
            }
        }
        Ok(())
    });
    end_on_error(connection, served);
    connection.close();
}

fn serve_client(connection: &Arc<Connection>, engine: &Arc<Engine>) -> Result<()> {
    let feed = connection.clone();
    let client = engine
        .connect(move |events| end_on_error(&feed, feed.send(&ServerMessage::Events { events })))?;
    let (count, has_room) = (&Mutex::new(0), &Condvar::new());
    thread::scope(|scope| {
        while let Some(line) = connection.receive()? {
            let mut running = count.lock();
            has_room.wait_while(&mut running, |running| *running == MAX_RUNNING);
            *running += 1;
            let client = &client;
            scope.spawn(move || {
                end_on_error(connection, connection.send(&answer(client, &line)));
                *count.lock() -= 1;
                has_room.notify_one();
            });
        }
        Ok(())
    })
}

/// The id is read before the command, so that a client learns which of its commands was malformed.
fn answer(client: &Client, line: &[u8]) -> ServerMessage {
    const ATTEMPT: &str = "Cannot read the request";
    #[derive(Deserialize)]
    struct Id {
        id: u32,
    }
    let id = match serde_json::from_slice::<Id>(line).context(ATTEMPT) {
        Ok(Id { id }) => id,
        Err(error) => return ServerMessage::Failure { id: None, error },
    };
    let request = serde_json::from_slice::<Request>(line).context(ATTEMPT);
    match request.and_then(|request| client.handle(request.command)) {
        Ok(reply) => ServerMessage::Reply { id, reply: Box::new(reply) },
        Err(error) => ServerMessage::Failure { id: Some(id), error },
    }
}

fn end_on_error(connection: &Connection, result: Result<()>) {
    if let Err(error) = result {
        tracing::info!("a connection ended: {error}");
        let _client_has_gone = connection.send(&ServerMessage::Failure { id: None, error });
        connection.close();
    }
}
