//! The engine and the command line, with real agent processes and real SQLite but no window.

#![cfg(test)]

mod briefing;
mod card_states;
mod cards;
mod chat;
mod command_line;
mod feed;
mod knowledge;
mod lineage;
mod plans;
mod projects;
mod scene;
mod tools;
