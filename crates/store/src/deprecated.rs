//! Earlier names of queries.

use model::{Item, Result, SessionId, Telling, ToldCounts};

use crate::Db;

impl Db<'_> {
    #[deprecated = "use `add_briefing`"]
    pub fn add_telling(
        &self,
        session: SessionId,
        briefing: &Telling,
        counts: ToldCounts,
    ) -> Result<()> {
        self.add_briefing(session, briefing, counts)
    }

    #[deprecated = "use `briefings`"]
    pub fn tellings(&self, session: SessionId) -> Result<Vec<Telling>> {
        self.briefings(session)
    }

    #[deprecated = "use `briefing_counts`"]
    pub fn told_counts(&self, session: SessionId) -> Result<Option<ToldCounts>> {
        self.briefing_counts(session)
    }

    #[deprecated = "use `unfinished_items`"]
    pub fn unsettled_items(&self, session: SessionId) -> Result<Vec<Item>> {
        self.unfinished_items(session)
    }
}
