//! Rules in a project's `AGENTS.md` or `CLAUDE.md`: importing them, exporting them, and knowing
//! which of them an agent reads by itself.

mod outline;
mod readers;
mod section;
mod source;

use std::{collections::BTreeSet, path::Path};

use documents::File;
use model::{Context, Error, ErrorCode, ExportPreview, Project, Result, RuleCandidate, RuleFile};

use crate::{
    diff,
    profile::{Profile, Rule},
    quote::one_line,
};
use outline::Outline;
pub(crate) use outline::key;
pub(crate) use readers::read_by_agent;
use source::Source;

pub(crate) struct Export {
    source: Source,
    new: File,
    pub preview: ExportPreview,
}

pub(crate) fn candidates(
    profile: &Profile,
    project: &Project,
    file: RuleFile,
) -> Result<Vec<RuleCandidate>> {
    let (source, imported) = Source::with_import(Path::new(&project.root), file)?;
    if source.file.is_none() {
        let message = format!("{} has no {}.", project.name, file.name());
        return Err(Error::coded(ErrorCode::Missing, message));
    }
    let rules = rule_keys(profile, project)?;
    let (mut candidates, mut seen) = (Vec::new(), BTreeSet::new());
    for source in [source].into_iter().chain(imported) {
        for item in Outline::of(&outline::normalize_pasted(&source.text()?)).items {
            let key = key(&item.text);
            let is_rule = rules.contains(&key);
            if seen.insert(key) {
                candidates.push(RuleCandidate { text: item.text, heading: item.heading, is_rule });
            }
        }
    }
    Ok(candidates)
}

/// After a failure it can be repeated, since it skips the rules that it has made.
pub(crate) fn import(
    profile: &Profile,
    project: &Project,
    texts: &[String],
    everywhere: bool,
) -> Result<()> {
    let mut rules = rule_keys(profile, project)?;
    for text in texts.iter().filter(|text| rules.insert(key(text))) {
        profile
            .add_rule(text, (!everywhere).then_some(&project.key))
            .context(format_args!("The import stopped at \"{}\"", one_line(text, 60)))?;
    }
    Ok(())
}

pub(crate) fn draft_export(
    profile: &Profile,
    project: &Project,
    file: RuleFile,
    global: bool,
) -> Result<Export> {
    let root = Path::new(&project.root);
    let (source, imported) = Source::with_import(root, file)?;
    let imported = imported.map(|imported| imported.text()).transpose()?.unwrap_or_default();
    let imported = Outline::of(&imported).items.iter().map(|item| key(&item.text)).collect();

    let mut rules = profile.rules_in_force(&project.key)?;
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
        version: [source.file.as_ref().map_or("", File::hash), new.hash(), &source.name].join(" "),
    };
    Ok(Export { source, new, preview })
}

/// Includes the rules that are switched off, which an import must not bring back.
fn rule_keys(profile: &Profile, project: &Project) -> Result<BTreeSet<String>> {
    let applies = |rule: &&Rule| rule.project_id.as_ref().is_none_or(|id| *id == project.key);
    Ok(profile.all_rules()?.iter().filter(applies).map(|rule| key(&rule.text)).collect())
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
