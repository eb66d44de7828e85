//! The window's size, and where it is kept.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use anyhow::Result;
use engine::Engine;
use model::{Command, Reply, WindowCommand};
use serde::{Deserialize, Serialize};
use tauri::{LogicalSize, WebviewWindow, WindowEvent};

pub(crate) const SMALLEST: LogicalSize<f64> = LogicalSize::new(800.0, 600.0);
const LARGEST_SIDE: f64 = 16_384.0;
const PREFERENCE: &str = "windowSize";
/// A drag resizes many times a second, so a size is stored only once it has held for this long.
const DEBOUNCE: Duration = Duration::from_millis(250);

pub(crate) enum Place {
    Preferences(Arc<Engine>),
    /// For a window whose engine is in another process, and maybe on another machine.
    File(PathBuf),
}

/// While the window is maximized, `width` and `height` are those that it returns to.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) maximized: bool,
}

impl Size {
    const FIRST: Self = Self { width: 1360.0, height: 860.0, maximized: false };

    pub(crate) fn stored(place: &Place) -> Self {
        Self::load(place).unwrap_or_else(|error| {
            tracing::warn!("cannot read the window's size: {error:#}");
            Self::FIRST
        })
    }

    /// Stores each new size at once, so that not even a crash loses it.
    pub(crate) fn store_changes(mut self, window: WebviewWindow, place: Place) {
        let (resized, resizes) = mpsc::channel();
        window.on_window_event(move |event| {
            if matches!(event, WindowEvent::Resized(_)) && resized.send(()).is_err() {
                tracing::warn!("the window's size is no longer stored");
            }
        });
        thread::spawn(move || {
            while resizes.recv().is_ok() {
                while resizes.recv_timeout(DEBOUNCE).is_ok() {}
                if let Err(error) = self.update(&window, &place) {
                    tracing::warn!("cannot store the window's size: {error:#}");
                }
            }
        });
    }

    fn load(place: &Place) -> Result<Self> {
        let stored = match place {
            Place::Preferences(engine) => {
                match engine.handle(Command::Window(WindowCommand::Preferences))? {
                    Reply::Preferences(mut all) => all.remove(PREFERENCE),
                    _ => None,
                }
            }
            Place::File(path) if path.exists() => serde_json::from_slice(&fs::read(path)?)?,
            Place::File(_) => None,
        };
        let size = stored.map_or(Ok(Self::FIRST), serde_json::from_value)?;
        Ok(Self {
            width: size.width.clamp(SMALLEST.width, LARGEST_SIDE),
            height: size.height.clamp(SMALLEST.height, LARGEST_SIDE),
            ..size
        })
    }

    fn update(&mut self, window: &WebviewWindow, place: &Place) -> Result<()> {
        if window.is_minimized()? || window.is_fullscreen()? {
            return Ok(());
        }
        let now = if window.is_maximized()? {
            Self { maximized: true, ..*self }
        } else {
            let inner = window.inner_size()?.to_logical(window.scale_factor()?);
            Self { width: inner.width, height: inner.height, maximized: false }
        };
        if now != *self {
            let (key, value) = (PREFERENCE.into(), serde_json::to_value(now)?);
            match place {
                Place::Preferences(engine) => drop(
                    engine.handle(Command::Window(WindowCommand::SetPreference { key, value }))?,
                ),
                Place::File(path) => fs::write(path, value.to_string())?,
            }
            *self = now;
        }
        Ok(())
    }
}
