use documents::{File, Folder, Plan};
use model::{
    Action, Card, CardState, Comment, DocumentKey, Error, Item, ItemId, Prompt, Result, Session,
};
use store::Db;

use super::decision::{decide, wrong_kind};
use crate::{corrections, knowledge::decisions::read_unchanged, quote::quote};

pub(crate) fn approve(
    db: &Db,
    id: ItemId,
    hash: &str,
    mode: Option<String>,
) -> Result<Option<Prompt>> {
    decide(db, id, CardState::Confirmed, |db, session, card| {
        let (folder, slug) = (Folder::new(&session.project.root), slug_of(card)?);
        let path = folder.path(&DocumentKey::plan(slug))?;
        let approved = folder.approve_plan(slug, hash)?;
        mark_reviewed(db, session, slug, &approved)?;
        let text = format!(
            include_str!("approved.md"),
            slug = slug,
            path = path.display(),
            plan = quote(approved.text().trim_end())
        );
        let label = format!("Approved the plan {slug}");
        Ok(Prompt { mode, cards: vec![id], ..Prompt::labelled(label, text) })
    })
}

pub(crate) struct PlanComments {
    /// With their passages, quoted for a prompt.
    pub numbered: String,
    pub words: Vec<String>,
}

impl PlanComments {
    pub(crate) fn of(mut comments: Vec<Comment>) -> Result<Self> {
        comments.retain(|comment| !comment.text.trim().is_empty());
        if comments.is_empty() {
            return Err(Error::new("Say what should change: add at least one comment."));
        }
        let each: Vec<_> =
            comments.iter().zip(1..).map(|(it, number)| numbered(it, number)).collect();
        let words = comments.iter().map(|comment| comment.text.trim().into()).collect();
        Ok(Self { numbered: quote(&each.join("\n\n")), words })
    }
}

/// Cancels the card, so that the revised plan can get a new one.
pub(crate) fn request_changes(
    db: &Db,
    id: ItemId,
    hash: &str,
    comments: Vec<Comment>,
) -> Result<Option<Prompt>> {
    let PlanComments { numbered, words } = PlanComments::of(comments)?;
    decide(db, id, CardState::Cancelled, |db, session, card| {
        let (folder, slug) = (Folder::new(&session.project.root), slug_of(card)?.to_owned());
        let key = DocumentKey::plan(&slug);
        mark_reviewed(db, session, &slug, &read_unchanged(&folder, &key, hash)?)?;
        card.reason = Some("Changes were requested.".into());
        corrections::on_plan_changes(db, &db.item(id)?.1, &words)?;
        let text = format!(
            include_str!("changes.md"),
            slug = slug,
            path = folder.path(&key)?.display(),
            comments = numbered
        );
        let label = format!("Requested changes to the plan {slug}");
        Ok(Prompt { cards: vec![id], ..Prompt::labelled(label, text) })
    })
}

/// Undoes the effect of approving a plan or of requesting changes to it. Other cards are left alone.
pub(super) fn undo_decision(db: &Db, session: &Session, item: &Item, card: &Card) -> Result<()> {
    let Action::ReviewPlan { slug, .. } = &card.action else { return Ok(()) };
    if card.state != CardState::Confirmed {
        return corrections::on_plan_changes_withdrawn(db, item);
    }
    let (folder, project) = (Folder::new(&session.project.root), session.project.id);
    folder.withdraw_approval(slug)?;
    // A handover tells the next agent whether the reviewed version is approved.
    let Some(hash) = db.reviewed_plan(project, slug)? else { return Ok(()) };
    mark_reviewed(db, session, slug, &Plan::as_draft(slug, &File::from_bytes(db.version(&hash)?)))
}

fn slug_of(card: &Card) -> Result<&str> {
    match &card.action {
        Action::ReviewPlan { slug, .. } => Ok(slug),
        _ => Err(wrong_kind(card)),
    }
}

fn mark_reviewed(db: &Db, session: &Session, slug: &str, file: &File) -> Result<()> {
    db.put_version(file.hash(), file.bytes())?;
    db.set_reviewed_plan(session.project.id, slug, file.hash())
}

fn numbered(Comment { passage, text }: &Comment, number: u32) -> String {
    let place = passage.as_deref().map_or_else(
        || " the whole plan:\n".into(),
        |passage| {
            passage
                .trim()
                .lines()
                .fold(":\n".to_owned(), |quoted, line| format!("{quoted}> {line}\n"))
        },
    );
    format!("{number}. On{place}{}", text.trim())
}
