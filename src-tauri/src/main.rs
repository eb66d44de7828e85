//! `frond-window`: the window and its IPC, and the only program that links GTK and WebKit.
//! `frond` starts it with its own arguments. All product logic is in `engine`.

// Otherwise Windows opens a console beside the window.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod attached;
mod confirm_close;
mod desktop;
mod hosted;
mod notifications;
#[cfg(target_os = "linux")]
mod scrolling;
mod size;
mod startup_error;
#[cfg(target_os = "linux")]
mod webkit;
mod window;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    webkit::configure();
    cli::main(window::run, window::VIEWS)
}
