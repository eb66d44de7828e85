//! A rule's guards, as they are checked and stored.

use guards::Guard;
use rusqlite::{
    ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};

use crate::base::{Error, Result};

/// The most guards that one rule may have.
pub const MAX_GUARDS: usize = 500;

/// Refuses too long a list, and names the first guard that cannot be used.
pub(crate) fn check(guards: &[Guard]) -> Result<()> {
    check_count(guards)?;
    guards.iter().enumerate().try_for_each(|(index, guard)| {
        guard.validate().map_err(|cause| Error::invalid(&format!("guards[{index}]"), cause))
    })
}

/// `guards` and those of `more` that it lacks. One that is accepted in either list is accepted.
pub(crate) fn joined(mut guards: Vec<Guard>, more: Vec<Guard>) -> Result<Vec<Guard>> {
    check(&more)?;
    for mut new in more {
        new.pending &= new.needs_acceptance();
        match guards.iter_mut().find(|it| (&it.check, it.effect) == (&new.check, new.effect)) {
            Some(known) => known.pending &= new.pending,
            None => guards.push(new),
        }
    }
    check_count(&guards)?;
    Ok(guards)
}

fn check_count(guards: &[Guard]) -> Result<()> {
    if guards.len() > MAX_GUARDS {
        return Err(Error::invalid("guards", format_args!("a rule can have at most {MAX_GUARDS}")));
    }
    Ok(())
}

/// The column `guards`. Equal lists are equal text, so SQL can compare them.
pub(crate) struct GuardColumn<T>(pub T);

impl ToSql for GuardColumn<&Vec<Guard>> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(self.0)
            .map(Into::into)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl FromSql for GuardColumn<Vec<Guard>> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
