//! Whether the user has made a correction before, in any session of the project.

use model::Result;
use store::{Db, StoredCorrection};

use super::{
    draft::{self, Deed},
    sentences::MAX_BYTES,
    source::{Source, deed_of},
    standing::{self, Reading},
};
use crate::corrections::REMEMBERED;

pub(super) fn words(db: &Db, source: &Source, repeats: fn(&str, &str) -> bool) -> Result<bool> {
    if source.words.len() > MAX_BYTES {
        return Ok(false);
    }
    let mut earlier = earlier(db, source)?.filter_map(|it| it.correction.words);
    Ok(earlier.any(|words| words.len() <= MAX_BYTES && repeats(&source.words, &words)))
}

/// The part of the deed that the user has done before: denying such a call, or undoing whole files.
pub(super) fn deed(db: &Db, source: &Source, deed: Deed) -> Result<Option<Deed>> {
    let Some(own) = &source.correction else { return Ok(None) };
    let mut guards = Vec::new();
    for stored in earlier(db, source)?.filter(|it| it.correction.cause == own.correction.cause) {
        let words = stored.correction.words.as_deref().unwrap_or_default();
        if standing::read(words) != Reading::Passing {
            let deed = deed_of(db, &stored)?.with_whole_files(|_| true);
            guards.extend(draft::guards(words, &deed).into_iter().map(|it| it.guard));
        }
    }
    let is_known = |deed: &Deed| {
        draft::guards(&source.words, deed).iter().any(|it| guards.contains(&it.guard))
    };
    let deed = deed.with_whole_files(|path| is_known(&Deed::Undid(vec![(path.into(), true)])));
    Ok(Some(deed).filter(is_known))
}

fn earlier(db: &Db, source: &Source) -> Result<impl Iterator<Item = StoredCorrection>> {
    let latest = db.latest_corrections(&source.session.project.key, REMEMBERED)?;
    Ok(latest.into_iter().filter(|it| it.correction.id != source.id))
}
