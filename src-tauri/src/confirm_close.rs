//! The question before the window closes in the middle of a turn. It is the system's own dialog, so
//! that a page which hangs cannot keep the window open.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use engine::Engine;
use tauri::{Manager, WebviewWindow, WindowEvent};
use tauri_plugin_dialog::{
    DialogExt, MessageDialogButtons, MessageDialogKind, MessageDialogResult,
};

const KEEP: &str = "Keep working";
const STOP: &str = "Stop and close";

pub(crate) fn install(window: &WebviewWindow, engine: Arc<Engine>) {
    let (parent, is_asking) = (window.clone(), Arc::new(AtomicBool::new(false)));
    window.on_window_event(move |event| {
        let WindowEvent::CloseRequested { api, .. } = event else { return };
        let who = match engine.sessions_in_a_turn().as_deref() {
            Ok([]) => return,
            Ok([title]) => format!("“{title}” is"),
            Ok(titles) => format!("{} sessions are", titles.len()),
            Err(error) => {
                tracing::error!("cannot tell whether a turn runs: {error}");
                "A session may be".into()
            }
        };
        api.prevent_close();
        if is_asking.swap(true, Ordering::Relaxed) {
            return;
        }
        let (app, is_asking) = (parent.app_handle().clone(), is_asking.clone());
        parent
            .dialog()
            .message(format!(
                "{who} in the middle of a turn. Closing Frond stops the work. What is done so far is kept."
            ))
            .title("Close Frond?")
            .kind(MessageDialogKind::Warning)
            .parent(&parent)
            // Escape counts as the second button.
            .buttons(MessageDialogButtons::OkCancelCustom(STOP.into(), KEEP.into()))
            .show_with_result(move |answer| {
                is_asking.store(false, Ordering::Relaxed);
                if matches!(answer, MessageDialogResult::Custom(button) if button == STOP) {
                    app.exit(0);
                }
            });
    });
}
