//! What an agent is told about guards.

use guards::{Check, Effect};
use model::{Body, Breach, GuardNote, GuardState, Prompt, Result, RuleGuard, ToolCall};
use store::Db;

use crate::{
    changes::TurnBreach,
    hook,
    quote::{fenced, one_line, quote},
};

const LABEL_LENGTH: usize = 80;
const SUBJECT_LENGTH: usize = 300;
const COMMAND_BYTES: usize = 4000;
/// How many bytes of a failed command's output the agent gets. Failures come last.
const OUTPUT_BYTES: usize = 8000;

/// Why a call did not run.
pub(super) fn reason(GuardNote { by, subject, state }: &GuardNote) -> String {
    if by.guard.effect == Effect::Deny {
        return hook::stop_reason(&by.text, subject);
    }
    let (subject, rule) = (quote(&one_line(subject, SUBJECT_LENGTH)), quote(by.text.trim()));
    let reason = match state {
        GuardState::Asked => format!(include_str!("declined.md"), subject = subject, rule = rule),
        _ => format!(include_str!("unattended.md"), subject = subject, rule = rule),
    };
    reason.trim_end().into()
}

/// The rejection of a permission request carries no reason, so this follows it.
pub(super) fn rejected(agent: &str, notes: &[GuardNote]) -> Option<Prompt> {
    let label = match notes {
        [] => return None,
        [note] => format!("Told {agent} the rule: {}", one_line(&note.by.text, LABEL_LENGTH)),
        _ => format!("Told {agent} why {} calls were stopped", notes.len()),
    };
    let reasons = notes.iter().map(reason).collect::<Vec<_>>().join("\n\n");
    Some(Prompt::labelled(label, format!(include_str!("rejected.md"), reasons = reasons)))
}

pub(super) fn allowed_once(call: &ToolCall, subject: &str) -> Prompt {
    let described = call.command.as_ref().unwrap_or(&call.title);
    let described = quote(&fenced("", &described[..described.floor_char_boundary(COMMAND_BYTES)]));
    let label = format!("Allowed once: {}", one_line(subject, LABEL_LENGTH));
    Prompt::labelled(label, format!(include_str!("allowed-once.md"), call = described))
}

pub(super) fn sent_back(db: &Db, breaches: &[TurnBreach]) -> Result<Option<Prompt>> {
    let Some(first) = breaches.first() else { return Ok(None) };
    let by = &first.breach.by;
    let label = if breaches.iter().all(|it| it.breach.by.rule == by.rule) {
        format!("Sent back to fix: {}", one_line(&by.text, LABEL_LENGTH))
    } else {
        format!("Sent back to fix: {} breaches", breaches.len())
    };
    let mut numbered = Vec::new();
    for (it, number) in breaches.iter().zip(1..) {
        let rule = it.breach.by.text.trim();
        numbered.push(format!("{number}. The rule: {rule}\n{}", describe(db, it)?));
    }
    let text = format!(include_str!("send-back.md"), breaches = quote(&numbered.join("\n\n")));
    Ok(Some(Prompt::labelled(label, text)))
}

fn describe(db: &Db, TurnBreach { turn, breach }: &TurnBreach) -> Result<String> {
    let Breach { by, subject, path, line, .. } = breach;
    let (what, mut shown) = match (&by.guard.check, path.as_ref().zip(*line)) {
        (_, Some((path, line))) => (format!("You added line {line} of {path}:"), subject.clone()),
        (Check::Code { .. }, None) => ("You added this line:".into(), subject.clone()),
        (Check::Command { .. }, _) => ("You ran:".into(), subject.clone()),
        (Check::Path { .. }, _) => ("You changed:".into(), subject.clone()),
        (Check::Run { .. }, _) => ("This command must pass:".into(), format!("$ {subject}\n")),
    };
    if matches!(by.guard.check, Check::Run { .. }) {
        let calls = db.calls(db.turn(*turn)?.session, *turn)?;
        let output = calls.iter().find_map(|it| output_of_check(&it.body, by)).unwrap_or_default();
        shown += &output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..];
    }
    Ok(format!("{what}\n{}", fenced("", &shown)))
}

fn output_of_check(body: &Body, by: &RuleGuard) -> Option<String> {
    let Body::Tool(call) = body else { return None };
    call.guard.as_ref().filter(|note| note.by == *by).map(|_| call.output())
}
