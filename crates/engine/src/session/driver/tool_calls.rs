//! Applies an agent's update or request to a tool call, and draws the consequences.

use acp::{PermissionRequest, ToolUpdate};
use model::{Project, Result, ToolCall, ToolKind, ToolStatus};

use crate::{
    changes::Tracker,
    home::Home,
    session::{
        enforcement::Screening,
        link::Link,
        permissions::{Permissions, Policy, reads_own_files},
        recorder::Recorder,
    },
};

pub(super) fn update(
    recorder: &mut Recorder,
    link: &mut Link,
    tracker: &mut Tracker,
    mut screening: Screening,
    update: ToolUpdate,
) -> Result<()> {
    screening.on_update(recorder, &update);
    let is_stopping = matches!(screening.policy, Policy::Cancel);
    let (_, call) = recorder.call_for(&update)?;
    let was_running = call.status == ToolStatus::Running;
    update.apply(call);
    // The agent may announce a call after its hook has stopped it.
    if call.was_stopped() {
        call.status = ToolStatus::Failed;
    }
    if matches!(call.tool_kind, ToolKind::Execute | ToolKind::Other) {
        link.note_command();
    }
    // Agents report a command that Stop killed as failed, or even as completed.
    let was_stopped = is_stopping && was_running && call.status != ToolStatus::Running;
    let has_succeeded = call.status == ToolStatus::Completed && call.exit_code == Some(0);
    if was_stopped && call.tool_kind == ToolKind::Execute && !has_succeeded {
        call.status = ToolStatus::Cancelled;
    }
    if !matches!(call.status, ToolStatus::Completed | ToolStatus::Failed) {
        return Ok(());
    }
    if was_running
        && let Some(option) = link.mode_option()
        && let Some(mode) = acp::unreported_mode(call, option)
    {
        link.set_option(option.id.clone(), mode);
    }
    if tracker.call_ended(&call.call_id) {
        recorder.save()?;
        tracker.close_again()?;
    }
    Ok(())
}

pub(super) fn request(
    recorder: &mut Recorder,
    permissions: &mut Permissions,
    mut screening: Screening,
    request: PermissionRequest,
    (link, home, project): (&Link, &Home, &Project),
) -> Result<()> {
    screening.on_update(recorder, &request.call);
    let is_own = |call: &ToolCall| {
        call.mcp.as_ref().is_some_and(|mcp| link.is_own_tool(mcp))
            || reads_own_files(call, home, project)
    };
    permissions.receive(recorder, request, screening.policy, is_own, |recorder, call_id| {
        screening.on_request(recorder, call_id)
    })
}
