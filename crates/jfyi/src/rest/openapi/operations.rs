//! Every REST route. A test compares this list with the router.

use serde_json::{Map, Value};

use super::Operation;
use crate::{
    analytics::{Agent, Day, FrictionEvent, LatencyBucket, Summary},
    caller::Scope,
    interactions::{Amendment, Report, Scored},
    notes::{NewNote, Note, NoteChange, NoteGroup},
    rest::{
        Health,
        analytics::{Days, EventFilter},
        connect::Snippet,
        excerpts::{Deletion, ExcerptFilter},
        export::Project,
        notes::NoteFilter,
        rules::{PickedNotes, RuleFilter, Validation},
        sessions::{Memory, Page},
        settings::{Change, ExcerptSettings, InForce},
        tokens::TokenRequest,
        tools::ToolReply,
    },
    rules::{Budget, Draft, Effect, NoteMoves, Rule, RuleChange, RuleOverview},
    sessions::Session,
    telemetry::Telemetry,
    tokens::{IssuedToken, NewToken},
    transfer::{Archive, Tally},
};

type Object = Map<String, Value>;

pub(super) fn all() -> Vec<Operation> {
    [profile(), record(), service()].into_iter().flatten().collect()
}

pub(super) fn call_tool() -> Operation {
    agent("post /tools/{name}", "call_tool", "Call an MCP tool, with the body as its arguments")
        .at::<String>()
        .takes::<Object>()
        .gives::<ToolReply>()
}

fn profile() -> Vec<Operation> {
    vec![
        agent("get /profile/rules", "list_rules", "All rules, or those in force in a project")
            .query::<RuleFilter>()
            .gives::<Vec<Rule>>(),
        owner("post /profile/rules", "create_rule", "Add a rule; `text` is required")
            .takes::<RuleChange>()
            .creates::<Rule>(),
        owner("post /profile/rules/validate", "validate_rule", "Check a draft without saving it")
            .takes::<RuleChange>()
            .gives::<Validation>(),
        owner(
            "get /profile/rules/overview",
            "get_overview",
            "All rules, and where each is not sent",
        )
        .gives::<Vec<RuleOverview>>(),
        owner(
            "post /profile/rules/draft",
            "draft_rule",
            "Word a rule from notes, without saving it",
        )
        .takes::<PickedNotes>()
        .gives::<Draft>(),
        owner("post /profile/rules/{id}/notes", "move_notes", "Add or remove a rule's notes")
            .at::<i64>()
            .takes::<NoteMoves>()
            .gives::<Rule>(),
        owner("put /profile/rules/{id}", "update_rule", "Change the fields given")
            .at::<i64>()
            .takes::<RuleChange>()
            .gives::<Rule>(),
        owner("delete /profile/rules/{id}", "delete_rule", "Delete a rule").at::<i64>(),
        owner("get /profile/rules/budget", "get_budget", "Which rules in force fit into a prompt")
            .query::<Project>()
            .gives::<Budget>(),
        owner(
            "get /profile/rules/{id}/effect",
            "get_effect",
            "A rule's evidence, reach and repeats",
        )
        .at::<i64>()
        .gives::<Effect>(),
        owner("get /profile/notes/groups", "list_note_groups", "Notes in no rule, by similarity")
            .gives::<Vec<NoteGroup>>(),
        owner("get /profile/notes", "list_notes", "Notes, newest first")
            .query::<NoteFilter>()
            .gives::<Vec<Note>>(),
        agent("post /profile/notes", "create_note", "Add a note")
            .takes::<NewNote>()
            .creates::<Note>(),
        owner("put /profile/notes/{id}", "update_note", "Change the fields given")
            .at::<i64>()
            .takes::<NoteChange>()
            .gives::<Note>(),
        owner("delete /profile/notes/{id}", "delete_note", "Delete a note").at::<i64>(),
        agent("get /export/agents-md", "export_agents_md", "The rules in force, as an AGENTS.md")
            .query::<Project>()
            .gives_markdown(),
    ]
}

fn record() -> Vec<Operation> {
    vec![
        agent("post /interactions", "record_interaction", "Record and score an interaction")
            .takes::<Report>()
            .creates::<Scored>(),
        owner("put /interactions/{id}", "amend_interaction", "Change what became of a response")
            .at::<i64>()
            .takes::<Amendment>()
            .gives::<Scored>(),
        owner("get /analytics/agents", "list_agents", "Agents, best first")
            .query::<Days>()
            .gives::<Vec<Agent>>(),
        owner("get /analytics/friction-events", "list_friction_events", "Events, newest first")
            .query::<EventFilter>()
            .gives::<Vec<FrictionEvent>>(),
        owner("get /developer/summary", "get_summary", "Totals").query::<Days>().gives::<Summary>(),
        owner("get /developer/trend", "get_trend", "Corrections by UTC day, oldest first")
            .query::<Days>()
            .gives::<Vec<Day>>(),
        owner("get /developer/latency-distribution", "get_latencies", "How soon corrections come")
            .query::<Days>()
            .gives::<Vec<LatencyBucket>>(),
        owner("get /sessions", "list_sessions", "Sessions, latest first")
            .query::<Page>()
            .gives::<Vec<Session>>(),
        agent("get /sessions/{id}/telemetry", "get_telemetry", "How well a session is going")
            .at::<String>()
            .gives::<Telemetry>(),
        owner("get /sessions/{id}/memory", "get_memory", "A session's values and summaries")
            .at::<String>()
            .gives::<Memory>(),
        owner("delete /sessions/{id}", "delete_session", "Delete all that is kept of a session")
            .at::<String>(),
        owner("delete /excerpts", "delete_excerpts", "Delete excerpts and summaries")
            .query::<ExcerptFilter>()
            .gives::<Deletion>(),
        owner("get /export/all", "export_all", "The user's data, for `jfyi import`")
            .gives::<Archive>(),
        owner("post /import", "import_all", "Add what is missing from an export")
            .takes::<Archive>()
            .gives::<Tally>(),
    ]
}

fn service() -> Vec<Operation> {
    vec![
        Operation::new(None, "get /health", "get_health", "Whether the server is up")
            .gives::<Health>(),
        agent("get /openapi.json", "get_openapi", "This document").gives::<Object>(),
        owner("get /connect", "list_snippets", "Commands that add JFYI to an agent")
            .gives::<Vec<Snippet>>(),
        owner("get /settings", "get_settings", "The settings in force").gives::<InForce>(),
        owner("get /settings/excerpts", "get_excerpt_settings", "The settings for excerpts")
            .gives::<ExcerptSettings>(),
        owner("put /settings", "update_settings", "Change the settings given")
            .takes::<Change>()
            .gives::<InForce>(),
        owner("get /tokens", "list_tokens", "Tokens not yet revoked").gives::<Vec<IssuedToken>>(),
        owner("post /tokens", "create_token", "Make a token, which is shown only this once")
            .takes::<TokenRequest>()
            .creates::<NewToken>(),
        owner("delete /tokens/{id}", "revoke_token", "Revoke a token").at::<String>(),
        call_tool(),
    ]
}

fn agent(route: &'static str, id: &str, summary: &'static str) -> Operation {
    Operation::new(Some(Scope::Agent), route, id, summary)
}

fn owner(route: &'static str, id: &str, summary: &'static str) -> Operation {
    Operation::new(Some(Scope::Owner), route, id, summary)
}
