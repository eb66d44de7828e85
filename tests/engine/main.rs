//! The engine and the command line, with real agent processes and real SQLite but no window.

#![cfg(test)]

mod briefing;
mod cards;
mod chat;
mod command_line;
mod feed;
mod projects;
mod scene;
mod tools;
