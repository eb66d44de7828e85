use std::io::{self, IsTerminal};

use rfd::{MessageDialog, MessageLevel};

/// Says why Frond cannot start to someone who has no terminal to read it in, and waits for OK.
pub(crate) fn show(error: &model::Error) {
    // Without a display the dialog would wait unseen.
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return;
    }
    if !io::stderr().is_terminal() {
        tracing::error!("{error}");
        MessageDialog::new()
            .set_level(MessageLevel::Error)
            .set_title("Frond cannot start")
            .set_description(&error.message)
            .show();
    }
}
