//! The agents that Frond knows by name. Each entry of [`PRESETS`] says how to install, start and
//! brief one. Quirks in how an agent speaks the protocol are in the crate `acp`.

mod claude;
mod codex;
mod gemini;
mod opencode;
mod qwen;
mod support;

use std::path::Path;

use acp::{Agent, Program};
use model::{Error, Result, RuleFile};

use crate::{home::Home, hook::Dialect};

/// The name of the scripted agent that plays the tour. It is not listed among the agents.
pub(crate) const TOUR: &str = "Scripted tour";

pub(crate) const PRESETS: &[Preset] = &[
    Preset {
        name: "Claude",
        registry_id: Some("claude-acp"),
        command: "claude-agent-acp",
        account_variable: "CLAUDE_CONFIG_DIR",
        resume_in_terminal: Some(["claude", "--resume"]),
        package: "@agentclientprotocol/claude-agent-acp",
        version: "0.101.0",
        oldest_node: Some(22),
        read_only_mode: Some("plan"),
        instructions: Some(Instructions::whole(RuleFile::Claude)),
        // Its adapter puts its MCP servers on a command line, which every user of the machine can read.
        needs_token_in_variable: true,
        saved_cost: Some(claude::saved_cost),
        hook: Some(HookSupport {
            dialect: Dialect::Claude,
            // It gets the hook with its session.
            install: |_, _, _| Ok(()),
            switched_off_by: claude::hooks_switched_off_by,
            remark: None,
        }),
        ..Preset::DEFAULT
    },
    Preset {
        name: "Codex",
        registry_id: Some("codex-acp"),
        command: "codex-acp",
        account_variable: "CODEX_HOME",
        resume_in_terminal: Some(["codex", "resume"]),
        package: "@agentclientprotocol/codex-acp",
        version: "2.13.0",
        oldest_node: Some(20),
        read_only_mode: Some("read-only"),
        instructions: Some(Instructions {
            file: RuleFile::Agents,
            overridden_by: Some("AGENTS.override.md"),
            max_bytes: 32 * 1024,
        }),
        hook: Some(HookSupport {
            dialect: Dialect::Codex,
            install: codex::install_hook,
            switched_off_by: codex::hooks_switched_off_by,
            remark: None,
        }),
        ..Preset::DEFAULT
    },
    Preset {
        name: "Gemini",
        registry_id: Some("gemini"),
        command: "gemini",
        account_variable: "GEMINI_CLI_HOME",
        resume_in_terminal: Some(["gemini", "--resume"]),
        args: &["--acp"],
        package: "@google/gemini-cli",
        version: "0.72.0",
        oldest_node: Some(20),
        read_only_mode: Some("plan"),
        folder_trust: Some(FolderTrust {
            variable: gemini::TRUST_VARIABLE,
            forced: gemini::forced_trust,
            own_answer: gemini::trusts,
            applies_to: Agent::is_gemini,
            lacks: "gets none of Frond's tools, starts no MCP server and reads no GEMINI.md",
            folder: ".gemini",
            own_control: "/permissions in Gemini's own program",
        }),
        sign_in_to_restore: Some(gemini::sign_in_to_restore),
        ..Preset::DEFAULT
    },
    Preset {
        name: "OpenCode",
        registry_id: Some("opencode"),
        command: "opencode",
        account_variable: "XDG_DATA_HOME",
        resume_in_terminal: Some(["opencode", "--session"]),
        args: &["acp"],
        package: "opencode-ai",
        version: "1.19.5",
        oldest_node: None,
        read_only_mode: Some("plan"),
        instructions: Some(Instructions::whole(RuleFile::Agents)),
        hook: Some(HookSupport {
            dialect: Dialect::OpenCode,
            install: opencode::install_hook,
            switched_off_by: opencode::hooks_switched_off_by,
            remark: None,
        }),
        ..Preset::DEFAULT
    },
    Preset {
        name: "Qwen",
        registry_id: Some("qwen-code"),
        command: "qwen",
        account_variable: "QWEN_HOME",
        resume_in_terminal: Some(["qwen", "--resume"]),
        records_interruptions: false,
        args: &["--acp"],
        // Otherwise its first prompt does not wait for Frond's MCP servers.
        env: &[("QWEN_CODE_LEGACY_MCP_BLOCKING", "1")],
        package: "@qwen-code/qwen-code",
        version: "0.24.4",
        oldest_node: Some(22),
        read_only_mode: Some("plan"),
        instructions: Some(Instructions::whole(RuleFile::Agents)),
        hook: Some(HookSupport {
            dialect: Dialect::Qwen,
            install: qwen::install_hook,
            switched_off_by: qwen::hooks_switched_off_by,
            remark: Some(
                "Qwen waits less than a minute for you when a guard asks. The call is then stopped.",
            ),
        }),
        ..Preset::DEFAULT
    },
];

