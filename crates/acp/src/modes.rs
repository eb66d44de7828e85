use agent_client_protocol::v1::schema::{
    SessionConfigKind, SessionConfigOption, SessionConfigOptionCategory,
    SessionConfigSelectOptions, SessionModeState,
};
use model::{Mode, Modes};
use serde::Deserialize;
use serde_json::Value;

/// An agent's modes, and the way to change them.
#[derive(Clone)]
pub(crate) struct ModeOffer {
    pub modes: Modes,
    /// The config option that holds the mode. Without one, `session/set_mode` changes it.
    pub option: Option<String>,
}

impl ModeOffer {
    /// Reads the answer that opened a session.
    pub(crate) fn of_session(answer: &Value) -> Option<Self> {
        Self::of_options(answer).or_else(|| {
            let state = SessionModeState::deserialize(&answer["modes"]).ok()?;
            let available = state
                .available_modes
                .into_iter()
                .map(|mode| Mode { id: mode.id.to_string(), name: mode.name });
            let modes = Modes {
                current: state.current_mode_id.to_string(),
                available: available.collect(),
            };
            Some(Self { modes, option: None })
        })
    }

    /// Reads anything that has `configOptions`.
    pub(crate) fn of_options(holder: &Value) -> Option<Self> {
        let option = holder["configOptions"]
            .as_array()?
            .iter()
            .filter_map(|option| SessionConfigOption::deserialize(option).ok())
            .find(|option| option.category == Some(SessionConfigOptionCategory::Mode))?;
        let SessionConfigKind::Select(select) = option.kind else { return None };
        let choices = match select.options {
            SessionConfigSelectOptions::Ungrouped(choices) => choices,
            SessionConfigSelectOptions::Grouped(groups) => {
                groups.into_iter().flat_map(|group| group.options).collect()
            }
            _ => return None,
        };
        let available = choices
            .into_iter()
            .map(|choice| Mode { id: choice.value.to_string(), name: choice.name });
        let modes =
            Modes { current: select.current_value.to_string(), available: available.collect() };
        Some(Self { modes, option: Some(option.id.to_string()) })
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.modes.available.iter().any(|mode| mode.id == id)
    }
}
