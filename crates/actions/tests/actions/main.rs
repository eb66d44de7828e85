//! `cases.jsonl` holds model-written replies, each with the actions that it yields.

mod cards;
mod scanning;
