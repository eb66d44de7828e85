//! The engine and the command line, with real agent processes and real SQLite but no window.

#![cfg(test)]

mod agent_updates;
mod agents;
#[cfg(target_os = "linux")]
mod boundaries;
mod briefing;
mod calls;
mod card_states;
mod cards;
mod changes;
mod chat;
#[cfg(unix)]
mod clients;
mod command_line;
mod corrections;
mod crashes;
mod doctor;
mod feed;
mod files;
mod forks;
mod forms;
mod git;
mod guards;
mod handover;
mod history;
#[cfg(unix)]
mod hooks;
mod identity;
mod knowledge;
#[cfg(target_os = "linux")]
mod limits;
mod lineage;
mod misbehaviour;
mod offers;
mod plans;
mod processes;
mod profile;
mod projects;
mod proposed_rules;
mod queue;
mod review;
mod rule_files;
mod rules;
mod rules_command;
mod scene;
mod search;
mod sessions;
#[cfg(target_os = "linux")]
mod shell;
mod stalls;
mod steering;
mod storage;
#[cfg(unix)]
mod terminal_hooks;
mod tools;
mod undo;
mod worktrees;
