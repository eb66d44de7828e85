//! The `jfyi` program. Results go to stdout, all else to stderr.

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, Parser, Subcommand, ValueEnum};
use rmcp::transport::async_rw::AsyncRwTransport;
use tracing_subscriber::EnvFilter;

use crate::areas::transfer::Import;
use crate::base::folder::{data_dir_option, platform_folder, quote};
use crate::base::{Caller, Error, Result, Scope, arguments, redact};
use crate::http::{Dashboard, Server};
use crate::mcp::{self, bridge, stdio::stdio};
use crate::rest::{DEFAULT_HOST, DEFAULT_PORT};
use crate::service::{Jfyi, summarizer};

const EXAMPLES: &str = "\
Examples:
  jfyi serve --transport stdio    Serve one agent, as its MCP server
  jfyi serve --port 8080          Serve MCP, REST and the dashboard
  jfyi token --scope owner        Make a token for the dashboard
  jfyi import jfyi.db             Copy the original server's data";

/// Serves a developer's rules to coding agents, over MCP and REST
#[derive(Parser)]
#[command(name = "jfyi", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    Serve {
        #[arg(long, value_enum, default_value_t = Transport::Http)]
        transport: Transport,
        /// The address to listen on
        #[arg(long, default_value = DEFAULT_HOST)]
        host: String,
        /// The port to listen on; 0 takes a free one
        #[arg(long, default_value_t = DEFAULT_PORT)]
        port: u16,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Print a bearer token that is good for a year
    Token {
        /// Whose token it is; a new name adds a user
        #[arg(long, default_value = "local", value_parser = user_name)]
        user: String,
        #[arg(long, value_enum, default_value_t = Scope::Agent)]
        scope: Scope,
        /// What it is for, as the dashboard will list it
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Add the data of an export, or of the original server's jfyi.db
    Import {
        /// The file, which is only read
        file: PathBuf,
        /// Who gets an export, or the data of a database's only user
        #[arg(long, default_value = "local", value_parser = user_name)]
        user: String,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Relay MCP between stdio and the server at JFYI_BRIDGE_URL, with JFYI_BRIDGE_TOKEN
    #[command(hide = true)]
    Bridge,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Transport {
    /// MCP on stdin and stdout, as the local user
    Stdio,
    /// MCP at /mcp and /mcp/sse, REST under /api, and the dashboard
    Http,
    /// The same server as http
    Sse,
}

#[derive(Args)]
struct DataFolder {
    /// Where the data is kept [default: jfyi in $FROND_HOME, or in Frond's data folder]
    #[arg(long)]
    data_dir: Option<PathBuf>,
}

impl DataFolder {
    fn path(&self) -> Result<PathBuf> {
        let home = env::var_os("FROND_HOME").filter(|home| !home.is_empty());
        let default = || home.map(|home| Path::new(&home).join("jfyi")).or_else(platform_folder);
        let folder = self.data_dir.clone().or_else(default);
        folder.ok_or_else(|| Error::invalid("--data-dir", "is needed: no home folder"))
    }

    fn open(&self) -> Result<Jfyi> {
        Jfyi::open(&self.path()?)
    }

    fn open_to_serve(&self) -> Result<Jfyi> {
        let original = self.path()?.join("jfyi.db");
        if original.exists() {
            let original = quote(&original.to_string_lossy());
            print_stderr(&format!(
                "jfyi: {original} is the original server's database, and is left alone. \
                 To copy its data, run: jfyi import {original}{}",
                self.option()
            ));
        }
        self.open()
    }

    /// The option that makes another command use the same folder.
    fn option(&self) -> String {
        self.data_dir.as_deref().map(data_dir_option).unwrap_or_default()
    }
}

/// Refuses a name that would be stored redacted, since nobody could then tell whose it is.
fn user_name(name: &str) -> Result<String, &'static str> {
    if redact(name) == name {
        Ok(name.to_owned())
    } else {
        Err("A user cannot be named by an e-mail address or a secret. Give a plain name")
    }
}

/// Runs the command line. `dashboard` holds the files that `jfyi serve` gives to browsers: the path
/// of each, such as `index.html`, and its content.
pub fn main(dashboard: &'static [(&'static str, &'static [u8])]) -> ExitCode {
    let CommandLine { command } = CommandLine::parse();
    let filter = EnvFilter::try_from_env("JFYI_LOG").unwrap_or_else(|_| "error,jfyi=warn".into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .init();
    match run(command, dashboard) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_stderr(&format!("jfyi: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, dashboard: Dashboard) -> Result<()> {
    match command {
        Command::Serve { transport: Transport::Stdio, data, .. } => {
            block_on(serve_stdio(data.open_to_serve()?))
        }
        Command::Serve { host, port, data, .. } => {
            block_on(serve_http(data, host, port, dashboard))
        }
        Command::Token { user, scope, name, data } => {
            let name = arguments::non_blank(&name)
                .map(|name| arguments::user_line("--name", name))
                .transpose()?;
            print(&data.open()?.issue_named_token(&user, scope, name)?)
        }
        Command::Import { file, user, data } => import(&file, &user, &data),
        Command::Bridge => block_on(run_bridge()),
    }
}

fn print(line: &str) -> Result<()> {
    writeln!(io::stdout(), "{line}").map_err(|cause| Error::failed("print the result", cause))
}

/// Unlike `eprintln!`, this does not panic when stderr is a pipe whose reader has gone.
fn print_stderr(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::failed("start the runtime", cause))?;
    let result = runtime.block_on(work);
    // A read of stdin cannot be interrupted, and would hold up an ordinary shutdown.
    runtime.shutdown_background();
    result
}

async fn serve_stdio(jfyi: Jfyi) -> Result<()> {
    let _summarizer = summarizer::start(&jfyi);
    mcp::serve(jfyi, Caller::local(Scope::Agent), stdio()).await
}

async fn serve_http(data: DataFolder, host: String, port: u16, dashboard: Dashboard) -> Result<()> {
    let server = Server::standalone(&data.open_to_serve()?, &host, port, dashboard).await?;
    let (url, option) = (server.url(), data.option());
    print_stderr(&format!(
        "JFYI is listening on {url} (MCP at /mcp and /mcp/sse, REST under /api)\n\
         For the dashboard, open {url}/ and paste the token from: jfyi token --scope owner{option}"
    ));
    tokio::signal::ctrl_c().await.map_err(|cause| Error::failed("wait for Ctrl+C", cause))
}

fn import(file: &Path, user: &str, data: &DataFolder) -> Result<()> {
    let in_file = |error| match error {
        Error::Invalid(problem) => {
            Error::Invalid(format!("nothing was imported from {}. {problem}", file.display()))
        }
        other => other,
    };
    let import = Import::read(file).map_err(in_file)?;

    let lines = data.open()?.import(&import, user).map_err(in_file)?;
    for warning in &import.warnings {
        print_stderr(&format!("jfyi: {warning}"));
    }
    print(&lines.join("\n"))
}

async fn run_bridge() -> Result<()> {
    // These come from the environment, because any user of the machine can read a command line.
    let url = env::var("JFYI_BRIDGE_URL").ok();
    let url = url.filter(|url| reqwest::Url::parse(url).is_ok_and(|url| url.has_host()));
    let url =
        url.ok_or_else(|| Error::invalid("JFYI_BRIDGE_URL", "must be an MCP server's URL"))?;
    let token = env::var("JFYI_BRIDGE_TOKEN").ok().filter(|token| !token.is_empty());
    let (input, output) = stdio();
    bridge::run(AsyncRwTransport::new_server(input, output), &url, token).await
}
