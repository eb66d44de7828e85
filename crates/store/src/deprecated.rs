//! Earlier names of queries.

use model::{BriefingCounts, Item, Result, SentBriefing, SessionId};

use crate::Db;

impl Db<'_> {
    #[deprecated = "use `add_briefing`"]
    pub fn add_telling(
        &self,
        session: SessionId,
        briefing: &SentBriefing,
        counts: BriefingCounts,
    ) -> Result<()> {
        self.add_briefing(session, briefing, counts)
    }

    #[deprecated = "use `briefings`"]
    pub fn tellings(&self, session: SessionId) -> Result<Vec<SentBriefing>> {
        self.briefings(session)
    }

    #[deprecated = "use `briefing_counts`"]
    pub fn told_counts(&self, session: SessionId) -> Result<Option<BriefingCounts>> {
        self.briefing_counts(session)
    }

    #[deprecated = "use `unfinished_items`"]
    pub fn unsettled_items(&self, session: SessionId) -> Result<Vec<Item>> {
        self.unfinished_items(session)
    }
}
