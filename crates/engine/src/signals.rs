//! How any part of the engine wakes those who wait for news, without knowing who they are.

use std::{
    mem,
    sync::{Arc, Weak},
    time::Instant,
};

use model::{Error, Topic};
use parking_lot::{Condvar, Mutex};

/// Every error is also logged, so those beyond this many are not lost.
const MAX_ERRORS: usize = 20;

#[derive(Clone, Default)]
pub(crate) struct Signals(Arc<Mutex<Subscribers>>);

#[derive(Default)]
struct Subscribers {
    inboxes: Vec<Weak<Inbox>>,
    /// The errors that came up while no client was connected, such as those at the start.
    unreported: Vec<String>,
    closed: bool,
}

/// One subscriber's news. Repeated news is merged, so a slow subscriber costs no memory and delays
/// nobody.
pub(crate) struct Inbox {
    is_client: bool,
    news: Mutex<News>,
    arrived: Condvar,
}

#[derive(Default)]
pub(crate) struct News {
    /// Whether the store may have changed.
    pub committed: bool,
    pub topics: Vec<Topic>,
    pub errors: Vec<String>,
    urgent: bool,
    closed: bool,
}

impl Signals {
    /// For a worker of the engine, which cannot show errors. Dropping the inbox unsubscribes.
    pub(crate) fn subscribe(&self) -> Arc<Inbox> {
        self.add_inbox(false)
    }

    /// The first client also gets the errors that came up before it.
    pub(crate) fn subscribe_client(&self) -> Arc<Inbox> {
        self.add_inbox(true)
    }

    pub(crate) fn committed(&self) {
        self.0.lock().live().for_each(|inbox| inbox.update(|news| news.committed = true));
    }

    /// Tells clients of a change outside the store.
    pub(crate) fn changed(&self, topic: Topic) {
        self.changed_for_others(topic, None);
    }

    pub(crate) fn changed_for_others(&self, topic: Topic, author: Option<&Arc<Inbox>>) {
        let is_other = |inbox: &Arc<Inbox>| author.is_none_or(|it| !Arc::ptr_eq(it, inbox));
        for inbox in self.0.lock().live().filter(|inbox| inbox.is_client && is_other(inbox)) {
            inbox.update(|news| {
                if !news.topics.contains(&topic) {
                    news.topics.push(topic);
                }
                news.urgent = true;
            });
        }
    }

    /// Tells the user of an error that no command is waiting for.
    pub(crate) fn report(&self, error: &Error) {
        tracing::error!("{error}");
        let mut subscribers = self.0.lock();
        let clients: Vec<_> = subscribers.live().filter(|inbox| inbox.is_client).collect();
        if clients.is_empty() {
            add_error(&mut subscribers.unreported, error);
        }
        for inbox in clients {
            inbox.update(|news| {
                add_error(&mut news.errors, error);
                news.urgent = true;
            });
        }
    }

    pub(crate) fn take_unreported(&self) -> Vec<String> {
        mem::take(&mut self.0.lock().unreported)
    }

    /// Ends every wait, now and later.
    pub(crate) fn close(&self) {
        let mut subscribers = self.0.lock();
        subscribers.closed = true;
        subscribers.live().for_each(|inbox| inbox.close());
    }

    fn add_inbox(&self, is_client: bool) -> Arc<Inbox> {
        let mut subscribers = self.0.lock();
        let errors = if is_client { mem::take(&mut subscribers.unreported) } else { Vec::new() };
        let news = News { errors, urgent: true, closed: subscribers.closed, ..News::default() };
        let inbox = Arc::new(Inbox { is_client, news: Mutex::new(news), arrived: Condvar::new() });
        subscribers.inboxes.retain(|inbox| inbox.strong_count() > 0);
        subscribers.inboxes.push(Arc::downgrade(&inbox));
        inbox
    }
}

impl Subscribers {
    fn live(&self) -> impl Iterator<Item = Arc<Inbox>> {
        self.inboxes.iter().filter_map(Weak::upgrade).filter(|inbox| !inbox.news.lock().closed)
    }
}

impl Inbox {
    /// Waits for news, but not past `deadline`. A commit alone ends the wait no sooner than
    /// `commits_from`. The first wait ends at once, and a closed inbox gives nothing.
    pub(crate) fn wait(&self, commits_from: Instant, deadline: Option<Instant>) -> Option<News> {
        let mut news = self.news.lock();
        while !news.urgent && !news.closed {
            match news.committed.then_some(commits_from).into_iter().chain(deadline).min() {
                Some(until) if self.arrived.wait_until(&mut news, until).timed_out() => break,
                Some(_) => {}
                None => self.arrived.wait(&mut news),
            }
        }
        (!news.closed).then(|| mem::take(&mut *news))
    }

    /// Ends the wait at once.
    pub(crate) fn wake(&self) {
        self.update(|news| news.urgent = true);
    }

    pub(crate) fn close(&self) {
        self.update(|news| news.closed = true);
    }

    fn update(&self, change: impl FnOnce(&mut News)) {
        change(&mut self.news.lock());
        self.arrived.notify_one();
    }
}

fn add_error(errors: &mut Vec<String>, error: &Error) {
    if errors.len() < MAX_ERRORS && !errors.contains(&error.message) {
        errors.push(error.message.clone());
    }
}
