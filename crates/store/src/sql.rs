//! The transaction handle, and how model types go into and come out of columns.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use model::{Error, ErrorCode, Result};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};

/// The number of a commit. Later commits have higher numbers, and 0 is before the first.
pub type Revision = i64;

/// An open transaction. The queries are its methods, one module per table.
pub struct Db<'a> {
    connection: &'a Connection,
}

impl<'a> Db<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { connection }
    }

    /// The revision being written, or the latest one in a read.
    pub fn revision(&self) -> Result<Revision> {
        self.value("SELECT revision FROM clock", [])
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.count_changes(sql, params).map(drop)
    }

    pub(crate) fn count_changes(&self, sql: &str, params: impl Params) -> Result<usize> {
        let statement = self.connection.prepare_cached(sql);
        statement.and_then(|mut statement| statement.execute(params)).map_err(database_error)
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let statement = self.connection.prepare_cached(sql);
        statement
            .and_then(|mut statement| statement.query_map(params, read)?.collect())
            .map_err(database_error)
    }

    /// Stops once `pick` has given `limit` values.
    pub(crate) fn first_rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        limit: usize,
        pick: impl FnMut(&Row) -> rusqlite::Result<Option<T>>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql).map_err(database_error)?;
        let rows = statement.query_map(params, pick).map_err(database_error)?;
        rows.filter_map(|row| row.map_err(database_error).transpose()).take(limit).collect()
    }

    pub(crate) fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let statement = self.connection.prepare_cached(sql);
        statement
            .and_then(|mut statement| statement.query_row(params, read).optional())
            .map_err(database_error)
    }

    /// The one column of a query that always has a row.
    pub(crate) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        self.row(sql, params, |row| row.get(0))?
            .ok_or_else(|| database_error(rusqlite::Error::QueryReturnedNoRows))
    }
}

pub(crate) fn database_error(cause: rusqlite::Error) -> Error {
    let mut error =
        Error::new(format!("Frond's database failed: {}", sqlite_file::explain(&cause)));
    error.code = sqlite_file::is_transient(&cause).then_some(ErrorCode::Storage);
    error.caused_by(cause)
}

/// A column that holds a value's `Display` form.
pub(crate) struct Text<T>(pub T);

impl<T: Display> ToSql for Text<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.to_string().into())
    }
}

impl<T: FromStr<Err: std::error::Error + Send + Sync + 'static>> FromSql for Text<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Self).map_err(FromSqlError::other)
    }
}

/// A column that holds a value as JSON.
pub(crate) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

pub(crate) trait Columns {
    fn text<T>(&self, column: &str) -> rusqlite::Result<T>
    where
        Text<T>: FromSql;
    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T>;
    fn time(&self, column: &str) -> rusqlite::Result<Timestamp>;
    fn optional_time(&self, column: &str) -> rusqlite::Result<Option<Timestamp>>;
}

impl Columns for Row<'_> {
    fn text<T>(&self, column: &str) -> rusqlite::Result<T>
    where
        Text<T>: FromSql,
    {
        Ok(self.get::<_, Text<T>>(column)?.0)
    }

    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T> {
        Ok(self.get::<_, Json<T>>(column)?.0)
    }

    fn time(&self, column: &str) -> rusqlite::Result<Timestamp> {
        Ok(Timestamp::from_millisecond(self.get(column)?).map_err(FromSqlError::other)?)
    }

    fn optional_time(&self, column: &str) -> rusqlite::Result<Option<Timestamp>> {
        self.get::<_, Option<i64>>(column)?.map(|_| self.time(column)).transpose()
    }
}
