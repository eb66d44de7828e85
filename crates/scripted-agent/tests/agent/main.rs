//! The agent as a client sees it. Calls to real MCP servers are tested through `frond run`,
//! in `tests/agents/scripted.test.ts`.

mod client;
mod scripts;
mod tour;
