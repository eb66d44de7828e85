//! The user's rules for the command line. The JSON is public: fields may be added, never changed.

use std::path::Path;

use guards::{Act, Check};
use model::{AgentCounts, Effect, Error, Guard, GuardCounts, Result, RuleGuard, Suggestion};
use serde::Serialize;

use crate::{
    engine::Engine,
    hook,
    profile::{NewRule, Rule, RuleReader},
    rules, suggestions,
    workspace::{self, Located},
};

/// A rule, and what its guards have done.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedRule {
    pub id: i64,
    pub text: String,
    pub category: String,
    /// The project's key, or none for a rule that applies everywhere.
    pub project: Option<String>,
    pub enabled: bool,
    /// False for an allowance.
    pub told: bool,
    pub guards: Vec<Guard>,
    pub send_back: bool,
    #[serde(flatten)]
    pub counts: GuardCounts,
    pub agents: Vec<AgentCounts>,
    pub often_overridden: Vec<Guard>,
}

/// A call to judge without making it.
pub enum TrialCall {
    Line(String),
    Words(Vec<String>),
    /// A write to this file.
    Edit(String),
}

/// The guard that decides a call.
#[derive(Serialize)]
pub struct Ruling {
    pub verdict: Effect,
    #[serde(flatten)]
    pub by: RuleGuard,
    /// The part of the command, or the path, that matched.
    pub subject: String,
}

impl Engine {
    /// The rules that apply in a folder, or without one all rules, also those that are off.
    pub fn rules(&self, dir: Option<&str>) -> Result<Vec<ListedRule>> {
        self.listed(match dir {
            Some(dir) => self.profile.rules_applying(&self.locate(dir)?.project)?,
            None => self.profile.all_rules()?,
        })
    }

    /// Adds a rule to a folder's project, or without one to all. A rule with that text gains the
    /// guards instead. Guards that only allow make an allowance.
    pub fn add_rule(
        &self,
        text: &str,
        dir: Option<&str>,
        mut guards: Vec<Guard>,
        send_back: bool,
    ) -> Result<ListedRule> {
        hook::refuse_agents()?;
        let root = dir.map(|dir| self.locate(dir)).transpose()?.map(|it| it.place.root);
        if let Some(root) = &root {
            guards.iter_mut().for_each(|guard| spell_from_root(guard, root));
        }
        rules::validate(&guards)?;
        let key = root.map(|root| self.project_key(&root)).transpose()?;
        let project = key.as_deref();
        let rule = if guards.iter().map(|it| it.effect).max() == Some(Effect::Allow) {
            self.profile.add_allowance(text, project, guards)?
        } else {
            self.profile.save_rule(NewRule { text, project, guards, send_back })?
        };
        Ok(self.listed(vec![rule])?.remove(0))
    }

    /// Returns the rule as it was.
    pub fn remove_rule(&self, id: i64) -> Result<ListedRule> {
        hook::refuse_agents()?;
        let rule = self.rules(None)?.into_iter().find(|rule| rule.id == id).ok_or_else(|| {
            Error::new(format!("There is no rule {id}. `frond rules --all` lists them."))
        })?;
        self.profile.delete_rule(id)?;
        Ok(rule)
    }

    /// What the guards would say if an agent made this call in the folder. Nothing is counted.
    pub fn test_rules(&self, dir: &str, call: TrialCall) -> Result<Option<Ruling>> {
        let Located { project, place } = self.locate(dir)?;
        let guards = self.profile.guards(&project)?;
        let act = match call {
            TrialCall::Line(line) => Act::shell(line),
            TrialCall::Words(argv) => Act::Exec { argv, cwd: None },
            TrialCall::Edit(path) => Act::Write { path: path.into(), old: None, new: None },
        };
        Ok(guards.judge.call(&[act], &place).map(|verdict| Ruling {
            verdict: verdict.effect,
            by: guards.get(verdict.guard),
            subject: verdict.subject,
        }))
    }

    /// From the sessions of all projects, best first.
    pub fn suggest_rules(&self) -> Result<Vec<Suggestion>> {
        suggestions::find(&self.cx, &self.profile)
    }

    /// The project as an agent's hook finds it. Only looking must not add the folder to the projects.
    fn locate(&self, dir: &str) -> Result<Located> {
        workspace::locate(&RuleReader::open(&self.cx.home)?, &workspace::canonical_folder(dir)?)
    }

    /// Opening the project keeps its rules with it when its folder or remote changes.
    fn project_key(&self, root: &Path) -> Result<String> {
        Ok(workspace::open(&self.cx, &self.profile, &root.to_string_lossy())?.project.key)
    }

    fn listed(&self, found: Vec<Rule>) -> Result<Vec<ListedRule>> {
        // The worker may have yet to count a stop in a terminal.
        self.profile.flush();
        let mut records = rules::records(&self.cx, &found)?;
        let list = |rule: Rule| {
            let record = records.extract_if(.., |it| it.rule == rule.id).next();
            let (counts, agents, often_overridden) =
                record.map(|it| (it.total, it.agents, it.often_overridden)).unwrap_or_default();
            ListedRule {
                told: !rule.is_allowance(),
                id: rule.id,
                text: rule.text,
                category: rule.category,
                project: rule.project_id,
                enabled: rule.enabled,
                guards: rule.guards,
                send_back: rule.send_back,
                counts,
                agents,
                often_overridden,
            }
        };
        Ok(found.into_iter().map(list).collect())
    }
}

/// A shell completes a path in full, and a guard's paths start from the top of the working tree.
fn spell_from_root(guard: &mut Guard, root: &Path) {
    if let Check::Path { pattern } = &mut guard.check
        && let Ok(inside) = Path::new(pattern).strip_prefix(root)
    {
        *pattern = format!("/{}", inside.display());
    }
}
