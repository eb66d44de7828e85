//! Getting the model ready on first use, without making anyone wait for a download.

use std::{
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use embeddings::{Hub, MODEL, Model, TOTAL_BYTES};
use parking_lot::{Condvar, Mutex};
use schemars::JsonSchema;
use serde::Serialize;

use super::comparison::Similarity;
use crate::base::{Error, Result, http_client};

const RETRY_AFTER: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
pub(crate) enum Source {
    Folder(PathBuf),
    Hub(Hub),
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "lowercase")]
pub(crate) enum EmbeddingsStatus {
    Off,
    Idle,
    Downloading { done_bytes: u64, total_bytes: u64 },
    Ready,
    Failed { error: String },
}

enum State {
    Idle,
    /// Reading the model from disk is quick enough to wait for.
    Loading,
    Downloading {
        done_bytes: u64,
    },
    Ready(Arc<Model>),
    Failed {
        error: String,
        when: Instant,
    },
}

pub(crate) struct Embeddings {
    /// While embeddings are off there is no source, and so no way to load or fetch anything.
    source: Option<Source>,
    state: Mutex<State>,
    changed: Condvar,
}

impl Embeddings {
    pub(crate) fn new(source: Option<Source>) -> Arc<Self> {
        Arc::new(Self { source, state: Mutex::new(State::Idle), changed: Condvar::new() })
    }

    pub(crate) fn status(&self) -> EmbeddingsStatus {
        match &*self.state.lock() {
            _ if self.source.is_none() => EmbeddingsStatus::Off,
            State::Idle | State::Loading => EmbeddingsStatus::Idle,
            &State::Downloading { done_bytes } => {
                EmbeddingsStatus::Downloading { done_bytes, total_bytes: TOTAL_BYTES }
            }
            State::Ready(_) => EmbeddingsStatus::Ready,
            State::Failed { error, .. } => EmbeddingsStatus::Failed { error: error.clone() },
        }
    }

    /// The best similarity to be had now. Blocks while the model is read from disk.
    pub(crate) fn similarity(self: &Arc<Self>) -> Similarity {
        let Some(source) = &self.source else { return Similarity::Words(None) };
        let mut state = self.state.lock();
        loop {
            match &*state {
                State::Ready(model) => return Similarity::Meaning(model.clone()),
                State::Downloading { .. } => {
                    return Similarity::Words(Some("the model is still being downloaded".into()));
                }
                State::Failed { error, when } if when.elapsed() < RETRY_AFTER => {
                    return Similarity::Words(Some(error.clone()));
                }
                State::Idle | State::Failed { .. } => *state = self.start(source.clone()),
                State::Loading => self.changed.wait(&mut state),
            }
        }
    }

    /// Loads the model on a thread of its own, since a runtime would wait for a download before it
    /// shuts down.
    fn start(self: &Arc<Self>, source: Source) -> State {
        let (folder, hub) = match source {
            Source::Folder(folder) => (folder, None),
            Source::Hub(hub) => (hub.folder(), Some(hub).filter(|hub| !hub.has_model())),
        };
        let first =
            if hub.is_some() { State::Downloading { done_bytes: 0 } } else { State::Loading };
        let this = self.clone();
        let work = move || {
            let load = AssertUnwindSafe(|| {
                hub.map_or(Ok(()), |hub| this.download(&hub))?;
                Ok(Model::load(&folder)?)
            });
            // The tokenizer panics on some malformed files, and callers are waiting.
            let loaded = panic::catch_unwind(load).unwrap_or_else(|_| {
                Err(Error::system("load the model", "its files are malformed"))
            });
            *this.state.lock() = loaded.map_or_else(failed, |model| State::Ready(Arc::new(model)));
            this.changed.notify_all();
        };
        match thread::Builder::new().name("jfyi-embeddings".into()).spawn(work) {
            Ok(_) => first,
            Err(cause) => failed(Error::failed("start loading the model", cause)),
        }
    }

    fn download(&self, hub: &Hub) -> Result<(), embeddings::Error> {
        let mut logged = None;
        hub.download(http_client::client_for(&hub.endpoint), |done_bytes| {
            *self.state.lock() = State::Downloading { done_bytes };
            let percent = done_bytes * 10 / TOTAL_BYTES * 10;
            if logged.replace(percent) != Some(percent) {
                // This is a warning because the command line shows no lower level by default.
                tracing::warn!("downloading {MODEL}: {percent}% of {} MB", TOTAL_BYTES / 1_000_000);
            }
        })
    }
}

fn failed(error: Error) -> State {
    tracing::warn!("{error}. Texts are compared by the words they share instead.");
    State::Failed { error: error.to_string(), when: Instant::now() }
}
