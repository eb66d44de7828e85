//! Sign-in links, and the browsers that have used one. Only hashes of their secrets are kept.

use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use model::{Context, Device, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::watch;

pub(super) const LINK_MINUTES: u32 = 10;
const MAX_LINKS: usize = 16;
/// A device that has not connected for this long is signed out.
const MAX_ABSENCE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// A browser sends a cookie to every port of a host, so other servers on it may see that. The key
/// stays with Frond's own page, and neither lets anyone in alone.
pub(super) struct Secrets {
    pub cookie: String,
    pub key: String,
}

pub(super) struct Devices {
    file: PathBuf,
    state: Mutex<State>,
    changed: Box<dyn Fn() + Send + Sync>,
}

struct State {
    devices: Vec<Stored>,
    /// The hash of each unused link's secret, and when it expires.
    links: VecDeque<(String, Timestamp)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    /// The hash of its secrets.
    id: String,
    name: String,
    seen_at: Timestamp,
    /// Each of its connections holds a receiver, and ends when this is dropped.
    #[serde(skip)]
    connections: watch::Sender<()>,
}

impl Stored {
    fn is_valid(&self, now: Timestamp) -> bool {
        !self.connections.is_closed() || now.duration_since(self.seen_at) < MAX_ABSENCE
    }
}

impl Devices {
    pub(super) fn read(file: PathBuf, changed: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let attempt =
            format!("Cannot read {}. Delete it to sign every browser out", file.display());
        let devices = match fs::read(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            stored => serde_json::from_slice(&stored.context(&attempt)?).context(attempt)?,
        };
        Ok(Self {
            file,
            state: Mutex::new(State { devices, links: VecDeque::new() }),
            changed: Box::new(changed),
        })
    }

    /// Two servers on one host must not share a cookie.
    pub(super) fn cookie_name(&self) -> String {
        format!("frond-{}", &hash(&self.file.to_string_lossy())[..8])
    }

    pub(super) fn list(&self, now: Timestamp) -> Vec<Device> {
        let describe = |Stored { id, name, seen_at, connections }: &Stored| Device {
            id: id.clone(),
            name: name.clone(),
            seen_at: *seen_at,
            connected: !connections.is_closed(),
        };
        self.state.lock().devices.iter().filter(|it| it.is_valid(now)).map(describe).collect()
    }

    /// Gives the secret of a new link.
    pub(super) fn invite(&self, now: Timestamp) -> Result<String> {
        let (secret, links) = (random()?, &mut self.state.lock().links);
        links.truncate(MAX_LINKS - 1);
        links.push_front((hash(&secret), now + SignedDuration::from_mins(LINK_MINUTES.into())));
        Ok(secret)
    }

    pub(super) fn withdraw_links(&self) {
        self.state.lock().links.clear();
    }

    /// Nothing if the link is unknown, used or too old.
    pub(super) fn sign_in(
        &self,
        link: &str,
        name: String,
        now: Timestamp,
    ) -> Result<Option<Secrets>> {
        let (mut state, link) = (self.state.lock(), hash(link));
        let Some(at) =
            state.links.iter().position(|(known, expiry)| *known == link && now < *expiry)
        else {
            return Ok(None);
        };
        state.links.remove(at);
        let secrets = Secrets { cookie: random()?, key: random()? };
        state.devices.retain(|it| it.is_valid(now));
        state.devices.push(Stored {
            id: secrets.id(),
            name,
            seen_at: now,
            connections: watch::Sender::default(),
        });
        self.store(&state).map(|()| Some(secrets))
    }

    /// The receiver fails once the device is revoked.
    pub(super) fn admit(&self, secrets: &Secrets, now: Timestamp) -> Option<watch::Receiver<()>> {
        let (state, id) = (self.state.lock(), secrets.id());
        state
            .devices
            .iter()
            .find(|it| it.id == id && it.is_valid(now))
            .map(|it| it.connections.subscribe())
    }

    /// Notes that a connection of the device has begun or ended.
    pub(super) fn seen(&self, secrets: &Secrets, now: Timestamp) {
        let (mut state, id) = (self.state.lock(), secrets.id());
        state.devices.iter_mut().filter(|it| it.id == id).for_each(|it| it.seen_at = now);
        self.store(&state).unwrap_or_else(|error| tracing::warn!("{error}"));
    }

    pub(super) fn revoke(&self, id: &str) -> Result<()> {
        let mut state = self.state.lock();
        state.devices.retain(|it| it.id != id);
        self.store(&state)
    }

    fn store(&self, state: &State) -> Result<()> {
        (self.changed)();
        save(&self.file, &state.devices)
    }
}

impl Secrets {
    fn id(&self) -> String {
        hash(&format!("{} {}", self.cookie, self.key))
    }
}

/// The file is replaced whole, and only its owner can read it.
pub(super) fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || {
        let file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        serde_json::to_writer_pretty(&file, value)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        io::Result::Ok(())
    };
    write().context(format_args!("Cannot write {}", path.display()))
}

fn random() -> Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).context("Cannot make a secret")?;
    Ok(hex::encode(bytes))
}

/// Comparing hashes takes a time that says nothing of the secret.
fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_absent_devices_expire() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Devices::read(folder.path().join("devices.json"), || {}).unwrap();
        let (devices, start) = (open(), Timestamp::UNIX_EPOCH);
        let after = |minutes| start + SignedDuration::from_mins(minutes);
        let link = devices.invite(start).unwrap();
        assert!(devices.sign_in(&link, "Phone".into(), after(10)).unwrap().is_none());
        let secrets = devices.sign_in(&link, "Phone".into(), after(9)).unwrap().unwrap();

        let days = |count: i64| after(count * 24 * 60);
        assert_eq!(
            [29, 31].map(|count| open().admit(&secrets, days(count)).is_some()),
            [true, false]
        );
        devices.seen(&secrets, days(29));
        assert!(open().admit(&secrets, days(31)).is_some());
    }
}
