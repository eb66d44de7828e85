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
    for (name, entry) in Settings::read(&home.settings())?.servers {
        if entry.as_ref().is_ok_and(|endpoint| !endpoint.enabled) {
            continue;
        }
        match entry.and_then(|endpoint| resolve(name.clone(), endpoint)) {
            Ok(server) => servers.push(server),
            Err(error) => notices.push(Notice::new(
                NoticeLevel::Warning,
                format!("The MCP server {name} was left out. {error}"),
            )),
        }
    }
    Ok((servers, notices))
}

pub(crate) fn resolve(name: String, endpoint: Endpoint) -> Result<UserServer> {
    let Endpoint { remote, target, args, values, .. } = endpoint.expanded(&name)?;
    Ok(if remote {
        UserServer::Http { name, url: target, headers: values }
    } else {
        UserServer::Stdio { name, command: environment::find(&target)?, args, env: values }
    })
}
