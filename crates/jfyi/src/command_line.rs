//! The `jfyi` program. Results go to stdout, all else to stderr.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Args, Parser, Subcommand, ValueEnum};
use rmcp::{
    ServiceExt,
    service::ServerInitializeError,
    transport::{async_rw::AsyncRwTransport, stdio},
};
use tracing_subscriber::EnvFilter;

use crate::{
    Jfyi, Server, bridge,
    caller::Scope,
    error::{Error, Result},
    mcp::McpServer,
    summarizer,
};

/// Serves a developer's rules to coding agents, over MCP and REST
#[derive(Parser)]
#[command(name = "jfyi", version)]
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
        #[arg(long, default_value = "127.0.0.1")]
        host: String,
        /// The port to listen on; 0 takes a free one
        #[arg(long, default_value_t = 8080)]
        port: u16,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Print a bearer token that is good for a year
    Token {
        /// Whose token it is; a new name adds a user
        #[arg(long, default_value = "local")]
        user: String,
        #[arg(long, value_enum, default_value_t = Scope::Agent)]
        scope: Scope,
        #[command(flatten)]
        data: DataFolder,
    },
    /// Relay MCP between stdio and the server at JFYI_BRIDGE_URL, with JFYI_BRIDGE_TOKEN
    #[command(hide = true)]
    Bridge,
}

#[derive(Clone, Copy, ValueEnum)]
enum Transport {
    /// MCP on stdin and stdout, as the local user
    Stdio,
    /// MCP at /mcp and REST under /api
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
    fn open(self) -> Result<Jfyi> {
        let default = || {
            let home = env::var_os("FROND_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
            let platform =
                || Some(directories::ProjectDirs::from("", "", "frond")?.data_dir().into());
            Some(home.or_else(platform)?.join("jfyi"))
        };
        let folder = self.data_dir.or_else(default);
        let folder =
            folder.ok_or_else(|| Error::invalid("--data-dir", "is needed: no home folder"))?;
        if folder.join("jfyi.db").exists() {
            eprintln!(
                "jfyi: jfyi.db in {} is the original server's, and is not used",
                folder.display()
            );
        }
        Jfyi::open(&folder)
    }
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let CommandLine { command } = CommandLine::parse();
    let filter = EnvFilter::try_from_env("JFYI_LOG").unwrap_or_else(|_| "error,jfyi=warn".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr).init();
    match run(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("jfyi: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve { transport: Transport::Stdio, data, .. } => {
            block_on(serve_stdio(data.open()?))
        }
        Command::Serve { host, port, data, .. } => block_on(serve_http(data.open()?, host, port)),
        Command::Token { user, scope, data } => {
            let token = data.open()?.issue_token(&user, scope)?;
            writeln!(io::stdout(), "{token}")
                .map_err(|cause| Error::system("print the token", cause))
        }
        Command::Bridge => block_on(run_bridge()),
    }
}

fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::system("start the runtime", cause))?;
    let result = runtime.block_on(work);
    // A read of stdin cannot be interrupted, and would hold up an ordinary shutdown.
    runtime.shutdown_background();
    result
}

async fn serve_stdio(jfyi: Jfyi) -> Result<()> {
    let _summarizer = summarizer::start(&jfyi);
    let service = match McpServer::for_stdio(jfyi).serve(stdio()).await {
        Ok(service) => service,
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(cause) => return Err(Error::system("start the MCP session", cause)),
    };
    service.waiting().await.map(drop).map_err(|cause| Error::system("serve on stdio", cause))
}

async fn serve_http(jfyi: Jfyi, host: String, port: u16) -> Result<()> {
    let server = Server::start(&jfyi, &host, port, axum::Router::new()).await?;
    eprintln!("JFYI is listening on {} (MCP at /mcp, REST under /api)", server.url());
    tokio::signal::ctrl_c().await.map_err(|cause| Error::system("wait for Ctrl+C", cause))
}

async fn run_bridge() -> Result<()> {
    // From the environment, because any user of the machine can read a command line.
    let url = env::var("JFYI_BRIDGE_URL").ok();
    let url = url.filter(|url| reqwest::Url::parse(url).is_ok_and(|url| url.has_host()));
    let url =
        url.ok_or_else(|| Error::invalid("JFYI_BRIDGE_URL", "must be an MCP server's URL"))?;
    let token = env::var("JFYI_BRIDGE_TOKEN").ok().filter(|token| !token.is_empty());
    let (input, output) = stdio();
    bridge::run(AsyncRwTransport::new_server(input, output), &url, token).await
}
