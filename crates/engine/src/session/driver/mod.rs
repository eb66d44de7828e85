//! The loop of one live session. It passes requests and the agent's events to the [`Conversation`],
//! and ends when the session is closed or has long been idle.

mod activity;
mod conversation;
mod options;
mod startup;
mod tool_calls;
mod turn;

use std::{future, sync::Arc, time::Duration};

use model::Result;
use tokio::{sync::mpsc::Receiver, time::Instant};

use super::handle::{Handles, Request};
pub(super) use conversation::Conversation;
use turn::Halt;

pub(super) struct Driver {
    conversation: Conversation,
    requests: Receiver<Request>,
    handles: Arc<Handles>,
    idle_limit: Duration,
    /// When to check whether the idle session can give up its agent and its lock.
    idle_at: Option<Instant>,
    is_closing: bool,
}

impl Driver {
    pub(super) fn new(
        conversation: Conversation,
        requests: Receiver<Request>,
        handles: Arc<Handles>,
        idle_limit: Duration,
    ) -> Self {
        let idle_at = Some(Instant::now() + idle_limit);
        Self { conversation, requests, handles, idle_limit, idle_at, is_closing: false }
    }

    pub(super) async fn run(mut self) {
        while !self.is_closing {
            let deadline = self.conversation.deadline().into_iter().chain(self.idle_at).min();
            let step = tokio::select! {
                biased;
                request = self.requests.recv() => match request {
                    Some(request) => self.on_request(request),
                    None => break,
                },
                event = self.conversation.next_event() => self.conversation.on_event(event),
                () = wait_until(deadline) => Ok(()),
            };
            let steps = [step, self.conversation.advance(), self.end_if_long_idle()];
            for error in steps.into_iter().filter_map(Result::err) {
                self.conversation.report_error(error);
            }
        }
        self.requests.close();
        self.conversation.close().await;
    }

    fn on_request(&mut self, request: Request) -> Result<()> {
        let conversation = &mut self.conversation;
        match request {
            Request::Prepare => conversation.prepare()?,
            Request::Wake => conversation.begin_queued_turn()?,
            Request::Run { prompt, unattended, begun } => {
                conversation.run(prompt, unattended, &begun)?
            }
            Request::Stop => conversation.halt(Halt::Stop)?,
            Request::Interrupt { running } => conversation.interrupt(running)?,
            Request::Kill(done) => _ = done.send(conversation.halt(Halt::Kill)),
            Request::Permit { item, option } => conversation.permit(item, option)?,
            Request::Deny { item, reason, done } => _ = done.send(conversation.deny(item, reason)),
            Request::Answer { item, answer } => conversation.answer(item, answer)?,
            Request::SetOption { option, value } => conversation.set_option(option, value),
            Request::ApproveScript { script, reply } => {
                conversation.ask_about_script(script, reply)?
            }
            Request::Diagnose(reply) => _ = reply.send(conversation.diagnostics()),
            Request::Close => self.is_closing = true,
        }
        Ok(())
    }

    /// Closing the channel ends the loop. The session's next message starts a new driver.
    fn end_if_long_idle(&mut self) -> Result<()> {
        if self.conversation.is_busy() {
            self.idle_at = None;
            return Ok(());
        }
        let now = Instant::now();
        let is_due = self.idle_at.take_if(|at| *at <= now).is_some();
        self.idle_at.get_or_insert(now + self.idle_limit);
        if is_due && self.conversation.can_end_without_loss()? {
            self.handles.close_if_unused(&mut self.requests);
        }
        Ok(())
    }
}

async fn wait_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => future::pending().await,
    }
}
