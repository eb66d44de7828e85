//! Rules in a project's `AGENTS.md` or `CLAUDE.md`: importing them, exporting them, and knowing
//! which of them an agent reads by itself.

mod outline;
mod readers;
mod section;
mod source;

use std::{collections::BTreeSet, path::Path};

use documents::File;
use model::{Context, Error, ErrorCode, ExportPreview, Project, Result, RuleCandidate, RuleFile};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Engine, diff, quote::one_line};
use outline::Outline;
pub(crate) use outline::key;
pub(crate) use readers::read_by_agent;
use source::Source;

const RULES: &str = "/api/profile/rules";

#[derive(Deserialize)]
struct Rule {
    id: i64,
    text: String,
    project_id: Option<String>,
}

pub(crate) struct Export {
    source: Source,
    new: File,
    pub preview: ExportPreview,
}

impl Engine {
    pub(crate) fn rule_candidates(
        &self,
        project: &Project,
        file: RuleFile,
    ) -> Result<Vec<RuleCandidate>> {
        let (source, imported) = Source::with_import(Path::new(&project.root), file)?;
        if source.file.is_none() {
            let message = format!("{} has no {}.", project.name, file.name());
            return Err(Error::coded(ErrorCode::Missing, message));
        }
        let rules = self.rule_keys(project)?;
        let (mut candidates, mut seen) = (Vec::new(), BTreeSet::new());
        for source in [source].into_iter().chain(imported) {
            for item in Outline::of(&outline::retyped(&source.text()?)).items {
                let key = key(&item.text);
                let is_rule = rules.contains(&key);
                if seen.insert(key) {
                    candidates.push(RuleCandidate {
                        text: item.text,
                        heading: item.heading,
                        is_rule,
                    });
                }
            }
        }
        Ok(candidates)
    }

    /// After a failure it can be repeated, since it skips the rules that it has made.
    pub(crate) fn import_rules(
        &self,
        project: &Project,
        texts: &[String],
        everywhere: bool,
    ) -> Result<()> {
        let mut rules = self.rule_keys(project)?;
        for text in texts.iter().filter(|text| rules.insert(key(text))) {
            let rule = json!({"text": text, "project_id": (!everywhere).then_some(&project.key)});
            self.call_jfyi("POST", RULES, Some(rule))
                .context(format_args!("The import stopped at \"{}\"", one_line(text, 60)))?;
        }
        Ok(())
    }

    pub(crate) fn draft_export(
        &self,
        project: &Project,
        file: RuleFile,
        global: bool,
    ) -> Result<Export> {
        let root = Path::new(&project.root);
        let (source, imported) = Source::with_import(root, file)?;
        let imported = imported.map(|imported| imported.text()).transpose()?.unwrap_or_default();
        let imported = Outline::of(&imported).items.iter().map(|item| key(&item.text)).collect();

        let context: String = form_urlencoded::byte_serialize(project.key.as_bytes()).collect();
        let mut rules = self.rules(&format!("{RULES}?project_context={context}"))?;
        rules.retain(|rule| global || rule.project_id.is_some());
        // JFYI's order follows confidence, which would shuffle the file from one export to the next.
        rules.sort_by_key(|rule| rule.id);
        let rules: Vec<String> = rules.into_iter().map(|rule| rule.text).collect();

        let before = source.text()?;
        let after = section::write(&before, &rules, imported)
            .context(format_args!("Cannot export to {}", source.name))?;
        let new = source.with_text(&after)?;
        let preview = ExportPreview {
            diff: diff::between(&source.name, &before, &after),
            readers: readers::of(root, &source.path),
            version: [source.file.as_ref().map_or("", File::hash), new.hash(), &source.name]
                .join(" "),
        };
        Ok(Export { source, new, preview })
    }

    /// Also of the rules that are switched off, which an import must not bring back.
    fn rule_keys(&self, project: &Project) -> Result<BTreeSet<String>> {
        let applies = |rule: &&Rule| rule.project_id.as_ref().is_none_or(|id| *id == project.key);
        Ok(self.rules(RULES)?.iter().filter(applies).map(|rule| key(&rule.text)).collect())
    }

    fn rules(&self, route: &str) -> Result<Vec<Rule>> {
        let attempt = "Cannot read your rules";
        serde_json::from_value(self.call_jfyi("GET", route, None).context(attempt)?)
            .context(attempt)
    }

    fn call_jfyi(&self, method: &str, route: &str, body: Option<Value>) -> Result<Value> {
        match self.runtime.block_on(self.services.jfyi.request(method, route, body)) {
            (..400, body) => Ok(body),
            (_, body) => Err(Error::new(body["detail"].as_str().unwrap_or("JFYI refused it."))),
        }
    }
}

impl Export {
    pub(crate) fn write(self, previewed: &str) -> Result<()> {
        let Self { source, new, preview } = self;
        if preview.version != previewed {
            let message = format!(
                "{} or your rules changed after the preview, so nothing was written. Check the changes again.",
                source.name
            );
            return Err(Error::coded(ErrorCode::Conflict, message));
        }
        if preview.diff.lines.is_empty() {
            return Ok(());
        }
        new.write_over(&source.path, source.file.as_ref())
    }
}
