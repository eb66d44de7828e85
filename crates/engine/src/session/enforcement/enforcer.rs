//! Sees the guards through one session's turns.

use std::{future, mem, sync::Arc};

use guards::Effect;
use model::{BreachState, Notice, NoticeLevel, Prompt, Result, Session, TurnId};
use store::{Db, Place};

use super::{
    checks::Checks,
    round::Round,
    rules::Rules,
    screening::{Memory, Screening},
    wording,
};
use crate::{
    changes::{Audit, Tracker, TurnBreach, breaches},
    presets::TOUR,
    quote::one_line,
    session::{ending::Ending, launch::Launcher, permissions::Policy, recorder::Recorder},
};

const RULE_LENGTH: usize = 120;

pub(in crate::session) struct Enforcer {
    rules: Rules,
    memory: Memory,
    round: Round,
    /// Whether the next turn is Frond's own, and so belongs to the same round.
    continues_round: bool,
    /// Whether the turn has made a call. One that has made none cannot have broken a rule.
    has_calls: bool,
    /// The breaches that are on their way back, by the text of their message.
    sent_back: Vec<(String, Vec<TurnBreach>)>,
    /// The breaches that the running turn was asked to mend.
    mending: Vec<TurnBreach>,
    checks: Option<Checks>,
}

/// A message that Frond sends by itself, once a turn has been checked.
pub(in crate::session) struct FollowUp {
    pub prompt: Prompt,
    sent_back: Vec<TurnBreach>,
}

impl FollowUp {
    /// Belongs in the transaction that stores the message.
    pub(in crate::session) fn mark_sent(&self, db: &Db) -> Result<()> {
        self.sent_back.iter().try_for_each(|TurnBreach { turn, breach }| {
            breaches::set_state(db, *turn, breach.id, BreachState::SentBack).map(drop)
        })
    }
}

impl Enforcer {
    pub(in crate::session) fn new(launcher: Arc<Launcher>, session: Session) -> Self {
        Self {
            rules: Rules::new(launcher, session),
            memory: Memory::default(),
            round: Round::default(),
            continues_round: false,
            has_calls: false,
            sent_back: Vec::new(),
            mending: Vec::new(),
            checks: None,
        }
    }

    pub(in crate::session) fn begin_turn(&mut self, prompt: &Prompt) {
        if !mem::take(&mut self.continues_round) {
            self.round = Round::default();
        }
        (self.memory.judged, self.has_calls) = Default::default();
        let own = self.sent_back.iter().position(|(text, _)| *text == prompt.text);
        self.mending = own.map(|index| self.sent_back.remove(index).1).unwrap_or_default();
    }

