//! Serves the views to browsers. Whoever gets in can run code as the user, so only a device that was given a link does.

mod address;
mod devices;
mod listener;
mod routes;
mod websocket;

use std::{
    fs, io,
    sync::{Arc, Weak},
};

use engine::{Engine, Home};
use jiff::Timestamp;
use model::{Context, Error, Reply, Result, SignInLink, Topic, WebAccess, WebCommand, WebOptions};
use parking_lot::Mutex;
use qrcode::QrCode;

pub use self::routes::Views;
use self::{
    address::Address,
    devices::{Devices, LINK_MINUTES},
    listener::Listener,
    routes::{Serve, Site},
};

const OPTIONS_FILE: &str = "options.json";

pub(crate) struct Web {
    home: Home,
    engine: Weak<Engine>,
    views: Views,
    /// A window keeps its options for its next start. Those of `frond serve` are its flags.
    remembers: bool,
    serve: Serve,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    options: WebOptions,
    /// They are read when they are first needed.
    devices: Option<Arc<Devices>>,
    running: Option<(Listener, String)>,
}

impl Web {
    pub(crate) fn new(
        home: Home,
        engine: &Arc<Engine>,
        views: Views,
        remembers: bool,
        serve: Serve,
    ) -> Self {
        Self {
            home,
            engine: Arc::downgrade(engine),
            views,
            remembers,
            serve,
            state: Mutex::default(),
        }
    }

    pub(crate) fn restore(&self) -> Result<()> {
        let path = self.home.folder("web")?.join(OPTIONS_FILE);
        let attempt = format!("Cannot read {}", path.display());
        let (is_on, options): (bool, WebOptions) = match fs::read(&path) {
            Ok(stored) if self.remembers => serde_json::from_slice(&stored).context(attempt)?,
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(cause).context(attempt);
            }
            _ => return Ok(()),
        };
        let mut state = self.state.lock();
        state.options = options;
        if is_on { self.start(&mut state).context("Web access is off") } else { Ok(()) }
    }

    pub(crate) fn handle(&self, command: WebCommand) -> Result<Reply> {
        let mut state = self.state.lock();
        let (devices, address) =
            (self.devices(&mut state)?, state.running.as_ref().map(|it| it.1.clone()));
        match command {
            WebCommand::WebAccess => {
                let (options, devices) = (state.options.clone(), devices.list(Timestamp::now()));
                Ok(Reply::WebAccess(WebAccess { address, options, devices }))
            }
            WebCommand::SetWebAccess { options } => {
                self.switch(&mut state, options).map(|()| Reply::Done)
            }
            WebCommand::SignInLink => {
                let address = address.ok_or_else(|| Error::new("Switch web access on first."))?;
                let url = format!("{address}/#sign-in={}", devices.invite(Timestamp::now())?);
                let code = QrCode::new(&url).context("Cannot draw the QR code")?;
                let rows = code.render().quiet_zone(false).dark_color('#').light_color(' ').build();
                Ok(Reply::SignInLink(SignInLink {
                    url,
                    minutes: LINK_MINUTES,
                    code: rows.lines().map(Into::into).collect(),
                }))
            }
            WebCommand::RevokeDevice { device } => devices.revoke(&device).map(|()| Reply::Done),
        }
    }

    pub(crate) fn close(&self) {
        self.state.lock().running = None;
    }

    fn switch(&self, state: &mut State, options: Option<WebOptions>) -> Result<()> {
        let earlier = state.running.take().map(|_| state.options.clone());
        self.devices(state)?.withdraw_links();
        let started = options.map_or(Ok(()), |options| {
            state.options = options;
            self.start(state)
        });
        // A typing error must not end what worked.
        if let Some(earlier) = earlier.filter(|_| started.is_err()) {
            state.options = earlier;
            self.start(state).unwrap_or_else(|error| tracing::error!("{error}"));
        }
        self.engine.upgrade().inspect(|it| it.announce(Topic::Web));
        if self.remembers {
            devices::save(
                &self.home.folder("web")?.join(OPTIONS_FILE),
                &(state.running.is_some(), &state.options),
            )?;
        }
        started
    }

    fn start(&self, state: &mut State) -> Result<()> {
        let (socket, address) = Address::bind(&state.options)?;
        let (tls, origin) = (listener::tls(&state.options)?, address.origin());
        let site = Site {
            address,
            devices: self.devices(state)?,
            views: self.views,
            serve: self.serve.clone(),
            failures: Mutex::default(),
        };
        state.running = Some((Listener::start(socket, tls, routes::router(site))?, origin));
        Ok(())
    }

    fn devices(&self, state: &mut State) -> Result<Arc<Devices>> {
        if let Some(devices) = &state.devices {
            return Ok(devices.clone());
        }
        let engine = self.engine.clone();
        let changed = move || _ = engine.upgrade().inspect(|it| it.announce(Topic::Web));
        let devices = Devices::read(self.home.folder("web")?.join("devices.json"), changed)?;
        Ok(state.devices.insert(Arc::new(devices)).clone())
    }
}
