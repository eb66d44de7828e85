//! Long-lived bearer tokens: HS256 JWTs that can be revoked.

use jiff::Timestamp;
use jsonwebtoken::errors::ErrorKind;
use rusqlite::{Connection, Row, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::base::{Caller, Error, Result, Scope, UserId, arguments, jwt, now, select, time};

const ISSUER: &str = "jfyi";
const KIND: &str = "mcp";
const LIFETIME_MS: i64 = 365 * 86_400_000;
const COLUMNS: &str = "id, name, scope = 'owner', created_at, expires_at";
const ENDING_LENGTH: usize = 6;
const INVALID: &str = "The token is not valid here. Make one with `jfyi token`.";

#[derive(Deserialize, Serialize)]
struct Claims {
    sub: String,
    iss: String,
    #[serde(rename = "type")]
    kind: String,
    iat: i64,
    exp: i64,
    // The original server's tokens have neither of these.
    #[serde(default)]
    scope: Scope,
    jti: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct IssuedToken {
    id: String,
    name: Option<String>,
    scope: Scope,
    /// Its last characters, by which it can be recognised in an agent's settings
    ending: String,
    /// Whether this request came with it
    in_use: bool,
    #[schemars(with = "String", extend("format" = "date-time"))]
    created_at: Timestamp,
    #[schemars(with = "String", extend("format" = "date-time"))]
    expires_at: Timestamp,
}

/// A new token. It is not stored, so this is the only time that it can be read.
#[derive(Serialize, JsonSchema)]
pub(crate) struct NewToken {
    #[serde(flatten)]
    listed: IssuedToken,
    pub token: String,
}

impl IssuedToken {
    /// The same row always gives the same token, so no part of one has to be stored.
    fn sign(mut self, secret: &str, user: UserId) -> Result<NewToken> {
        let claims = Claims {
            sub: user.0.to_string(),
            iss: ISSUER.into(),
            kind: KIND.into(),
            iat: self.created_at.as_second(),
            exp: self.expires_at.as_second(),
            scope: self.scope,
            jti: Some(self.id.clone()),
        };
        let token = jwt::sign(&claims, secret).map_err(|it| Error::failed("sign the token", it))?;
        self.ending = token[token.len() - ENDING_LENGTH..].to_owned();
        Ok(NewToken { listed: self, token })
    }
}

/// The user called `name`, who is added if new.
pub(crate) fn user_named(db: &Connection, name: &str) -> Result<UserId> {
    Ok(db.query_row(
        "INSERT INTO users (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
        [arguments::line("--user", name)?],
        |row| row.get(0),
    )?)
}

pub(crate) fn issue(
    db: &Connection,
    secret: &str,
    user: UserId,
    scope: Scope,
    name: Option<String>,
) -> Result<NewToken> {
    let insert = format!(
        "INSERT INTO tokens (id, user_id, name, scope, created_at, expires_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?5 + {LIFETIME_MS}) RETURNING {COLUMNS}"
    );
    let values = params![Uuid::new_v4().to_string(), user, name, scope.as_str(), now()];
    db.query_row(&insert, values, read)?.sign(secret, user)
}

pub(crate) fn verify(db: &Connection, secret: &str, token: &str) -> Result<Caller> {
    let claims: Claims = jwt::verify(token, secret, ISSUER)
        .map_err(|error| match error.kind() {
            ErrorKind::ExpiredSignature => "The token has expired. Make another with `jfyi token`.",
            _ => INVALID,
        })
        .map_err(Error::Unauthorized)?;

    let user = UserId(claims.sub.parse().map_err(|_| Error::Unauthorized(INVALID))?);
    let mut known_user = db.prepare_cached("SELECT 1 FROM users WHERE id = ?")?;
    if claims.kind != KIND || !known_user.exists([user])? {
        return Err(Error::Unauthorized(INVALID));
    }
    let mut live = db.prepare_cached("SELECT 1 FROM tokens WHERE id = ? AND user_id = ?")?;
    if let Some(id) = &claims.jti
        && !live.exists(params![id, user])?
    {
        return Err(Error::Unauthorized("The token was revoked. Make another with `jfyi token`."));
    }
    Ok(Caller { user, scope: claims.scope, binding: None, token_id: claims.jti })
}

pub(crate) fn list(db: &Connection, secret: &str, caller: &Caller) -> Result<Vec<IssuedToken>> {
    let query = format!("SELECT {COLUMNS} FROM tokens WHERE user_id = ? ORDER BY rowid");
    let describe = |stored: IssuedToken| {
        let in_use = caller.token_id.as_ref() == Some(&stored.id);
        Ok(IssuedToken { in_use, ..stored }.sign(secret, caller.user)?.listed)
    };
    select(db, &query, [caller.user], read)?.into_iter().map(describe).collect()
}

fn read(row: &Row) -> rusqlite::Result<IssuedToken> {
    Ok(IssuedToken {
        id: row.get(0)?,
        name: row.get(1)?,
        scope: if row.get(2)? { Scope::Owner } else { Scope::Agent },
        created_at: time(row, 3)?,
        expires_at: time(row, 4)?,
        ..IssuedToken::default()
    })
}

pub(crate) fn revoke(db: &Connection, user: UserId, id: &str) -> Result<()> {
    match db.execute("DELETE FROM tokens WHERE id = ? AND user_id = ?", params![id, user])? {
        0 => Err(Error::NotFound(format!("There is no token {id}."))),
        _ => Ok(()),
    }
}