    pub(in crate::session) fn screening(&mut self, policy: Policy) -> Screening<'_> {
        self.has_calls = true;
        let Self { rules, memory, round, mending, .. } = self;
        Screening { rules, memory, round, mending, policy }
    }

    /// Tells the user, once, that guards are not working.
    pub(in crate::session) fn warn(&mut self, recorder: &mut Recorder, cause: &str) {
        self.rules.warn(recorder, cause);
    }

    /// Whether the agent keeps running into a guard, and should be paused.
    pub(in crate::session) fn is_stuck(&self) -> bool {
        self.round.is_stuck()
    }

    pub(in crate::session) fn ending(&self, ending: Ending, is_stopping: bool) -> Ending {
        self.round.ending(&self.rules.session.agent, ending, is_stopping)
    }

    /// Audits a turn whose closing snapshot has begun. One that was cut short is not waited for: its
    /// work is half done, and the user wants the session back.
    pub(in crate::session) fn close_turn(
        &mut self,
        recorder: &mut Recorder,
        tracker: &mut Tracker,
        turn: TurnId,
        is_complete: bool,
    ) -> Result<()> {
        if !is_complete {
            self.round = Round::default();
        }
        let sent_back = mem::take(&mut self.mending);
        let may_have_broken = self.has_calls || !sent_back.is_empty();
        let guards = may_have_broken.then(|| self.rules.guards(recorder)).flatten();
        let guards =
            guards.filter(|it| it.judge.guards().iter().any(|it| it.effect != Effect::Allow));
        let Some(guards) = guards else { return Ok(()) };
        let audit = Arc::new(Audit { turn, guards, place: self.rules.place().clone(), sent_back });
        let auditing = tracker.audit(audit.clone())?;
        self.checks = is_complete.then(|| Checks::new(audit, auditing, !self.is_tour()));
        Ok(())
    }

    pub(in crate::session) fn is_checking(&self) -> bool {
        self.checks.is_some()
    }

    /// This is cancel-safe, and ready when [`Self::advance`] has something to do.
    pub(in crate::session) async fn progressed(&mut self) {
        match &mut self.checks {
            Some(checks) => checks.progressed().await,
            None => future::pending().await,
        }
    }

    /// Takes the checks as far as they can go. An error ends them.
    pub(in crate::session) fn advance(&mut self, recorder: &mut Recorder) -> Result<()> {
        let Some(mut checks) = self.checks.take() else { return Ok(()) };
        if !checks.advance(recorder)? {
            self.checks = Some(checks);
            return Ok(());
        }
        let (Audit { turn, guards, .. }, unmended) = (&*checks.audit, checks.audited.unmended);
        self.rules.warn_of_broken(recorder, guards);
        recorder.save()?;
        let mut open = recorder.store().read(|db| breaches::open(db, *turn))?;
        open.extend(unmended.iter().cloned());
        let goes_back = |it: &TurnBreach| guards.sends_back(it.breach.by.rule);
        open.retain(|it| goes_back(it) && !self.is_tour());
        let is_due = !open.is_empty();
        let is_sent = self.round.send_back(open);
        if is_due && !is_sent && unmended.is_empty() {
            let text = "Frond has sent this back twice, and leaves it to you now.";
            recorder.notice(Notice::new(NoticeLevel::Info, text));
        }
        // Such a breach shows under an earlier turn, where the user may not look.
        if let Some(left) = unmended.iter().find(|it| !is_sent || !goes_back(it)) {
            let (agent, rule) =
                (&self.rules.session.agent, one_line(&left.breach.by.text, RULE_LENGTH));
            let text = format!(
                "{agent} did not mend the breach of “{rule}”. It is open again, under the turn that made it."
            );
            recorder.notice(Notice::new(NoticeLevel::Warning, text));
        }
        Ok(())
    }

    /// Ends the checks, and drops what would have followed them.
    pub(in crate::session) fn cancel(&mut self, recorder: &mut Recorder) -> Result<()> {
        self.round = Round::default();
        self.checks.take().map_or(Ok(()), |checks| checks.cancel(recorder))
    }

    /// The rules behind rejected requests, and the breaches that go back by themselves.
    pub(in crate::session) fn follow_up(
        &mut self,
        recorder: &Recorder,
    ) -> Result<Option<FollowUp>> {
        let (untold, sent_back) = self.round.take_news();
        let mut prompt = wording::rejected(&self.rules.session.agent, &untold);
        if !sent_back.is_empty() {
            let told = prompt.map(|it| it.text + "\n").unwrap_or_default();
            prompt = recorder.store().read(|db| wording::sent_back(db, &sent_back))?;
            prompt.iter_mut().for_each(|it| it.text.insert_str(0, &told));
        }
        let Some(prompt) = prompt else { return Ok(None) };
        self.continues_round = true;
        self.sent_back.push((prompt.text.clone(), sent_back.clone()));
        Ok(Some(FollowUp { prompt, sent_back }))
    }

    /// Queues the request to mend one breach, or all that are open in the turn. It does nothing
    /// for a breach that is no longer open, as after a double click.
    pub(in crate::session) fn send_back(
        &mut self,
        recorder: &mut Recorder,
        turn: TurnId,
        breach: Option<u32>,
    ) -> Result<()> {
        recorder.save()?;
        let session = recorder.session();
        let sent = recorder.store().write_synced(|db| {
            let mut sent_back = breaches::open(db, turn)?;
            sent_back.retain(|it| breach.is_none_or(|id| it.breach.id == id));
            let Some(prompt) = wording::sent_back(db, &sent_back)? else { return Ok(None) };
            db.enqueue(session, &prompt, Place::First)?;
            db.set_queue_paused(session, false)?;
            let message = FollowUp { prompt, sent_back };
            message.mark_sent(db).map(|()| Some(message))
        })?;
        self.sent_back.extend(sent.map(|it| (it.prompt.text, it.sent_back)));
        Ok(())
    }

    /// Takes back the pass, or the request to mend, that a message would have told the agent of.
    pub(in crate::session) fn on_removed(
        &mut self,
        recorder: &mut Recorder,
        message: &Prompt,
    ) -> Result<()> {
        let unsent = self.sent_back.extract_if(.., |(text, _)| *text == message.text).next();
        for TurnBreach { turn, breach } in unsent.into_iter().flat_map(|it| it.1) {
            recorder.change(move |db| {
                breaches::set_state(db, turn, breach.id, BreachState::Open).map(drop)
            });
        }
        self.memory.take_back_pass(recorder, message)?;
        recorder.save()
    }

    fn is_tour(&self) -> bool {
        self.rules.session.agent == TOUR
    }
}
