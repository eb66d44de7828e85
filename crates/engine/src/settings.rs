//! `settings.json`, which the user writes by hand.

use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path};

use jsonc_parser::ParseOptions;
use model::{Context, Result};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub agent_servers: BTreeMap<String, CustomAgent>,
    /// A command line with `{file}` and `{line}`.
    pub editor: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct CustomAgent {
    pub command: String,
    args: Option<Vec<Word>>,
    env: Option<BTreeMap<String, Option<Word>>>,
}

/// People leave the quotes off a port or a switch.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a whole number, true or false")]
enum Word {
    Text(String),
    Number(i64),
    Switch(bool),
}

impl Word {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Switch(switch) => switch.to_string(),
        }
    }
}

impl CustomAgent {
    pub(crate) fn args(&self) -> Vec<String> {
        self.args.iter().flatten().map(Word::text).collect()
    }

    /// `null` counts as absent.
    pub(crate) fn env(&self) -> Vec<(String, String)> {
        self.env
            .iter()
            .flatten()
            .filter_map(|(name, value)| Some((name.clone(), value.as_ref()?.text())))
            .collect()
    }
}

impl Settings {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let attempt = || format!("Cannot read {}", path.display());
        let text = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => documents::File::from_bytes(bytes.context(attempt())?).text(),
        };
        // A missing comma between two arguments is more likely a slip than a wish.
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let settings: Option<Self> =
            jsonc_parser::parse_to_serde_value(&text, &options).context(attempt())?;
        Ok(settings.unwrap_or_default())
    }
}
