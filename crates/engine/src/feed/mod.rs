//! One client's view of the store: commits, from any process, turned into events.

mod details;
mod present;
mod sessions;
mod transcript;
mod view;

use std::{
    mem,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use model::{Context, Error, Event, Result};
use parking_lot::Mutex;
use store::{Flag, Revision};

use crate::{
    context::AppContext,
    session,
    signals::{Inbox, News},
};
use sessions::SessionList;
use transcript::Transcript;
use view::Requests;
pub(crate) use view::View;

const FRAME: Duration = Duration::from_millis(16);
/// Following a stream repaints the whole transcript, and growing text looks fine with fewer frames.
const TEXT_FRAME: Duration = Duration::from_millis(100);
/// How often it looks again at what will change without a commit.
const POLL: Duration = Duration::from_millis(250);
/// How often it looks, while turns run, for sessions whose process has died.
const RECOVERY: Duration = Duration::from_secs(3);

/// Starts a thread that gives `sink` the events for the returned view, in at most one batch a frame.
///
/// The next batch is made only when `sink` has returned, from what the store holds by then. So a
/// slow client gets fewer batches, and nothing queues up for it.
pub(crate) fn start(
    cx: Arc<AppContext>,
    sink: impl FnMut(Vec<Event>) + Send + 'static,
) -> Result<View> {
    let (inbox, requests) = (cx.signals.subscribe_client(), Arc::default());
    let view = View::new(Arc::clone(&requests), inbox.clone());
    let run = move || Feed::new(cx, requests).run(&inbox, sink);
    thread::Builder::new().name("feed".into()).spawn(run).context("Cannot start the feed")?;
    Ok(view)
}

struct Feed {
    cx: Arc<AppContext>,
    requests: Arc<Mutex<Requests>>,
    /// Nothing before the first batch.
    seen: Option<Revision>,
    sessions: SessionList,
    transcript: Option<Transcript>,
    focused: bool,
    recover_at: Option<Instant>,
    /// Keeps an error that lasts from being shown once a frame.
    last_failure: Option<Error>,
}

impl Feed {
    fn new(cx: Arc<AppContext>, requests: Arc<Mutex<Requests>>) -> Self {
        Self {
            cx,
            requests,
            seen: None,
            sessions: SessionList::default(),
            transcript: None,
            focused: true,
            recover_at: None,
            last_failure: None,
        }
    }

    fn run(mut self, inbox: &Inbox, mut sink: impl FnMut(Vec<Event>)) {
        let mut next_frame = Instant::now();
        while let Some(news) = inbox.wait(next_frame, self.deadline()) {
            let batch = self.batch(news);
            let only_text =
                !batch.is_empty() && batch.iter().all(|it| matches!(it, Event::Blocks { .. }));
            next_frame = Instant::now() + if only_text { TEXT_FRAME } else { FRAME };
            if !batch.is_empty() {
                sink(batch);
                thread::sleep(FRAME);
            }
        }
    }

    /// When to look again even if nothing is committed. At rest that is never.
    fn deadline(&self) -> Option<Instant> {
        let is_provisional = self.transcript.as_ref().is_some_and(Transcript::is_provisional);
        let polls = is_provisional || self.last_failure.is_some();
        polls.then(|| Instant::now() + POLL).or(self.recover_at)
    }

    fn batch(&mut self, News { topics, mut errors, .. }: News) -> Vec<Event> {
        let mut batch: Vec<_> = topics.into_iter().map(|topic| Event::Changed { topic }).collect();
        self.apply_requests(&mut batch);
        let failure = self.refresh(&mut batch).err();
        if let Some(error) = failure.as_ref().filter(|_| failure != self.last_failure) {
            tracing::error!("{error}");
            errors.push(error.message.clone());
        }
        self.last_failure = failure;
        batch.extend(errors.into_iter().map(|message| Event::Trouble { message }));
        batch
    }

    fn apply_requests(&mut self, batch: &mut Vec<Event>) {
        let Requests { show, page, highlights, focused } = mem::take(&mut *self.requests.lock());
        self.focused = focused.unwrap_or(self.focused);
        if let Some((session, around)) = show {
            self.transcript = session.map(|session| Transcript::new(session, around));
        }
        let Some(transcript) = &mut self.transcript else { return };
        if let Some(direction) = page {
            transcript.page(direction);
        }
        batch.extend(
            highlights.into_iter().filter_map(|(item, block)| transcript.highlight(item, block)),
        );
    }

    fn refresh(&mut self, batch: &mut Vec<Event>) -> Result<()> {
        if self.recover_at.take_if(|at| *at <= Instant::now()).is_some() {
            session::recover_abandoned(&self.cx)?;
            let is_busy = !self.cx.store.read(|db| db.busy_sessions())?.is_empty();
            self.recover_at = is_busy.then(|| Instant::now() + RECOVERY);
        }
        let store = &self.cx.store;
        let now_seen = store.read(|db| {
            let (revision, viewed) =
                (db.revision()?, self.transcript.as_ref().map(|it| it.session));
            let watched = viewed.filter(|_| self.focused);
            if self.seen != Some(revision) {
                self.recover_at.get_or_insert_with(|| Instant::now() + RECOVERY);
                self.sessions.refresh(db, self.seen, watched, batch)?;
                let since = self.seen.replace(revision).unwrap_or(revision);
                batch.extend(
                    db.changed_topics(since)?.into_iter().map(|topic| Event::Changed { topic }),
                );
                if let Some(viewed) = viewed
                    && db.deleted_sessions(since)?.contains(&viewed)
                {
                    self.transcript = None;
                }
            }
            let Some(transcript) = &mut self.transcript else { return Ok(None) };
            transcript.refresh(db, batch)?;
            Ok(if db.is_unseen(transcript.session)? { watched } else { None })
        })?;
        let Some(session) = now_seen else { return Ok(()) };
        store.write(|db| db.set_flag(session, Flag::Unseen, false))
    }
}
