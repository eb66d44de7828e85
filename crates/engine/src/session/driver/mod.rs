//! The loop of one live session. It passes requests and the agent's events to the [`Conversation`],
//! and ends when the session is closed or has long been idle.

mod activity;
mod conversation;
mod options;
mod reports;
mod startup;
mod steering;
mod tool_calls;
mod turn;

use std::{future, time::Duration};

use model::Result;
use tokio::{sync::mpsc::Receiver, time::Instant};

use super::handle::{Handles, Reply, Request};
pub(super) use conversation::Conversation;
use turn::Halt;

pub(super) async fn run(
    mut conversation: Conversation,
    mut requests: Receiver<Request>,
    handles: &Handles,
    idle_limit: Duration,
) {
    // When to check whether the idle session can give up its agent and its lock.
    let mut idle_at = Some(Instant::now() + idle_limit);
    let mut hooks = Vec::new();
    loop {
        let deadline = conversation.deadline().into_iter().chain(idle_at).min();
        let step = tokio::select! {
            biased;
            request = requests.recv() => match request.unwrap_or(Request::Close) {
                Request::Close => break,
                Request::Prepare => conversation.prepare(),
                Request::Wake => conversation.begin_queued_turn(),
                Request::Run { prompt, unattended, begun } => {
                    conversation.run(prompt, unattended, &begun)
                }
                Request::Steer(message) => conversation.steer(message),
                Request::Stop => conversation.halt(Halt::Stop),
                Request::Interrupt { running } => conversation.interrupt(running),
                Request::Kill(done) => reply(&done, conversation.halt(Halt::Kill)),
                Request::Permit { item, option, done } => reply(&done, conversation.permit(item, option)),
                Request::Deny { item, reason, done } => {
                    reply(&done, conversation.deny(item, reason))
                }
                Request::Answer { item, answer } => conversation.answer(item, answer),
                Request::SetOption { option, value } => conversation.set_option(option, value),
                Request::ApproveScript { script, reply } => {
                    conversation.ask_about_script(script, reply)
                }
                Request::Judge { call, reply } => {
                    hooks.push((call, reply));
                    Ok(())
                }
                Request::HookFailed(cause) => conversation.on_hook_failure(&cause),
                Request::AllowOnce { item, call_id, done } => {
                    reply(&done, conversation.allow_once(item, &call_id))
                }
                Request::Removed { message, done } => {
                    reply(&done, conversation.on_removed(&message))
                }
                Request::AllowWaiting => conversation.allow_waiting(),
                Request::SendBack { turn, breach, done } => {
                    reply(&done, conversation.send_back(turn, breach))
                }
                Request::Diagnose(to) => reply(&to, conversation.diagnostics()),
            },
            event = conversation.next_event() => conversation.on_event(event),
            // A hook comes by another way than the agent's words, and must not overtake them.
            () = tokio::task::yield_now(), if !hooks.is_empty() => {
                let (call, reply) = hooks.remove(0);
                conversation.judge(call).map(|judgement| drop(reply.send(judgement)))
            }
            () = wait_until(deadline) => Ok(()),
        };
        for error in [step, conversation.advance()].into_iter().filter_map(Result::err) {
            conversation.report_error(error);
        }
        if conversation.is_busy() {
            idle_at = None;
            continue;
        }
        let now = Instant::now();
        if idle_at.take_if(|at| *at <= now).is_some() && conversation.can_end_without_loss() {
            // That ends the loop. The session's next message starts a new driver.
            handles.close_if_unused(&mut requests);
        }
        idle_at.get_or_insert(now + idle_limit);
    }
    requests.close();
    conversation.close().await;
}

fn reply<T>(to: &Reply<T>, value: T) -> Result<()> {
    let _no_longer_awaited = to.send(value);
    Ok(())
}

async fn wait_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => future::pending().await,
    }
}
