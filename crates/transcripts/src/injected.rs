//! Tells what the user typed from what programs put into messages in the user's name.

/// The elements that programs write. A name that ends in a mark stands for all that begin so.
const ELEMENTS: &str = "agent-message environment_context frond- hook_context ide_ qwen: \
    session_context state_snapshot subagent_notification system-reminder system_instruction \
    teammate-message turn_aborted user-prompt-submit-hook user_instructions user_shell_command";
/// What follows one of these elements is the program's too.
const WHOLE_MESSAGES: &str = "bash-input bash-stderr bash-stdout command-args command-message \
    command-name local-command- task-notification";
const OPENINGS: [&str; 12] = [
    "# AGENTS.md instructions for ",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Generate a file named AGENTS.md that serves",
    "Here is a summary of changes in the user's editor context",
    "Here is the user's editor context",
    "I ran the following shell command:",
    "Stop hook feedback:",
    "System: Please continue.",
    "This session is being continued from a previous conversation",
    "User has manually exited Plan Mode",
    "[System: ",
];
/// Context follows the user's words from one of these on, if the message ends as given.
const APPENDICES: [(&str, &str); 3] = [
    ("<system-reminder>", "</system-reminder>"),
    ("<hook_context>", "</hook_context>"),
    ("--- Content from referenced ", ""),
];
/// Codex's editor extension puts this between its headings of context and the user's words.
const IDE_REQUEST: &str = "## My request for Codex:";

/// The user's own words in one part of a message, if it has any.
pub(crate) fn typed(part: &str) -> Option<&str> {
    let mut rest = part.trim();
    while let Some(name) = opening_element(rest) {
        if is_among(WHOLE_MESSAGES, name) {
            return None;
        } else if !is_among(ELEMENTS, name) {
            break;
        }
        rest = rest.split_once(&format!("</{name}>"))?.1.trim_start();
    }
    if let Some((_, request)) = rest.split_once(IDE_REQUEST).filter(|_| rest.starts_with("# ")) {
        rest = request;
    }
    let starts_line = |at: &usize| *at == 0 || rest[..*at].ends_with('\n');
    let appendices = APPENDICES.iter().filter(|(_, end)| rest.ends_with(end));
    let starts = appendices
        .filter_map(|(start, _)| rest.match_indices(start).map(|(at, _)| at).find(starts_line));
    let words = rest[..starts.min().unwrap_or(rest.len())].trim();
    (!words.is_empty() && !OPENINGS.iter().any(|opening| words.starts_with(opening)))
        .then_some(words)
}

fn opening_element(text: &str) -> Option<&str> {
    Some(text.strip_prefix('<')?.split_once(['>', ' ', '\n'])?.0)
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name || it.ends_with(['-', '_', ':']) && name.starts_with(it))
}

/// The slash command that a part of one of Claude's messages stands for.
pub(crate) fn command(part: &str) -> Option<String> {
    let name =
        element(part, "command-name").filter(|_| part.trim_start().starts_with("<command-"))?;
    Some(format!("{name} {}", element(part, "command-args").unwrap_or_default()).trim().into())
}

/// The text between the tags of the first element with this name.
pub(crate) fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0.trim())
}

/// Frond's hook in a terminal writes a block of the same name, but without this sentence.
pub(crate) fn is_from_frond(context: &str) -> bool {
    context.contains("<frond-context>") && context.contains("You are working in Frond")
}
