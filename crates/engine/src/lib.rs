//! What Frond does: sessions and their turns, card effects, lineage and the `frond` MCP tools.
//!
//! This is the only crate that joins the others. It knows neither Tauri nor the ACP crate's types.
//! Its API blocks, so callers keep it off async and UI threads.

mod acts;
mod agents;
mod briefing;
mod card_store;
mod cards;
mod changes;
mod check;
mod client;
mod commands;
mod commits;
mod context;
mod corrections;
mod diff;
mod doctor;
mod editor;
mod engine;
mod environment;
mod export;
mod feed;
mod files;
mod history;
mod home;
mod hook;
mod hook_route;
mod knowledge;
mod lineage;
mod offers;
mod output;
mod presets;
mod profile;
mod prompts;
mod pty;
mod quote;
mod reading;
mod repository;
mod rule_files;
mod rulebook;
mod rules;
mod run;
mod search;
mod session;
mod settings;
mod shells;
mod signals;
mod spool;
mod suggestions;
mod terminal;
mod tools;
mod workspace;
mod worktree;

pub use check::{Checked, Verdict, check};
pub use client::Client;
pub use doctor::{Finding, Health, examine};
pub use engine::Engine;
pub use export::{Archive, actions_json, summary};
pub use home::Home;
pub use rulebook::{ListedRule, Ruling, TrialCall};
pub use run::{Progress, Ran, Run, RunOptions, Target};
pub use scripted_agent::play as play_script;
pub use terminal::{TerminalHooks, answer_hook};
