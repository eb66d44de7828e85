//! Reads code with the TextMate grammar of its language, and sorts its tokens into a handful of classes.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use syntaxmate::{Catalog, Token, Tokenizer, TokenizerOptions, TokenizerState};

pub(crate) const NO_CLASS: &str = "";
/// Longer lines are data or minified code, on which some grammars take seconds.
const MAX_LINE_BYTES: usize = 2000;

/// The innermost scope that has a class decides, by the first prefix here that matches it.
const CLASSES: &[(&[&str], &str)] = &[
    (&["comment"], "c"),
    (&["entity.name.tag", "entity.other.attribute-name", "support.type.property-name"], "a"),
    (&["string"], "s"),
    (&["constant.other.option", "entity.name.namespace"], NO_CLASS),
    (&["constant", "support.constant", "keyword.other.unit"], "n"),
    (&["keyword.operator.word", "keyword.operator.expression", "keyword.operator.new"], "k"),
    (&["keyword.operator.logical.python"], "k"),
    (&["keyword.operator", "meta.interpolation", "meta.template.expression"], NO_CLASS),
    (&["keyword", "storage", "variable.language", "markup.heading", "meta.diff.range"], "k"),
    (&["entity.name.function", "entity.name.command", "support.function"], "f"),
    (&["meta.function-call.generic"], "f"),
    (&["entity.name", "entity.other.inherited-class", "support.type", "support.class"], "t"),
    (&["markup.inserted"], "ins"),
    (&["markup.deleted"], "del"),
];

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::bundled);

/// A tokenizer compiles its patterns as it meets them, so all code of a language shares one.
type Shared = Arc<Mutex<Tokenizer>>;
static TOKENIZERS: LazyLock<Mutex<HashMap<&str, Option<Shared>>>> = LazyLock::new(Mutex::default);

/// A position in some code. It reads one line after the other.
#[derive(Clone)]
pub(crate) struct Reader {
    tokenizer: Shared,
    state: TokenizerState,
}

impl Reader {
    /// `name` is what follows a code fence: a language, or an extension of its files.
    pub(crate) fn for_language(name: &str) -> Option<Self> {
        let name = match name {
            "console" => "sh",
            "golang" => "go",
            other => other,
        };
        let by_extension = || CATALOG.detect_path(format!("file.{name}"));
        Self::new(CATALOG.canonical_language(name).or_else(by_extension)?)
    }

    pub(crate) fn for_file(path: &str) -> Option<Self> {
        Self::new(CATALOG.detect_path(path)?)
    }

    fn new(language: &'static str) -> Option<Self> {
        let load = || {
            let options =
                TokenizerOptions { max_line_bytes: MAX_LINE_BYTES, line_cache_entries: 0 };
            Tokenizer::for_bundled_language(language, options)
                .inspect_err(|cause| tracing::warn!(%cause, "a grammar does not load"))
                .map(|tokenizer| Arc::new(Mutex::new(tokenizer)))
                .ok()
        };
        let tokenizer = TOKENIZERS.lock().entry(language).or_insert_with(load).clone()?;
        let state = tokenizer.lock().initial_state();
        Some(Self { tokenizer, state })
    }

    /// The end and the class of each token. The line's own end is in none of them.
    pub(crate) fn line(&mut self, line: &str) -> Vec<(usize, &'static str)> {
        let (line, mut tokens) = (line.strip_suffix('\n').unwrap_or(line), Vec::new());
        let add = |token: Token| tokens.push((token.range().end, class_of(&token)));
        if let Err(cause) = self.tokenizer.lock().tokenize_line_with(line, &mut self.state, add) {
            tracing::warn!(%cause, "a grammar failed, so a line stays plain");
        }
        tokens
    }
}

fn class_of(token: &Token) -> &'static str {
    let class = |scope: &str| {
        let begins = |prefix: &&str| {
            scope.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        CLASSES.iter().find(|(prefixes, _)| prefixes.iter().any(begins)).map(|(_, class)| *class)
    };
    token.scopes().filter_map(class).last().unwrap_or(NO_CLASS)
}
