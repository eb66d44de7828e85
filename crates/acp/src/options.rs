//! An agent's modes, models and other options as one list, however it offers them.

use model::{AgentOption, Choice, OptionCategory, OptionValue, PermissionAnswer, ToolCall};
use serde_json::{Value, json};

use crate::content::{choice, string};

/// The ids given to the older ways of offering modes and models. No agent's own id has a colon in front.
const OLD_MODE: &str = ":mode";
const OLD_MODEL: &str = ":model";

#[derive(Clone, Default)]
pub(crate) struct Options(pub Vec<AgentOption>);

impl Options {
    /// Reads the answer that opened a session.
    pub(crate) fn of_session(answer: &Value) -> Self {
        let old = |id: &str, name: &str, category, current: &Value, choices| {
            let (id, name, value) = (id.into(), name.into(), OptionValue::Choice(string(current)?));
            Some(AgentOption { id, name, description: None, category, value, choices })
        };
        let (modes, models) = (&answer["modes"], &answer["models"]);
        let offered = choices(&modes["availableModes"], "id");
        let mode = old(OLD_MODE, "Mode", OptionCategory::Mode, &modes["currentModeId"], offered);
        let offered = choices(&models["availableModels"], "modelId");
        let model =
            old(OLD_MODEL, "Model", OptionCategory::Model, &models["currentModelId"], offered);
        let mut options = Self(mode.into_iter().chain(model).collect());
        options.apply_config_options(answer);
        options
    }

    /// Takes the `configOptions` of `holder`, if it has any. They replace older ways of offering the same.
    pub(crate) fn apply_config_options(&mut self, holder: &Value) -> bool {
        let Some(list) = holder["configOptions"].as_array() else { return false };
        let list: Vec<_> = list.iter().filter_map(option).collect();
        self.0.retain(|old| {
            old.id.starts_with(':') && list.iter().all(|new| new.category != old.category)
        });
        self.0.extend(list);
        true
    }

    pub(crate) fn mode_id(&self) -> Option<String> {
        self.0
            .iter()
            .find(|option| option.category == OptionCategory::Mode)
            .map(|option| option.id.clone())
    }

    pub(crate) fn offers(&self, id: &str, value: &OptionValue) -> bool {
        self.0.iter().any(|option| option.id == id && option.offers(value))
    }

    pub(crate) fn set(&mut self, id: &str, value: OptionValue) {
        if let Some(option) = self.0.iter_mut().find(|option| option.id == id) {
            option.value = value;
        }
    }
}

/// The mode that the user's answer to a permission request has switched the agent to, if the agent
/// does not report that itself.
pub fn unreported_mode(call: &ToolCall, mode: &AgentOption) -> Option<OptionValue> {
    let permission = call.permission.as_ref()?;
    let PermissionAnswer::Chosen { option } = &permission.answer else { return None };
    let chosen = permission.options.iter().find(|it| it.id == *option)?;
    // Claude has one id for every lasting permission, so only the name tells them apart.
    let allows_edits =
        chosen.id == "allow-with-updates" && chosen.name.starts_with("Yes, allow all edits");
    let was_asking =
        matches!(&mode.value, OptionValue::Choice(id) if id == "default" || id == "plan");
    (allows_edits && was_asking).then(|| OptionValue::Choice("acceptEdits".into()))
}

/// The method and parameters that set an option.
pub(crate) fn request(session: &str, id: &str, value: &OptionValue) -> (&'static str, Value) {
    match (id, value) {
        (OLD_MODE, _) => ("session/set_mode", json!({"sessionId": session, "modeId": value})),
        (OLD_MODEL, _) => ("session/set_model", json!({"sessionId": session, "modelId": value})),
        (_, OptionValue::Choice(_)) => (
            "session/set_config_option",
            json!({"sessionId": session, "configId": id, "value": value}),
        ),
        (_, OptionValue::Switch(_)) => (
            "session/set_config_option",
            json!({"sessionId": session, "configId": id, "type": "boolean", "value": value}),
        ),
    }
}

/// `None` for a type of option that Frond does not know.
fn option(option: &Value) -> Option<AgentOption> {
    let value = match option["type"].as_str()? {
        "select" => OptionValue::Choice(string(&option["currentValue"])?),
        "boolean" => OptionValue::Switch(option["currentValue"].as_bool()?),
        _ => return None,
    };
    let id = string(&option["id"])?;
    Some(AgentOption {
        name: string(&option["name"]).unwrap_or_else(|| id.clone()),
        id,
        description: string(&option["description"]),
        category: match option["category"].as_str() {
            Some("mode") => OptionCategory::Mode,
            Some("model") => OptionCategory::Model,
            Some("thought_level") => OptionCategory::Effort,
            _ => OptionCategory::Other,
        },
        value,
        choices: choices(&option["options"], "value"),
    })
}

/// Groups are flattened.
fn choices(list: &Value, id_field: &str) -> Vec<Choice> {
    let entries = list.as_array().into_iter().flatten();
    let entries = entries.flat_map(|entry| {
        entry["options"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice)
    });
    entries.filter_map(|entry| Some(choice(entry, string(&entry[id_field])?, "name"))).collect()
}
