//! Who is asking, and for which session.

use rusqlite::{
    ToSql,
    types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UserId(pub i64);

impl UserId {
    /// The user of stdio, of the embedding program and, by default, of `jfyi token`.
    pub(crate) const LOCAL: Self = Self(1);
}

impl ToSql for UserId {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for UserId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Deserialize,
    Serialize,
    clap::ValueEnum,
    JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    /// MCP, reading rules, and adding notes and interactions
    #[default]
    Agent,
    /// Everything, including writing rules
    Owner,
}

impl Scope {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Owner => "owner",
        }
    }
}

/// The session and project that a session token stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SessionBinding {
    pub session_id: String,
    pub project_key: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Caller {
    pub user: UserId,
    pub scope: Scope,
    pub binding: Option<SessionBinding>,
    /// The id of the long-lived token that it came with.
    pub token_id: Option<String>,
}

impl Caller {
    pub(crate) fn local(scope: Scope) -> Self {
        Self { user: UserId::LOCAL, scope, binding: None, token_id: None }
    }

    pub(crate) fn bound_session(&self) -> Option<String> {
        self.binding.as_ref().map(|binding| binding.session_id.clone())
    }

    /// The project that a `project_context` argument names, or else that of the caller's session.
    pub(crate) fn project<'a>(&'a self, named: &'a Option<String>) -> Option<&'a str> {
        let bound = self.binding.as_ref().map(|binding| &binding.project_key);
        named.iter().chain(bound).map(String::as_str).find(|key| !key.trim().is_empty())
    }
}
