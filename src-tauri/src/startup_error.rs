use std::io::{self, IsTerminal};

use rfd::{MessageDialog, MessageLevel};

/// Says why Frond cannot start to someone who has no terminal to read it in, and waits for OK.
pub(crate) fn show(error: &model::Error) {
    if !io::stderr().is_terminal() {
        tracing::error!("{error}");
        MessageDialog::new()
            .set_level(MessageLevel::Error)
            .set_title("Frond cannot start")
            .set_description(&error.message)
            .show();
    }
}
