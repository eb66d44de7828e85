//! Desktop notifications. A slow service must not hold up the feed, so they have a thread of their own.

use std::{
    sync::mpsc::{SyncSender, sync_channel},
    thread,
};

use model::{Context, Event, Result};
use notify_rust::Notification;

/// More than this many at once tell the user nothing that the session list does not.
const BACKLOG: usize = 16;

pub(crate) struct Notifier(SyncSender<(String, String)>);

impl Notifier {
    /// Its thread ends when it is dropped.
    pub(crate) fn start() -> Result<Self> {
        let (sender, waiting) = sync_channel::<(String, String)>(BACKLOG);
        thread::Builder::new()
            .name("notifications".into())
            .spawn(move || waiting.iter().for_each(|(title, text)| show(&title, &text)))
            .context("Cannot start notifications")?;
        Ok(Self(sender))
    }

    pub(crate) fn announce(&self, batch: &[Event]) {
        for event in batch {
            if let Event::Attention { title, text, .. } = event {
                self.show(title.clone(), text.clone());
            }
        }
    }

    pub(crate) fn show(&self, title: String, text: String) {
        if let Err(error) = self.0.try_send((title, text)) {
            tracing::info!("skipped a notification: {error}");
        }
    }
}

fn show(title: &str, text: &str) {
    // D-Bus strings cannot hold a NUL.
    let [title, text] = [title, text].map(|it| it.replace(char::is_control, " "));
    // A desktop without a notification service is not a fault.
    if let Err(error) =
        Notification::new().appname("Frond").summary(&title).body(&body(text)).show()
    {
        tracing::info!("cannot show a notification: {error}");
    }
}

/// Freedesktop services read markup in the body, though not in the summary.
fn body(text: String) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return text;
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
