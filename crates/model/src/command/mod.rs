mod agents;
mod cards;
mod changes;
mod corrections;
mod enforcement;
mod files;
mod forks;
mod git;
mod history;
mod hooks;
mod projects;
mod reading;
mod rule_files;
mod rules;
mod sessions;
mod shell;
mod turns;
mod web;
mod window;

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;
use strum::VariantNames;
use ts_rs::TS;

pub use agents::*;
pub use cards::*;
pub use changes::*;
pub use corrections::*;
pub use enforcement::*;
pub use files::*;
pub use forks::*;
pub use git::*;
pub use history::*;
pub use hooks::*;
pub use projects::*;
pub use reading::*;
pub use rule_files::*;
pub use rules::*;
pub use sessions::*;
pub use shell::*;
pub use turns::*;
pub use web::*;
pub use window::*;

macro_rules! commands {
    ($($variant:ident($group:ident),)+) => {
        /// What a client asks of the engine. One that has an answer gets the `Reply` of its own name.
        ///
        /// The groups only sort the commands. In JSON a command is tagged by its `type` alone.
        #[derive(Clone, Debug, PartialEq, Serialize, TS)]
        #[serde(untagged)]
        pub enum Command {
            $($variant($group),)+
        }

        /// The tag picks the group, so that an error can name the field that is missing or wrong.
        impl<'de> Deserialize<'de> for Command {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let command = Value::deserialize(deserializer)?;
                let name = command["type"].as_str().ok_or(D::Error::missing_field("type"))?.to_owned();
                $(if $group::VARIANTS.contains(&name.as_str()) {
                    return $group::deserialize(command)
                        .map(Self::$variant)
                        .map_err(|cause| D::Error::custom(format_args!("{name}: {cause}")));
                })+
                Err(D::Error::custom(format_args!("there is no command `{name}`")))
            }
        }
    };
}

commands! {
    Agent(AgentCommand),
    Session(SessionCommand),
    Turn(TurnCommand),
    Reading(ReadingCommand),
    Card(CardCommand),
    Change(ChangeCommand),
    Git(GitCommand),
    Fork(ForkCommand),
    Shell(ShellCommand),
    Correction(CorrectionCommand),
    Enforcement(EnforcementCommand),
    Rule(RuleCommand),
    Hook(HookCommand),
    History(HistoryCommand),
    Project(ProjectCommand),
    RuleFile(RuleFileCommand),
    File(FileCommand),
    Web(WebCommand),
    Window(WindowCommand),
}
