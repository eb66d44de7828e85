//! Earlier names of types.

#[deprecated = "use `SentBriefing`"]
pub type Telling = crate::SentBriefing;

#[deprecated = "use `BriefingCounts`"]
pub type ToldCounts = crate::BriefingCounts;
