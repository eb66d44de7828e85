//! Applies an agent's update to a tool call, and draws the consequences of a call that has ended.

use acp::ToolUpdate;
use model::{Result, ToolKind, ToolStatus};

use crate::{
    changes::Tracker,
    session::{link::Link, recorder::Recorder},
};

pub(super) fn update(
    recorder: &mut Recorder,
    link: &mut Link,
    tracker: &mut Tracker,
    update: ToolUpdate,
    is_stopping: bool,
) -> Result<()> {
    let (_, call) = recorder.call_for(&update)?;
    let was_running = call.status == ToolStatus::Running;
    update.apply(call);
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
