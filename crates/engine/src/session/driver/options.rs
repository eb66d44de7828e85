//! The mode, model and other options that the session's agent is given.

use acp::Opened;
use model::{AgentOption, Error, OptionCategory, OptionValue, Result};

use super::Driver;
use crate::session::Attendance;

impl Driver {
    /// For an agent that has just started.
    pub(super) fn apply_options(&mut self, opened: &Opened) -> Result<()> {
        // A session keeps the options that it had. A new one takes those last chosen in its project.
        let mut wishes = self.services.store.read(|db| {
            let own = db.report(self.session.id)?.options;
            if own.is_empty() {
                db.remembered_options(&self.session)
            } else {
                Ok(own.into_iter().map(|it| (it.id, it.value)).collect())
            }
        })?;
        // A mode that never asks would get round `frond run`'s rejections.
        let is_unattended = matches!(self.attendance, Attendance::Unattended { .. });
        for option in opened
            .options
            .iter()
            .filter(|option| !is_unattended || option.category != OptionCategory::Mode)
        {
            if let Some((id, value)) = wishes.extract_if(.., |(id, _)| *id == option.id).last() {
                self.link.wish(id, value);
            }
        }
        self.wish_for_mode();
        let options = opened.options.clone();
        self.report(move |report| report.options.clone_from(&options));
        if let Some((option, mode)) = self.required_mode()? {
            self.link.wish(option.id.clone(), mode);
        }
        Ok(())
    }

    /// The mode that `frond run --mode` names, and the option that holds it.
    fn required_mode(&self) -> Result<Option<(&AgentOption, OptionValue)>> {
        let Attendance::Unattended { mode: Some(wanted), .. } = &self.attendance else {
            return Ok(None);
        };
        let agent = &self.session.agent;
        let option = (self.link.mode_option())
            .ok_or_else(|| Error::new(format!("{agent} has no modes. Leave out --mode.")))?;
        let modes = || option.choices.iter();
        let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted.trim());
        let by_id = modes().find(|mode| is_wanted(&mode.id));
        let mode =
            by_id.or_else(|| modes().find(|mode| is_wanted(&mode.name))).ok_or_else(|| {
                let ids: Vec<&str> = modes().map(|mode| mode.id.as_str()).collect();
                let ids = ids.join(", ");
                Error::new(format!("{agent} has no mode \"{wanted}\". Its modes are {ids}."))
            })?;
        Ok(Some((option, OptionValue::Choice(mode.id.clone()))))
    }

    /// A turn must not run in a mode that may allow more than the one that was asked for.
    pub(super) fn check_required_mode(&self) -> Result<()> {
        match self.required_mode()? {
            Some((option, mode)) if self.link.is_ready() && option.value != mode => {
                Err(Error::new(format!(
                    "{} did not take that mode, so the message was not sent.",
                    self.session.agent
                )))
            }
            _ => Ok(()),
        }
    }

    /// Asks for the mode that the turn's message names, if it does.
    pub(super) fn wish_for_mode(&mut self) {
        let mode = self.turn.as_ref().and_then(|turn| turn.message.prompt.mode.clone());
        if let Some((option, mode)) = self.link.mode_option().zip(mode) {
            self.link.wish(option.id.clone(), OptionValue::Choice(mode));
        }
    }

    pub(super) fn set_option(&mut self, id: String, value: OptionValue) {
        let (session, wish) = (self.session.clone(), (id.clone(), value.clone()));
        self.recorder.change(move |db| db.remember_option(&session, &wish.0, &wish.1));
        self.recorder.sync_next_save();
        if self.link.agent().is_some() {
            return self.link.wish(id, value);
        }
        self.report(move |report| {
            if let Some(option) = report.options.iter_mut().find(|option| option.id == id) {
                option.value = value.clone();
            }
        });
    }
}
