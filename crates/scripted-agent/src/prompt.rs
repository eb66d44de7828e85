//! What a script may know of a prompt.

use serde_json::Value;

const RULES_START: &str = "<jfyi:developer-profile";
const RULES_END: &str = "</jfyi:developer-profile>";

pub(crate) struct Prompt {
    /// What the user said, as opposed to the context that Frond sends along with it.
    pub(crate) text: String,
    /// What the user said before that. Empty at first.
    pub(crate) previous: String,
    /// The block of rules in the context. Empty if there is none.
    pub(crate) rules: String,
}

impl Prompt {
    pub(crate) fn read(params: &Value, previous: String) -> Self {
        let blocks = params["prompt"].as_array().into_iter().flatten();
        let (context, spoken): (Vec<&str>, Vec<&str>) = blocks
            .filter_map(|block| block["text"].as_str())
            .partition(|text| text.starts_with("<frond-context"));
        Self {
            text: spoken.last().copied().unwrap_or_default().to_owned(),
            previous,
            rules: context.into_iter().find_map(rules_in).unwrap_or_default().to_owned(),
        }
    }
}

fn rules_in(context: &str) -> Option<&str> {
    let end = context.find(RULES_END)?;
    let start = context[..end].rfind(RULES_START)?;
    Some(&context[start..end + RULES_END.len()])
}
