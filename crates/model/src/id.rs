use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use uuid::Uuid;

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub struct $name(Uuid);

        impl $name {
            /// A new id that sorts after the ones this process made before.
            pub fn generate() -> Self {
                Self(Uuid::now_v7())
            }

            /// A new id that sorts as one generated then would.
            pub fn generate_at(at: Timestamp) -> Self {
                Self::of_event(at, Uuid::new_v4().as_u64_pair().1)
            }

            /// The same id for the same time and `hash`. It sorts as one generated then would.
            pub fn of_event(at: Timestamp, hash: u64) -> Self {
                Self(Uuid::from_u64_pair(at.as_millisecond().unsigned_abs() << 16, hash))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    )+};
}

ids!(AttachmentId, CorrectionId, ItemId, ProjectId, SessionId, SubjectId, TaskId, TurnId);

/// The offer of a rule names a plain message as it names a correction.
impl From<ItemId> for CorrectionId {
    fn from(message: ItemId) -> Self {
        Self(message.0)
    }
}

impl From<CorrectionId> for ItemId {
    fn from(offer: CorrectionId) -> Self {
        Self(offer.0)
    }
}

impl ItemId {
    /// The same id for the same `hash`. A session's ids begin alike, which keeps them together in an index.
    pub fn derived(session: SessionId, hash: u64) -> Self {
        Self(Uuid::from_u64_pair(session.0.as_u64_pair().0, hash))
    }
}
