use jiff::Timestamp;
use model::{Error, Problem, Result};

use crate::{File, front_matter::Page, names::is_kebab_case};

const SECTIONS_AFTER_GOAL: [&str; 5] =
    ["Scope", "Constraints", "Trade-offs", "Steps", "Verification"];

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The file's stem, whatever the front matter says.
    pub slug: String,
    pub goal: String,
    pub created_at: Option<Timestamp>,
    pub approved: bool,
    /// The Markdown after the front matter, without blank lines around it.
    pub body: String,
}

impl Plan {
    pub fn parse(slug: &str, file: &File) -> Result<Self, Problem> {
        let page = Page::parse(file.checked_text()?)?;
        Ok(Self {
            slug: slug.to_owned(),
            goal: page.summary("goal")?.unwrap_or(slug).to_owned(),
            created_at: page.fields.date("createdAt")?,
            approved: is_approved(&page)?,
            body: page.body().to_owned(),
        })
    }

    /// `file` without its approval. One that is no approved plan stays as it is.
    pub fn as_draft(slug: &str, file: &File) -> File {
        let approved = Self::parse(slug, file).ok().filter(|plan| plan.approved);
        approved.and_then(|_| with_approval(file, false).ok()).unwrap_or_else(|| file.clone())
    }

    /// Whether a file outside `.frond` has the front matter of a plan.
    pub fn is_declared_by(file: &File) -> bool {
        let has = |page: &Page, key| page.fields.get(key).is_ok_and(|field| field.is_some());
        Page::parse(file.text()).is_ok_and(|page| has(&page, "slug") || has(&page, "goal"))
    }
}

fn is_approved(page: &Page) -> Result<bool, Problem> {
    let Some(field) = page.fields.get("status")? else { return Ok(false) };
    match field.text()?.trim() {
        status if status.eq_ignore_ascii_case("draft") => Ok(false),
        status if status.eq_ignore_ascii_case("approved") => Ok(true),
        status => Err(field.problem(format!("is `{status}`. Use draft or approved."))),
    }
}

pub(crate) fn validate(slug: &str, goal: &str) -> Result<()> {
    const DATE: &str = "0000-00-00-";
    let dated = |(date, rest): (&str, &str)| {
        date.replace(|it: char| it.is_ascii_digit(), "0") == DATE && is_kebab_case(rest)
    };
    if !slug.split_at_checked(DATE.len()).is_some_and(dated) {
        return Err(Error::new(format!(
            "{slug:?} is not a plan's slug. Use a date, then lower-case letters, digits and \
             hyphens, as in 2026-01-31-rotate-logs."
        )));
    }
    if goal.trim().is_empty() {
        return Err(Error::new(format!("The plan {slug} needs a goal. Say what it achieves.")));
    }
    Ok(())
}

/// `old` as a new draft. An empty `old` gives a new plan.
pub(crate) fn revise(
    old: &File,
    slug: &str,
    goal: &str,
    body: Option<&str>,
    now: Timestamp,
) -> Result<File, Problem> {
    let mut page = Page::parse(old.checked_text()?)?;
    page.set("slug", slug)?;
    page.set("goal", goal)?;
    if page.fields.get("createdAt")?.is_none() {
        page.set("createdAt", now)?;
    }
    page.set("status", "draft")?;
    if let Some(body) = body.filter(|body| !body.trim().is_empty()) {
        page.set_body(body)?;
    } else if page.body().is_empty() {
        let sections = SECTIONS_AFTER_GOAL.map(|title| format!("\n\n## {title}")).concat();
        page.set_body(&format!("## Goal\n\n{}{sections}", goal.replace('\0', "").trim()))?;
    }
    let file = old.with_text(page.text())?;
    Plan::parse(slug, &file).map(|_| file)
}

pub(crate) fn approve(slug: &str, file: &File) -> Result<File, Problem> {
    if Plan::parse(slug, file)?.approved { Ok(file.clone()) } else { with_approval(file, true) }
}

fn with_approval(file: &File, approved: bool) -> Result<File, Problem> {
    let status = if approved { "approved" } else { "draft" };
    let mut page = Page::parse(file.text())?;
    // Swapping the one word keeps the quotes and spacing around it.
    let swapped = with_status_word(&page, status).and_then(|text| Page::parse(text).ok());
    match swapped.filter(|page| is_approved(page) == Ok(approved)) {
        Some(swapped) => page = swapped,
        None => page.set("status", status)?,
    }
    file.with_text(page.text())
}

/// Whether approving the version with the hash `base` gives exactly `file`.
///
/// Only the hash of that version is known, so this tries each draft that `file` can have come from.
pub(crate) fn is_approval_of(slug: &str, file: &File, base: &str) -> bool {
    let Ok(page) = Page::parse(file.text()) else { return false };
    let text = page.text();
    let respelled = ["draft", "Draft", "DRAFT", ""].map(|word| with_status_word(&page, word));
    let without_status = page.fields.get("status").ok().flatten().map(|field| {
        let lines = text.split_inclusive('\n').zip(1..);
        lines.filter(|&(_, number)| number != field.line).map(|(line, _)| line).collect()
    });
    let others = [
        without_status,
        Some(text.replacen(": approved", ":", 1)),
        text.strip_prefix("---\nstatus: approved\n---\n\n").map(str::to_owned),
    ];
    let drafts = respelled.into_iter().chain(others).flatten();
    drafts
        .filter_map(|draft| file.with_text(&draft).ok())
        .any(|draft| draft.hash() == base && approve(slug, &draft).as_ref() == Ok(file))
}

/// The page's text with `word` in place of its status.
fn with_status_word(page: &Page, word: &str) -> Option<String> {
    let field = page.fields.get("status").ok()??;
    let status = field.text().ok()?.trim();
    let text = page.text();
    let line_start: usize = text.split_inclusive('\n').take(field.line - 1).map(str::len).sum();
    let key_start = line_start + text[line_start..].find(&field.key)?;
    let (before, rest) = text.split_at(key_start);
    Some(format!("{before}{}", rest.replacen(status, word, 1)))
}
