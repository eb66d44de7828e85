use std::{path::PathBuf, time::Duration};

use clap::{Args, Parser};
use model::{SessionId, WebOptions};

use crate::rules;

const EXAMPLES: &str = "\
Examples:
  frond ~/code/app --agent Claude             Open the window on a new session
  frond run --agent Codex \"Explain src/\"      Run one turn here, without a window
  frond ssh://barn/~/code/app                 Open the window on another machine's Frond
  frond serve                                 Use Frond from a browser or a phone
  frond import                                Bring in the agents' sessions from the terminal
  frond sessions --search pnpm                Find a session
  frond export ID > session.md                Save it as Markdown
  frond rules test \"npm install\"              See what your guards say of a command
  frond hooks install                         Enforce your rules for agents in a terminal
  frond doctor                                See what works, and how to mend the rest";

/// A desktop chat client for coding agents that speak ACP.
#[derive(Parser)]
#[command(name = "frond", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
    /// Open the window on a new session in this folder, or in ssh://[USER@]HOST[:PORT]/DIR
    pub dir: Option<PathBuf>,
    /// The agent for that session
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
}

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// Run one turn without a window. It is stored, and its cards wait for the window
    Run(Run),
    /// Serve Frond to browsers, without a window. Prints a sign-in link, also if Frond already runs
    Serve(Serve),
    /// Join standard input and output to this machine's engine, and start that if need be. SSH runs this
    #[command(hide = true)]
    Attach {
        #[arg(long, required = true)]
        stdio: bool,
    },
    /// List the sessions of all projects, newest first
    Sessions {
        /// Only those whose title, messages, commands or paths hold this text
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        search: Option<String>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Import the sessions that Claude, Codex, Gemini, OpenCode and Qwen keep. Their files are only read
    Import {
        /// Session files, or folders to search for them [default: the agents' own folders]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Print the summary as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a session as Markdown
    Export {
        #[arg(value_parser = session_id)]
        id: SessionId,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print the actions in an agent's reply as a JSON array
    Actions {
        /// The reply [default: standard input]
        file: Option<PathBuf>,
    },
    /// Validate plans and knowledge entries. Exits with 1 if a file is invalid
    Check {
        /// A project's folder, or one file
        #[arg(default_value = ".")]
        path: PathBuf,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// List, add, remove and test your rules and their guards, and suggest new ones
    Rules(rules::Arguments),
    /// Make agents in a terminal follow your rules, through a hook in their own settings
    #[command(subcommand)]
    Hooks(Hooks),
    /// Answer one event of an agent's hook, from standard input. Agents run this
    Hook {
        /// claude, codex, gemini, opencode or qwen
        agent: String,
        /// Frond's data folder [default: FROND_HOME, or the usual one]
        #[arg(long, value_name = "DIR")]
        home: Option<PathBuf>,
    },
    /// Say what works on this machine, and how to mend the rest. Exits with 1 if something is broken
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Be an ACP agent that plays a script, or the tour
    #[command(hide = true)]
    ScriptedAgent { script: Option<PathBuf> },
}

#[derive(Args)]
pub(crate) struct Run {
    /// The folder to work in
    #[arg(long, default_value = ".")]
    pub dir: String,
    /// A preset or an agent from settings.json [default: that of the latest session]
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Go on with this session, in its own folder and with its own agent
    #[arg(long, value_name = "ID", value_parser = session_id)]
    pub session: Option<SessionId>,
    /// Allow the agent's permission requests. Without this they are rejected, but an agent whose
    /// mode does not ask still edits and runs commands
    #[arg(long)]
    pub allow: bool,
    /// Run in this mode of the agent, such as plan [default: the agent's own]
    #[arg(long)]
    pub mode: Option<String>,
    /// Let Gemini trust this project and its worktrees from now on. It needs that to get Frond's tools
    #[arg(long)]
    pub trust: bool,
    /// Stop and fail after this long [default: 60 for the agent to start, and none for the turn]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Print the whole session as one JSON object when the turn has ended
    #[arg(long)]
    pub json: bool,
    /// The message to the agent
    pub prompt: String,
}

#[derive(Args)]
pub(crate) struct Serve {
    /// The address to listen on. Any but loopback needs --cert and --key, or --public-url
    #[arg(long, default_value_t = WebOptions::default().host)]
    pub host: String,
    /// With 0, any port that is free
    #[arg(long, default_value_t = WebOptions::default().port)]
    pub port: u16,
    /// A TLS certificate with its chain, as PEM
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// The certificate's key, as PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// The HTTPS address of a proxy in front, such as Tailscale's
    #[arg(long, value_name = "URL")]
    pub public_url: Option<String>,
    /// Serve only windows on this machine and over SSH
    #[arg(long, exclusive = true)]
    pub no_web: bool,
    /// End the server that runs, and its agents
    #[arg(long, exclusive = true)]
    pub stop: bool,
}

#[derive(clap::Subcommand)]
pub(crate) enum Hooks {
    /// Show what would change in each agent's settings, ask, and add the hook
    Install {
        #[command(flatten)]
        agents: Agents,
        /// Do not ask. Without a terminal, nothing is changed unless this is given
        #[arg(long, short)]
        yes: bool,
    },
    /// Take the hook out, and leave the settings as they were
    Remove {
        #[command(flatten)]
        agents: Agents,
    },
    /// Say which agents have the hook
    Status {
        #[command(flatten)]
        agents: Agents,
    },
}

#[derive(Args)]
pub(crate) struct Agents {
    /// claude, codex, gemini, opencode or qwen [default: those on this machine]
    #[arg(value_name = "AGENT")]
    pub names: Vec<String>,
}

fn session_id(text: &str) -> Result<SessionId, &'static str> {
    text.trim().parse().map_err(|_| "that is not a session's id. `frond sessions` lists them")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 90")
}
