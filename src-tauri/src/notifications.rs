//! Desktop notifications. A slow service must not hold up the feed, so each has a thread of its own.

use std::thread;

use model::{Context, Event, Result, SessionId};
use notify_rust::Notification;
use tauri::WebviewWindow;

pub(crate) fn announce(window: &WebviewWindow, batch: &[Event]) {
    for pair in batch.windows(2) {
        if let [Event::Sessions { sessions }, Event::Attention { title, text }] = pair
            && let [session] = &sessions[..]
        {
            notify(window.clone(), session.id, title.clone(), text.clone());
        }
    }
}

#[tauri::command]
pub(crate) fn notify(window: WebviewWindow, session: SessionId, title: String, text: String) {
    thread::spawn(move || {
        // A desktop without a notification service is not a fault.
        if let Err(error) = show(&window, session, &title, &text) {
            tracing::info!("{error}");
        }
    });
}

fn show(window: &WebviewWindow, session: SessionId, title: &str, text: &str) -> Result<()> {
    // D-Bus strings cannot hold a NUL.
    let [title, text] = [title, text].map(|it| it.replace(char::is_control, " "));
    let mut notification = Notification::new();
    notification.appname("Frond").summary(&title);
    deliver(window, session, notification, &text).context("Cannot show a notification")
}

/// A click opens the session. Waiting for it takes a thread until the notification is closed.
#[cfg(target_os = "linux")]
fn deliver(
    window: &WebviewWindow,
    session: SessionId,
    mut notification: Notification,
    text: &str,
) -> notify_rust::error::Result<()> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    /// Beyond this many that nobody has closed, a click does nothing.
    const MAX_WAITING: usize = 32;
    static WAITING: AtomicUsize = AtomicUsize::new(0);

    // Freedesktop services read markup in the body, though not in the summary.
    let body = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let shown = notification.body(&body).action("default", "Open").show()?;
    if WAITING.fetch_add(1, Ordering::Relaxed) < MAX_WAITING {
        shown.wait_for_action(|action| {
            let open =
                format!("dispatchEvent(new CustomEvent('opensession', {{detail: '{session}'}}))");
            if action == "default" && window.eval(open).is_err() {
                tracing::info!("the window of a notification has closed");
            }
        });
    }
    WAITING.fetch_sub(1, Ordering::Relaxed);
    Ok(())
}

/// Without the id under which the installer has registered Frond, the notification would come from
/// PowerShell or the Finder.
#[cfg(not(target_os = "linux"))]
fn deliver(
    window: &WebviewWindow,
    _: SessionId,
    mut notification: Notification,
    text: &str,
) -> notify_rust::error::Result<()> {
    let id = &tauri::Manager::config(window).identifier;
    #[cfg(windows)]
    notification.app_id(id);
    #[cfg(target_os = "macos")]
    let _set_before = notify_rust::set_application(id);
    notification.body(text).show().map(drop)
}