/// Custom agents tend to name their modes as the known ones do, so any preset's id counts.
pub(crate) fn is_read_only_mode(id: &str) -> bool {
    PRESETS.iter().any(|preset| preset.read_only_mode == Some(id))
}

pub(crate) struct Preset {
    pub name: &'static str,
    /// Its id in the ACP registry, which Zed's settings use.
    registry_id: Option<&'static str>,
    /// What a global npm install puts on the PATH.
    pub command: &'static str,
    /// It moves the folder in which the agent keeps its login.
    pub account_variable: &'static str,
    pub args: &'static [&'static str],
    /// Its own program, and the word before the id of a session that it is to continue.
    pub resume_in_terminal: Option<[&'static str; 2]>,
    /// Whether its own files show that the user interrupted a turn.
    pub records_interruptions: bool,
    pub env: &'static [(&'static str, &'static str)],
    pub package: &'static str,
    /// It is pinned, because on an older Node npm silently picks an old release.
    pub version: &'static str,
    /// `None` for a native program, which comes in a package for each platform.
    pub oldest_node: Option<u32>,
    /// The project's instruction file that it reads by itself. Rules found there are not sent again.
    pub instructions: Option<Instructions>,
    /// The id of its mode that changes no files, which ACP has no flag for.
    pub read_only_mode: Option<&'static str>,
    /// Whether its MCP servers must name a variable, which it fills in, in place of the session's
    /// token.
    pub needs_token_in_variable: bool,
    /// Finds the cost that it counts on from when it restores the session with the given id.
    pub saved_cost: Option<fn(&Program, &str) -> Option<f64>>,
    /// Set if it starts MCP servers only in folders that it trusts.
    pub folder_trust: Option<FolderTrust>,
    /// Finds the sign-in method that must be named before it will restore a session.
    pub sign_in_to_restore: Option<fn(&Program) -> Option<String>>,
    /// Set if it runs hooks when it speaks ACP.
    pub hook: Option<HookSupport>,
}

/// How an agent is made to run `frond hook` before its calls, with no change to the user's files.
#[derive(Clone, Copy)]
pub(crate) struct HookSupport {
    pub dialect: Dialect,
    /// Adds the hook, which is given as a program and its arguments, to the agent's variables.
    pub install: fn(&mut Program, &[String], &Home) -> Result<()>,
    /// Names the setting that keeps it from running the hook, if there is one.
    pub switched_off_by: fn(&Program) -> Option<String>,
    /// What the user should know even when the hook works.
    pub remark: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) struct Instructions {
    pub file: RuleFile,
    /// A file that it reads instead, if that exists.
    pub overridden_by: Option<&'static str>,
    /// It drops the bytes after these.
    pub max_bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct FolderTrust {
    /// The variable that gives it the answer, as `true` or `false`.
    pub variable: &'static str,
    /// The answer that the user's variables give for every folder, if they do.
    pub forced: fn(&Program) -> Option<bool>,
    /// The answer that its own settings give for a folder, if they do.
    pub own_answer: fn(&Program, &Path) -> Option<bool>,
    /// Whether the agent that started is this one, and not another program of the same name.
    pub applies_to: fn(&Agent) -> bool,
    /// What it goes without in a folder that it does not trust, in words that follow "it".
    pub lacks: &'static str,
    /// The project's folder whose hooks and servers it runs once it trusts the project.
    pub folder: &'static str,
    /// Where the user changes its own answer.
    pub own_control: &'static str,
}

impl Preset {
    /// An agent with no peculiarities.
    const DEFAULT: Self = Self {
        name: "",
        registry_id: None,
        command: "",
        account_variable: "",
        args: &[],
        resume_in_terminal: None,
        records_interruptions: true,
        env: &[],
        package: "",
        version: "",
        oldest_node: None,
        instructions: None,
        read_only_mode: None,
        needs_token_in_variable: false,
        saved_cost: None,
        folder_trust: None,
        sign_in_to_restore: None,
        hook: None,
    };

    /// Finds a preset by its name or its id in the ACP registry, in any letter case.
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let preset = PRESETS.iter().find(|preset| {
            [Some(preset.name), preset.registry_id]
                .iter()
                .flatten()
                .any(|it| it.eq_ignore_ascii_case(name))
        });
        preset.ok_or_else(|| Error::new(format!("{name} is not an agent that Frond can install.")))
    }
}

impl Instructions {
    const fn whole(file: RuleFile) -> Self {
        Self { file, overridden_by: None, max_bytes: usize::MAX }
    }
}
