//! The HTTP server behind the viewer and the motion editor. It listens on loopback only.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use tokio::sync::watch;

use crate::env::monitor::runtime;
use crate::util::interrupt;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/viewer/page");

/// The hash is that of the pages' import map, their only inline script.
const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; script-src 'self' 'sha256-0pGxTR7FF7ea1gDnGLJhRzh8Lq+q7IpSoeydIrqykfo='; frame-ancestors 'none'";
/// How long a server that is shutting down waits for its open requests.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);
/// How often a thread that waits looks for Ctrl-C.
pub const INTERRUPT_POLL: Duration = Duration::from_millis(100);
/// Every answer says in this header what the server is about, and a page repeats the first that
/// it has seen. So a page that outlives its command cannot act on another's file or game.
const SUBJECT: &str = "rabona-subject";

/// One of the embedded pages.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    file: &'static str,
    /// Printed before the address.
    invitation: &'static str,
}

impl Page {
    pub const VIEWER: Self = Self { file: "index.html", invitation: "Watch at" };
    pub const SERIES: Self = Self { file: "series.html", ..Self::VIEWER };
    pub const EDITOR: Self = Self { file: "editor.html", invitation: "Edit at" };
}

/// Port 0 takes any that is free.
pub fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve the page on port {port}"))
}

/// Writes a line to the standard error, which may be closed.
pub fn announce(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Blocks until Ctrl-C or its like.
pub fn await_interrupt() {
    interrupt::catch();
    while interrupt::check().is_ok() {
        std::thread::sleep(INTERRUPT_POLL);
    }
}

/// Serves from a thread of its own. Dropping it answers the open requests, and then stops it.
#[derive(Debug)]
pub struct PageServer {
    shutdown: watch::Sender<bool>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl PageServer {
    /// Serves `page` at `/` with the routes of `api`, and prints the address. Pages of an earlier
    /// server on this port are answered only if it had the same `subject`.
    pub fn start(listener: TcpListener, page: Page, subject: &str, api: Router) -> Result<Self> {
        let subject = HeaderValue::from(crc32fast::hash(subject.as_bytes()));
        let runtime = runtime()?;
        listener.set_nonblocking(true)?;
        announce(&format!("{} http://{}/", page.invitation, listener.local_addr()?));
        let router = api
            .route("/", get(async move || file(page.file)))
            .fallback(get(async |uri: Uri| file(uri.path().trim_start_matches('/'))))
            .layer(middleware::from_fn_with_state(subject, only_our_page));
        let (shutdown, receiver) = watch::channel(false);
        let serve = async move {
            let requested = || {
                let mut receiver = receiver.clone();
                async move { _ = receiver.changed().await }
            };
            let server = axum::serve(tokio::net::TcpListener::from_std(listener)?, router);
            tokio::select! {
                result = server.with_graceful_shutdown(requested()) => Ok(result?),
                () = async { requested().await; tokio::time::sleep(SHUTDOWN_TIMEOUT).await } => Ok(()),
            }
        };
        Ok(Self { shutdown, thread: Some(std::thread::spawn(move || runtime.block_on(serve))) })
    }

    /// Blocks for as long as it serves.
    pub fn wait(&mut self) -> Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for PageServer {
    fn drop(&mut self) {
        self.shutdown.send_replace(true);
        self.wait().ok();
    }
}

/// An error as a page gets it: a status, and a sentence for the user.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, format!("{:#}", error.into()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

/// Runs slow work off the server's thread, so that other requests are answered meanwhile.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await?
}

/// Another site's page shows in `Origin`, or in `Host` if it uses DNS rebinding.
fn is_from_our_page(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    matches!(host.rsplit_once(':').map_or(host, |(name, _)| name), "127.0.0.1" | "localhost")
        && text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

async fn only_our_page(
    State(subject): State<HeaderValue>,
    request: Request,
    next: Next,
) -> Response {
    if !is_from_our_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "only the viewer's own page on loopback may ask")
            .into_response();
    }
    if request.headers().get(SUBJECT).is_some_and(|expected| expected != subject) {
        return (StatusCode::GONE, "another command now serves this address").into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(SUBJECT, subject);
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn file(path: &str) -> Response {
    let Some(file) = FILES.get_file(path) else { return StatusCode::NOT_FOUND.into_response() };
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    ([(header::CONTENT_TYPE, media_type)], file.contents()).into_response()
}
