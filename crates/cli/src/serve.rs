//! `frond serve` and `frond attach`.

use std::{
    env,
    path::{self, PathBuf},
};

use engine::Home;
use model::{Context, Result, WebOptions};
use server::{Serving, Views};

use crate::{
    arguments::Serve,
    output::{log, print},
    programs,
};

pub(crate) fn run(
    Serve { host, port, cert, key, public_url, no_web, stop }: Serve,
    views: Views,
) -> Result<()> {
    let home = Home::locate()?;
    if stop {
        return server::stop(&home);
    }
    // A Frond that already runs has another working folder.
    let absolute = |file: Option<PathBuf>| {
        let file = file.map(path::absolute).transpose().context("Cannot use that file")?;
        Result::<_>::Ok(file.map(|it| it.display().to_string()))
    };
    let options = WebOptions { host, port, cert: absolute(cert)?, key: absolute(key)?, public_url };
    server::serve(&home, programs::folder()?, views, (!no_web).then_some(options), announce)
}

/// Only the link goes to standard output.
fn announce(Serving { link, by_another, switched_on, options_ignored }: Serving) -> Result<()> {
    if by_another && switched_on {
        log(
            "Frond already runs on this data, and its web access is now on. In a window it stays on until you switch it off in Settings.",
        );
    } else if by_another {
        log("Frond already runs on this data.");
    }
    if options_ignored {
        log(
            "Your flags were not applied, because it is serving already. Run `frond serve --stop` first, or use the window's Settings.",
        );
    }
    let Some(link) = link else { return Ok(()) };
    print(&format!("{}\n", link.url))?;
    log(&format!(
        "The link signs one browser in, within {} minutes. Run `frond serve` again for another.",
        link.minutes
    ));
    Ok(())
}

pub(crate) fn attach() -> Result<()> {
    server::attach(
        &Home::locate()?,
        &env::current_exe().context("Cannot find Frond's own program")?,
    )
}
