//! Takes connections on a thread of its own, and lets no stranger hold them.

use std::{collections::VecDeque, net, sync::Arc, thread, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use model::{Context, Error, Result, WebOptions};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinHandle,
    time::timeout,
};
use tokio_rustls::TlsAcceptor;

/// These limits hold until a connection has become a signed-in WebSocket. The oldest makes room for
/// a new one, so that idle connections cannot lock the user out.
const MAX_CONNECTIONS: usize = 128;
const MAX_HEADER_BYTES: usize = 32 << 10;
const HEADER_TIME: Duration = Duration::from_secs(10);
const LIFETIME: Duration = Duration::from_mins(2);

/// Dropping it frees the port and ends every connection.
pub(super) struct Listener {
    running: Option<(oneshot::Sender<()>, thread::JoinHandle<()>)>,
}

impl Listener {
    pub(super) fn start(
        socket: net::TcpListener,
        tls: Option<TlsAcceptor>,
        router: Router,
    ) -> Result<Self> {
        let start = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            socket.set_nonblocking(true)?;
            let socket = {
                let _within = runtime.enter();
                TcpListener::from_std(socket)?
            };
            runtime.spawn(accept(socket, tls, router));
            let (stop, stopped) = oneshot::channel();
            let thread = thread::Builder::new()
                .name("web".into())
                .spawn(move || _ = runtime.block_on(stopped))?;
            std::io::Result::Ok(Self { running: Some((stop, thread)) })
        };
        start().context("Cannot start the web server")
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _panic_was_logged = thread.join();
        }
    }
}

pub(super) fn tls(options: &WebOptions) -> Result<Option<TlsAcceptor>> {
    let Some((cert, key)) = options.cert.as_ref().zip(options.key.as_ref()) else {
        return Ok(None);
    };
    let chain: Vec<_> = CertificateDer::pem_file_iter(cert)
        .and_then(Iterator::collect)
        .context(format_args!("Cannot read the certificate {cert}"))?;
    if chain.is_empty() {
        return Err(Error::new(format!("{cert} holds no certificate as PEM.")));
    }
    let secret = PrivateKeyDer::from_pem_file(key)
        .context(format_args!("Cannot read a PEM key from {key}"))?;
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
    let config =
        ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(chain, secret))
            .context(format_args!("{key} is not a usable key for {cert}"))?;
    Ok(Some(Arc::new(config).into()))
}

async fn accept(mut socket: TcpListener, tls: Option<TlsAcceptor>, router: Router) {
    let mut open = VecDeque::<JoinHandle<()>>::new();
    loop {
        let (stream, _) = axum::serve::Listener::accept(&mut socket).await;
        open.retain(|task| !task.is_finished());
        if open.len() == MAX_CONNECTIONS {
            open.pop_front().inspect(JoinHandle::abort);
        }
        let served = timeout(LIFETIME, serve(stream, tls.clone(), router.clone()));
        open.push_back(tokio::spawn(async {
            if let Ok(Err(error)) = served.await {
                tracing::debug!("a browser's connection ended: {error}");
            }
        }));
    }
}

async fn serve(stream: TcpStream, tls: Option<TlsAcceptor>, router: Router) -> Result<()> {
    stream.set_nodelay(true).context("TCP")?;
    match tls {
        Some(tls) => {
            speak_http(
                timeout(HEADER_TIME, tls.accept(stream)).await.context("TLS")?.context("TLS")?,
                router,
            )
            .await
        }
        None => speak_http(stream, router).await,
    }
}

/// It returns when the connection is upgraded.
async fn speak_http(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    router: Router,
) -> Result<()> {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEADER_BYTES);
    http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router))
        .with_upgrades()
        .await
        .context("HTTP")
}
