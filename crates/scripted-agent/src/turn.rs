//! Plays the steps that answer one prompt.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use crate::calls::{Calls, Decision, Interruption, Outcome};
use crate::prompt::Prompt;
use crate::script::{Attempt, Hang, Script, Step, TextStream};
use crate::session::Session;
use crate::values::Values;
use crate::wire::RpcError;

const FILE_POLL: Duration = Duration::from_millis(10);

type StepResult = Result<(), Interruption>;

pub(crate) struct Turn {
    session: Arc<Session>,
    /// The prompt's request id, until it has been answered.
    request: Option<Value>,
    values: Values,
}

impl Turn {
    pub(crate) fn start(script: &Arc<Script>, session: Arc<Session>, id: &Value, prompt: Prompt) {
        // Subscribing before the task starts catches a cancellation on the very next line.
        let mut cancellations = session.cancellations();
        let mut turn = Self { session, request: Some(id.clone()), values: script.values.clone() };
        turn.values.set("rules", &prompt.rules);
        turn.values.set("prompt", &prompt.text);
        let script = script.clone();
        tokio::spawn(async move {
            let Prompt { text, previous, .. } = prompt;
            let played = match script.steps_for(&text, &previous) {
                None => Err(anyhow!("no turn of the script matches {text:?}").into()),
                Some(steps) => tokio::select! {
                    biased;
                    played = turn.play(steps) => played,
                    _ = cancellations.changed() => Err(Interruption::Cancelled),
                },
            };
            match played {
                Ok(()) | Err(Interruption::Finished) => turn.stop("end_turn"),
                Err(Interruption::Cancelled) => turn.stop("cancelled"),
                Err(Interruption::Deaf) => {}
                Err(Interruption::Failed(error)) => {
                    eprintln!("scripted-agent: {error:#}");
                    turn.answer(Err(RpcError::internal(&error)));
                }
            }
        });
    }

    /// Boxed because steps hold steps.
    fn play<'a>(
        &'a mut self,
        steps: &'a [Step],
    ) -> Pin<Box<dyn Future<Output = StepResult> + Send + 'a>> {
        Box::pin(async move {
            for step in steps {
                self.step(step).await?;
            }
            Ok(())
        })
    }

    async fn step(&mut self, step: &Step) -> StepResult {
        let Self { session, values, .. } = &*self;
        let calls = Calls { session, values };
        match step {
            Step::Say(stream) => self.stream("agent_message_chunk", stream).await,
            Step::Think(stream) => self.stream("agent_thought_chunk", stream).await,
            Step::Update { update } => session.update(values.fill_json(update)),
            Step::Tool { tool } => calls.report(tool),
            Step::Edit(attempt) => {
                let decision = calls.edit(attempt).await?;
                self.follow(attempt, decision).await?;
            }
            Step::Command(attempt) => {
                let decision = calls.command(attempt).await?;
                self.follow(attempt, decision).await?;
            }
            Step::Hook { hook, r#as } => {
                let text = session.ask_hooks(values.fill_object(hook).into()).await?.to_string();
                self.keep(r#as.as_deref(), &Outcome { text, failed: false });
            }
            Step::Mcp { mcp, r#as, failed } => {
                let outcome = calls.call_tool(mcp).await?;
                self.keep(r#as.as_deref(), &outcome);
                if let Some(steps) = failed.as_ref().filter(|_| outcome.failed) {
                    self.play(steps).await?;
                    return Err(Interruption::Finished);
                }
            }
            Step::Resource { resource, r#as } => {
                let outcome = calls.read_resource(resource).await?;
                self.keep(r#as.as_deref(), &outcome);
            }
            Step::Request { request, params, r#as } => {
                let mut params = values.fill_json(&json!(params));
                params["sessionId"] = json!(session.id);
                let text = session.wire.request(request, params).await?.to_string();
                self.keep(r#as.as_deref(), &Outcome { text, failed: false });
            }
            Step::Agenda { agenda } => {
                let entries = agenda.iter().map(|(text, status)| {
                    json!({"content": values.fill(text), "status": status, "priority": "medium"})
                });
                let entries: Value = entries.collect();
                session.update(json!({"sessionUpdate": "plan", "entries": entries}));
            }
            Step::If { r#if, contains, then, r#else } => {
                let holds = values.fill(r#if).contains(contains);
                self.play(if holds { then } else { r#else }).await?;
            }
            Step::PauseMs { pause_ms } => sleep(Duration::from_millis(*pause_ms)).await,
            Step::WaitFor { wait_for } => {
                let path = session.folder.join(values.fill(wait_for));
                while !path.exists() {
                    sleep(FILE_POLL).await;
                }
            }
            Step::Hang { hang: Hang::UntilCancelled } => std::future::pending().await,
            Step::Hang { hang: Hang::Deaf } => return Err(Interruption::Deaf),
            Step::Stdout { stdout } => session.wire.write_line(values.fill(stdout)),
            Step::Stderr { stderr } => eprintln!("{}", values.fill(stderr)),
            Step::Exit { exit } => std::process::exit(*exit),
            Step::Fail { fail } => self.answer(Err(fail.clone())),
            Step::Stop { stop } => self.stop(stop),
        }
        Ok(())
    }

    async fn follow<Call>(&mut self, attempt: &Attempt<Call>, decision: Decision) -> StepResult {
        let steps = match decision {
            Decision::Allowed => &attempt.allowed,
            Decision::Denied => &attempt.denied,
            Decision::Stopped(reason) => {
                self.values.set("reason", &reason);
                attempt.stopped.as_ref().unwrap_or(&attempt.denied)
            }
        };
        self.play(steps).await
    }

    async fn stream(&self, kind: &str, stream: &TextStream) {
        let characters: Vec<char> = self.values.fill(&stream.text).chars().collect();
        let chunks = (0..stream.repeat).flat_map(|_| characters.chunks(stream.chunk.get()));
        // Each chunk has a deadline, because sleeps overrun and would add up to a slower pace.
        let mut due = Instant::now();
        for (index, chunk) in chunks.enumerate() {
            if stream.delay_ms > 0 {
                due += Duration::from_millis(stream.delay_ms);
                sleep_until(due).await;
            } else if index > 0 {
                // Lets a cancellation interrupt a flood.
                tokio::task::yield_now().await;
            }
            self.session.chunk(kind, &String::from_iter(chunk));
        }
    }

    fn keep(&mut self, name: Option<&str>, outcome: &Outcome) {
        if let Some(name) = name {
            self.values.set(name, &outcome.text);
        }
    }

    fn stop(&mut self, reason: &str) {
        self.answer(Ok(json!({"stopReason": reason})));
    }

    fn answer(&mut self, outcome: Result<Value, RpcError>) {
        if let Some(id) = self.request.take() {
            self.session.wire.reply(&id, outcome);
        }
    }
}
