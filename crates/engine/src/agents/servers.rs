//! The MCP servers that the user has set up for every agent.

use acp::UserServer;
use model::{Notice, NoticeLevel, Result};

use crate::{
    environment,
    home::Home,
    settings::{Endpoint, Settings},
};

/// The user's own MCP servers, and a notice for each one that has to be left out.
pub(crate) fn of_user(home: &Home) -> Result<(Vec<UserServer>, Vec<Notice>)> {
    let (mut servers, mut notices) = (Vec::new(), Vec::new());
    for (name, server) in enabled(Settings::read(&home.settings())?) {
        match server {
            Ok(server) => servers.push(server),
            Err(error) => notices.push(Notice::new(
                NoticeLevel::Warning,
                format!("The MCP server {name} was left out. {error}"),
            )),
        }
    }
    Ok((servers, notices))
}

/// The servers that are not switched off, by name.
pub(crate) fn enabled(settings: Settings) -> impl Iterator<Item = (String, Result<UserServer>)> {
    let on =
        settings.servers.into_iter().filter(|(_, it)| !it.as_ref().is_ok_and(|it| !it.enabled));
    on.map(|(name, entry)| (name.clone(), entry.and_then(|endpoint| resolve(name, endpoint))))
}

fn resolve(name: String, endpoint: Endpoint) -> Result<UserServer> {
    let Endpoint { remote, target, args, values, .. } = endpoint.expanded(&name)?;
    Ok(if remote {
        UserServer::Http { name, url: target, headers: values }
    } else {
        UserServer::Stdio { name, command: environment::find(&target)?, args, env: values }
    })
}
