//! The engine and the command line, with real agent processes and real SQLite but no window.

#![cfg(test)]

mod agent_updates;
mod agents;
mod briefing;
mod card_states;
mod cards;
mod changes;
mod chat;
mod command_line;
mod corrections;
mod feed;
mod files;
mod handover;
mod keeping;
mod knowledge;
mod lineage;
mod plans;
mod projects;
mod queue;
mod rule_files;
mod rules;
mod scene;
mod search;
mod tools;
