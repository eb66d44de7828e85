//! Ends a program together with all that it started.

#[derive(Clone, Copy)]
pub(crate) enum Force {
    /// Git removes its lock files on this signal.
    Terminate,
    Kill,
}

pub(crate) fn end(leader: u32, force: Force) {
    #[cfg(unix)]
    let ended = {
        use nix::{sys::signal, unistd::Pid};
        let signal = match force {
            Force::Terminate => signal::SIGTERM,
            Force::Kill => signal::SIGKILL,
        };
        signal::killpg(Pid::from_raw(leader.cast_signed()), signal)
    };
    #[cfg(not(unix))]
    let ended = {
        let forced = matches!(force, Force::Kill).then_some("/F");
        model::background_command("taskkill")
            .args(forced)
            .args(["/T", "/PID", &leader.to_string()])
            .output()
    };
    if let Err(error) = ended {
        tracing::debug!("Cannot end the processes of {leader}: {error}");
    }
}
