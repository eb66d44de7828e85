//! Remembers what each client has asked, so that a request which is sent again takes effect once.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use model::{Error, Result};
use parking_lot::{Condvar, Mutex};

use crate::link::Link;

/// Of the clients that have left, so many are remembered.
const MAX_ABSENT: usize = 32;
/// For each client: how many answers may be unconfirmed, and how much of them is kept.
const MAX_ENTRIES: usize = 4096;
const MAX_BYTES: usize = 1 << 20;

/// By client, with the one that came last at the end.
#[derive(Default)]
pub(crate) struct Ledgers(Mutex<Vec<(String, Arc<Ledger>)>>);

#[derive(Default)]
pub(crate) struct Ledger {
    state: Mutex<State>,
    answered: Condvar,
}

#[derive(Default)]
struct State {
    entries: HashMap<u32, Entry>,
    /// The client's latest connection. An earlier one may still deliver what has since been sent again.
    link: Option<Weak<dyn Link>>,
}

enum Entry {
    Running,
    /// Without its answer, if there was no room for that.
    Done(Option<String>),
}

impl Ledgers {
    /// Ends the client's earlier connection. Also says whether the client was known.
    pub(crate) fn open(&self, client: String, link: &Arc<dyn Link>) -> (Arc<Ledger>, bool) {
        let mut all = self.0.lock();
        let known = all.iter().position(|(id, _)| *id == client).map(|at| all.remove(at).1);
        let (resumed, ledger) = (known.is_some(), known.unwrap_or_default());
        let is_absent = |(_, ledger): &(String, Arc<Ledger>)| Arc::strong_count(ledger) == 1;
        let excess = all.iter().filter(|it| is_absent(it)).count().saturating_sub(MAX_ABSENT);
        all.extract_if(.., |it| is_absent(it)).take(excess).for_each(drop);
        all.push((client, ledger.clone()));
        let earlier = ledger.state.lock().link.replace(Arc::downgrade(link));
        earlier.and_then(|it| it.upgrade()).inspect(|it| it.close());
        (ledger, resumed)
    }
}

impl Ledger {
    /// Gives the request's answer, and runs `work` for it unless that has been done or is under way.
    pub(crate) fn once(
        &self,
        link: &Arc<dyn Link>,
        id: u32,
        work: impl FnOnce() -> String,
    ) -> Result<String> {
        let mut state = self.state.lock();
        self.answered
            .wait_while(&mut state, |it| matches!(it.entries.get(&id), Some(Entry::Running)));
        if !state.link.as_ref().is_some_and(|it| it.ptr_eq(&Arc::downgrade(link))) {
            return Err(Error::new("A newer connection has taken this one's place."));
        }
        if let Some(Entry::Done(answer)) = state.entries.get(&id) {
            let lost =
                || Error::new("This was carried out, but its answer was lost with the connection.");
            return answer.clone().ok_or_else(lost);
        }
        if state.entries.len() == MAX_ENTRIES {
            return Err(Error::new(format!("{MAX_ENTRIES} answers have not been confirmed.")));
        }
        state.entries.insert(id, Entry::Running);
        drop(state);

        let answer = work();
        let mut state = self.state.lock();
        let size = |entry: &Entry| if let Entry::Done(Some(it)) = entry { it.len() } else { 0 };
        let fits = state.entries.values().map(size).sum::<usize>() + answer.len() <= MAX_BYTES;
        state.entries.insert(id, Entry::Done(fits.then(|| answer.clone())));
        self.answered.notify_all();
        Ok(answer)
    }

    pub(crate) fn forget(&self, answered: &[u32]) {
        let entries = &mut self.state.lock().entries;
        for id in answered {
            if matches!(entries.get(id), Some(Entry::Done(_))) {
                entries.remove(id);
            }
        }
    }
}
