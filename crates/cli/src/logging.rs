use std::io;

use engine::Home;
use model::{Context, Result};
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::{EnvFilter, fmt, prelude::*};

const DAYS_KEPT: usize = 7;

/// Errors go to stderr. With `keeps_file`, warnings and errors also go to a file a day among the
/// data. `FROND_LOG` sets the level of both.
pub(crate) fn start(keeps_file: bool) {
    let filter =
        |level: &str| EnvFilter::try_from_env("FROND_LOG").unwrap_or_else(|_| level.into());
    let (file, failure) = match keeps_file.then(daily_file).transpose() {
        Ok(file) => (file, None),
        Err(error) => (None, Some(error)),
    };
    tracing_subscriber::registry()
        .with(fmt::layer().with_writer(io::stderr).with_filter(filter("error")))
        .with(file.map(|file| fmt::layer().with_writer(file).with_filter(filter("warn"))))
        .init();
    if let Some(error) = failure {
        tracing::warn!("cannot keep a log: {error}");
    }
}

fn daily_file() -> Result<RollingFileAppender> {
    let builder = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    builder
        .filename_prefix("frond")
        .filename_suffix("log")
        .build(Home::locate()?.folder("logs")?)
        .context("Cannot open the log file")
}
