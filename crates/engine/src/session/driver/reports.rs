//! Records what an agent says and reports, where that needs no answer.

use acp::AgentEvent;
use model::{Body, ItemId, Notice, NoticeLevel, Session};

use super::turn::Turn;
use crate::{
    briefing, hook,
    session::{
        recorder::Recorder,
        usage::{self, CompactionDetector},
    },
};

pub(super) struct Reports<'a> {
    pub session: &'a Session,
    pub turn: Option<&'a mut Turn>,
    pub recorder: &'a mut Recorder,
    pub compaction: &'a mut CompactionDetector,
}

impl Reports<'_> {
    pub(super) fn record(&mut self, event: AgentEvent) {
        use AgentEvent::*;
        let (session, recorder) = (self.session.id, &mut *self.recorder);
        match event {
            Message { id, text } => {
                if let Some(sent) = self.turn.as_deref_mut().and_then(Turn::sent) {
                    sent.last_message.clone_from(&id);
                }
                recorder.message(id, &text);
            }
            Thought { id, text } => recorder.thought(id, &text),
            Image(image) => recorder.add(ItemId::generate(), Body::Image(image)),
            Agenda(agenda) => recorder.change(move |db| db.set_agenda(session, &agenda)),
            Title(title) => recorder.title(&title),
            Options(options) => recorder.update_report(move |it| it.options.clone_from(&options)),
            Commands(commands) => {
                recorder.update_report(move |it| it.commands.clone_from(&commands))
            }
            Usage(now) => {
                if self.compaction.has_dropped(&now) {
                    self.on_compacted();
                }
                self.recorder.update_report(move |report| usage::record(report, now.clone()));
            }
            Retrying => recorder.retract_reply(),
            // Codex repeats each stop in a notice, and the call has its own line already.
            Notice(notice) if notice.detail.as_deref().is_some_and(hook::holds_reason) => {}
            Notice(notice) => recorder.notice(notice),
            Compacted => {
                self.compaction.expect_drop();
                self.on_compacted();
            }
            // The conversation deals with these.
            Tool(_) | Permission(_) | PermissionWithdrawn { .. } | Question { .. } => {}
            QuestionWithdrawn | Steered { .. } | TurnEnded(_) | Exited { .. } => {}
        }
    }

    fn on_compacted(&mut self) {
        if let Some(sent) = self.turn.as_deref_mut().and_then(Turn::sent) {
            sent.briefing = None;
        }
        let session = self.session.id;
        self.recorder.change(move |db| briefing::agent_compacted(db, session));
        let text = format!(
            "{} shortened its memory of this session to a summary. Your rules go out again with the next message.",
            self.session.agent
        );
        self.recorder.notice(Notice::new(NoticeLevel::Info, text));
    }
}
