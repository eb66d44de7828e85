//! Where the server listens, and by which names a browser may call it.

use std::{
    io::ErrorKind,
    net::{IpAddr, TcpListener, ToSocketAddrs},
};

use model::{Context, Error, Result, WebOptions};
use url::{Host, Url};

pub(super) struct Address {
    own: Url,
    /// That of the proxy in front.
    public: Option<Url>,
}

impl Address {
    /// Refuses options with which a device's secrets would cross a network in the clear.
    pub(super) fn bind(options: &WebOptions) -> Result<(TcpListener, Self)> {
        let WebOptions { host, port, cert, key, public_url } = options;
        if cert.is_some() != key.is_some() {
            return Err(Error::new("TLS needs both --cert and --key."));
        }
        let public = public_url.as_deref().map(public_address).transpose()?;
        let (host, attempt) = (
            host.trim().trim_matches(['[', ']']),
            format!("Cannot listen on port {port} of {host}"),
        );
        let places: Vec<_> = (host, *port)
            .to_socket_addrs()
            .context(format_args!(
                "--host takes a name or an IP address alone, and {host} is not known"
            ))?
            .collect();
        let is_secured = cert.is_some() || public.as_ref().is_some_and(|it| it.scheme() == "https");
        if !is_secured && !places.iter().all(|it| it.ip().is_loopback()) {
            return Err(Error::new(format!(
                "Other machines could reach {host}, so it needs TLS (--cert and --key), or a proxy with HTTPS in front (--public-url)."
            )));
        }
        let socket = TcpListener::bind(&*places).map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => {
                Error::new(format!("Port {port} of {host} is in use. Choose another port."))
            }
            _ => Error::new(format!("{attempt}: {cause}")).caused_by(cause),
        })?;
        let name = match host.parse::<IpAddr>() {
            Ok(ip) if ip.is_unspecified() => {
                sysinfo::System::host_name().unwrap_or("localhost".into())
            }
            Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
            _ => host.into(),
        };
        let (scheme, port) = (
            if cert.is_some() { "https" } else { "http" },
            socket.local_addr().context(&attempt)?.port(),
        );
        Ok((
            socket,
            Self {
                own: Url::parse(&format!("{scheme}://{name}:{port}")).context(attempt)?,
                public,
            },
        ))
    }

    /// What a sign-in link begins with.
    pub(super) fn origin(&self) -> String {
        self.public.as_ref().unwrap_or(&self.own).origin().ascii_serialization()
    }

    /// Another name may be a site that has pointed its DNS at this machine. The port is not compared,
    /// because a tunnel may have its own.
    pub(super) fn has_host(&self, header: &str) -> bool {
        self.as_called(header).is_some()
    }

    /// Only Frond's own page may call, and not one on another port of the same machine.
    pub(super) fn has_origin(&self, host: &str, origin: &str) -> bool {
        self.as_called(host)
            .iter()
            .chain(&self.public)
            .any(|it| it.origin().ascii_serialization() == origin)
    }

    fn as_called(&self, header: &str) -> Option<Url> {
        let is_plain = !header.contains(['@', '/', '\\', '?', '#']);
        let called =
            Url::parse(&format!("{}://{header}", self.own.scheme())).ok().filter(|_| is_plain)?;
        match &self.public {
            Some(public) if public.host() == called.host() && !is_loopback(public) => {
                Some(public.clone())
            }
            _ => (is_loopback(&called) || called.host() == self.own.host()).then_some(called),
        }
    }
}

fn public_address(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok();
    let is_secured =
        |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
    url.filter(|url| is_secured(url) && url.path() == "/").ok_or_else(|| {
        Error::new(format!(
            "The public address must be like https://frond.example, with no path, and not {text}."
        ))
    })
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}
