//! The agents that can call a hook, and how each is told to.

use std::time::Duration;

use model::{Error, Result};
use serde_json::{Value, json};

/// A hook that runs out of time lets the call through, and one that asks waits for the user.
const TIME_LIMIT: Duration = Duration::from_hours(24);
/// Qwen stops listening after this long, whatever the hook's own limit is.
const QWEN_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Qwen,
}

impl Dialect {
    pub(crate) const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::OpenCode, Self::Qwen];

    pub(crate) fn named(name: &str) -> Result<Self> {
        let dialect = Self::ALL.into_iter().find(|it| it.id().eq_ignore_ascii_case(name.trim()));
        dialect.ok_or_else(|| {
            let known = Self::ALL.map(Self::id).join(", ");
            Error::new(format!("There is no hook for \"{name}\". Pick one of {known}."))
        })
    }

    /// The argument of `frond hook`.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Qwen => "qwen",
        }
    }

    /// The name of the agent's preset.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini",
            Self::OpenCode => "OpenCode",
            Self::Qwen => "Qwen",
        }
    }

    /// Whether a hook can have the agent ask its user. Gemini would, but `gemini -p` then waits for
    /// ever, and its event does not tell whether anyone is there.
    pub(crate) fn can_ask(self) -> bool {
        matches!(self, Self::Claude | Self::Qwen)
    }

    /// The event that comes before a call, and the entry in its list that runs the command.
    pub(crate) fn call_hook(self, command: &str) -> (&'static str, Value) {
        let seconds = self.time_limit().as_secs();
        let (event, timeout) = match self {
            Self::Gemini => ("BeforeTool", seconds * 1000),
            _ => ("PreToolUse", seconds),
        };
        let entry = json!({
            "matcher": format!("^({})$", self.tools().join("|")),
            "hooks": [{"type": "command", "command": command, "timeout": timeout}],
        });
        (event, entry)
    }

    /// How long the agent waits for the hook's answer.
    pub(super) fn time_limit(self) -> Duration {
        if self == Self::Qwen { QWEN_TIME_LIMIT } else { TIME_LIMIT }
    }

    /// The tools that run commands or change files. No other call has to wait for the hook.
    fn tools(self) -> &'static [&'static str] {
        match self {
            Self::Claude => {
                &["Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit"]
            }
            Self::Codex => &["Bash", "apply_patch"],
            Self::Gemini => &["run_shell_command", "write_file", "replace"],
            Self::OpenCode => &["bash", "write", "edit", "multiedit", "apply_patch"],
            Self::Qwen => &["run_shell_command", "monitor", "write_file", "edit", "notebook_edit"],
        }
    }
}

/// Agents give a hook's command to a shell.
pub(crate) fn command_line(argv: &[String]) -> String {
    // Only a NUL cannot be quoted, and no path holds one.
    shlex::try_join(argv.iter().map(String::as_str)).unwrap_or_default()
}

/// OpenCode has plugins in place of hooks. This one runs `argv` as Claude would run a hook.
pub(crate) fn opencode_plugin(argv: &[String]) -> String {
    let settings = json!({"command": argv, "tools": Dialect::OpenCode.tools()});
    include_str!("opencode.js").replacen("FROND_SETTINGS", &settings.to_string(), 1)
}
