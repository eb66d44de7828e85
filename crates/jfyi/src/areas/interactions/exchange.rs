//! What is kept of a prompt and its response.

use std::sync::Arc;

use rusqlite::{Connection, params};

use super::store::excerpt;
use crate::areas::preferences;
use crate::areas::rules::{Rule, boosts};
use crate::base::{Result, UserId, arguments};
use crate::similarity::Embeddings;

/// An uncorrected response of this many characters is a vibe match.
const LONG_RESPONSE: usize = 500;
/// How much of a prompt, and of a response, is compared with the rules.
const COMPARED_LENGTH: usize = 4000;

pub(crate) struct Exchange {
    excerpts: [String; 2],
    pub(super) long_response: bool,
    relevant_rules: Vec<i64>,
}

impl Exchange {
    /// Only a long response is compared with the rules. Redaction and similarity can be slow, so
    /// call this while no connection is held.
    pub(crate) fn new(
        texts @ [_prompt, response]: [&str; 2],
        in_scope: impl FnOnce() -> Result<Vec<Rule>>,
        embeddings: &Arc<Embeddings>,
    ) -> Result<Self> {
        let long_response = response.chars().nth(LONG_RESPONSE - 1).is_some();
        let relevant_rules =
            if long_response { relevant(texts, &in_scope()?, embeddings)? } else { Vec::new() };
        Ok(Self { excerpts: texts.map(excerpt), long_response, relevant_rules })
    }

    /// Stores the excerpts and the relevant rules of an interaction that has none yet.
    pub(super) fn attach(
        &self,
        db: &Connection,
        user: UserId,
        id: i64,
        store_excerpts: bool,
    ) -> Result<()> {
        if store_excerpts && preferences::store_excerpts(db, user)? {
            let [prompt, response] = &self.excerpts;
            db.prepare_cached(
                "INSERT INTO excerpts (interaction_id, user_id, prompt, response)
                 VALUES (?, ?, ?, ?)",
            )?
            .execute(params![id, user, prompt, response])?;
        }
        boosts::link(db, id, &self.relevant_rules)
    }
}

fn relevant(texts: [&str; 2], rules: &[Rule], embeddings: &Arc<Embeddings>) -> Result<Vec<i64>> {
    if rules.is_empty() {
        return Ok(Vec::new());
    }
    let texts = texts.map(|text| arguments::shorten(text, COMPARED_LENGTH));
    let relevant = embeddings.similarity().is_about(&texts, rules.iter().map(|rule| &rule.text))?;
    Ok(rules.iter().zip(relevant).filter_map(|(rule, yes)| yes.then_some(rule.id)).collect())
}
