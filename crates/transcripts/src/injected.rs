//! Tells what the user typed from what programs put into messages in the user's name.

/// The names of the elements that programs write begin with one of these.
const ELEMENTS: [&str; 20] = [
    "agent-message",
    "bash-",
    "command-",
    "environment_context",
    "frond-",
    "hook_context",
    "ide_",
    "local-command-",
    "qwen:",
    "session_context",
    "state_snapshot",
    "subagent_notification",
    "system-",
    "system_instruction",
    "task-notification",
    "teammate-message",
    "turn_aborted",
    "user-prompt-submit-hook",
    "user_instructions",
    "user_shell_command",
];
/// What follows one of these elements is the program's too.
const WHOLE_MESSAGES: [&str; 4] = ["bash-", "command-", "local-command-", "task-notification"];
const OPENINGS: [&str; 6] = [
    "# AGENTS.md instructions for ",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "System: Please continue.",
    "This session is being continued from a previous conversation",
];
/// Context follows the user's words from one of these on.
const APPENDICES: [&str; 3] =
    ["<system-reminder>", "--- Content from referenced ", "<hook_context>"];
const IDE_OPENING: &str = "# Context from my IDE setup:";
const IDE_REQUEST: &str = "## My request for Codex:";

/// The user's own words in one part of a message, if it has any.
pub(crate) fn typed(part: &str) -> Option<&str> {
    let mut rest = part.trim();
    while let Some(name) = opening_element(rest) {
        if WHOLE_MESSAGES.iter().any(|start| name.starts_with(start)) {
            return None;
        }
        rest = rest.split_once(&format!("</{name}>"))?.1.trim_start();
    }
    if rest.starts_with(IDE_OPENING) {
        rest = rest.split_once(IDE_REQUEST)?.1;
    }
    let starts_line = |at: &usize| *at == 0 || rest[..*at].ends_with('\n');
    let appendix = |start: &&str| rest.match_indices(start).map(|(at, _)| at).find(starts_line);
    let words = rest[..APPENDICES.iter().filter_map(appendix).min().unwrap_or(rest.len())].trim();
    (!words.is_empty() && !OPENINGS.iter().any(|opening| words.starts_with(opening)))
        .then_some(words)
}

fn opening_element(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('<')?.split_once(['>', ' ', '\n'])?;
    ELEMENTS.iter().any(|start| name.starts_with(start)).then_some(name)
}

/// The text between the tags of the first element with this name.
pub(crate) fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0.trim())
}

/// Frond's hook in a terminal writes a block of the same name, but without this sentence.
pub(crate) fn is_from_frond(context: &str) -> bool {
    context.contains("<frond-context>") && context.contains("You are working in Frond")
}
