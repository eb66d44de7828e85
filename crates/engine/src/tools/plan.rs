use documents::{Folder, Plan};
use jiff::{ZonedDateTime, civil::Date};
use model::{DocumentKey, Error, ErrorCode, Result, Session};
use schemars::JsonSchema;
use serde::Deserialize;
use store::{Db, Store};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CreatePlan {
    /// A short name in lower-case letters, digits and hyphens. Frond puts the date in front.
    slug: String,
    /// What the plan achieves, in one sentence.
    goal: String,
    /// Markdown. Suggested sections: Goal, Scope, Constraints, Trade-offs, Steps, Verification.
    body: Option<String>,
}

pub(super) fn create(store: &Store, session: &Session, plan: CreatePlan) -> Result<String> {
    if plan.goal.trim().is_empty() {
        return Err(Error::new("goal: must not be empty."));
    }
    let now = ZonedDateTime::now();
    let folder = Folder::new(&session.project.root);
    // One transaction, so that two sessions cannot both find a slug free.
    let slug = store.write_synced(|db| {
        let slug = match own_draft(db, &folder, session, &plan.slug)? {
            Some(slug) => slug,
            None => free_slug(
                db,
                &folder,
                session,
                &format!("{}-{}", now.date(), without_date(&plan.slug)),
            )?,
        };
        folder.write_plan(&slug, &plan.goal, plan.body.as_deref(), now.timestamp())?;
        db.link_plan(session, &slug, without_date(&plan.slug), &plan.goal)?;
        Ok(slug)
    })?;
    Ok(format!("slug: {slug}\npath: {}", folder.path(&DocumentKey::plan(&slug))?.display()))
}

/// The plan that the session made under this name, on any day, unless it has been approved since.
fn own_draft(db: &Db, folder: &Folder, session: &Session, asked: &str) -> Result<Option<String>> {
    let Some(slug) = db.plan_asked_as(session.id, asked, without_date(asked))? else {
        return Ok(None);
    };
    let approved = match folder.read(&DocumentKey::plan(&slug)) {
        Ok(file) => Plan::parse(&slug, &file).is_ok_and(|plan| plan.approved),
        Err(error) if error.code == Some(ErrorCode::Missing) => false,
        Err(error) => return Err(error),
    };
    Ok((!approved).then_some(slug))
}

fn free_slug(db: &Db, folder: &Folder, session: &Session, wanted: &str) -> Result<String> {
    let (mut slug, mut suffix) = (wanted.to_owned(), 1);
    while db.is_plan_linked(session.project.id, &slug)?
        || folder.path(&DocumentKey::plan(&slug))?.exists()
    {
        suffix += 1;
        slug = format!("{wanted}-{suffix}");
    }
    Ok(slug)
}

fn without_date(slug: &str) -> &str {
    let dated =
        slug.split_at_checked("2000-01-01".len()).filter(|(date, _)| date.parse::<Date>().is_ok());
    dated.and_then(|(_, rest)| rest.strip_prefix('-')).unwrap_or(slug)
}
