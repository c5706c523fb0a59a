//! The daemon's life: accept connections, drain, and stop.

use crate::engine::limits::ServerLimits;
use crate::engine::state::Engine;
use crate::http::middleware::Middleware;
use crate::http::peers::{Peers, SPARE_CONNECTIONS};
use crate::http::response_body::CallExecutor;
use crate::http::token::Token;
use crate::metrics::Metrics;
use crate::net::{connection::Connections, listener::Listener, metrics_endpoint, tls::Tls};
use futures_util::{StreamExt, stream};
use std::io;
use std::num::NonZeroUsize;
use std::pin::pin;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use tracing::{info, warn};
use tracing_appender::non_blocking::ErrorCounter;

/// Files that are kept free of connections, for the metrics endpoint and the runtime.
const SPARE_FILES: usize = 32 + SPARE_CONNECTIONS;
/// More than a listening socket's backlog can hold.
const MAX_BACKLOG: usize = 1 << 16;

/// Serves with the default settings until `shutdown` completes, and then drains.
///
/// # Errors
///
/// If `listener` reaches beyond loopback, since these settings have no token.
pub async fn serve(listener: Listener, shutdown: impl Future) -> io::Result<()> {
    Server::new().serve(listener, shutdown).await
}

/// A daemon's settings. It logs through `tracing`.
///
/// ```no_run
/// # async fn host() -> std::io::Result<()> {
/// use puzzled::{Listener, Server, ServerLimits, Token};
///
/// let mut limits = ServerLimits::default();
/// limits.max_streams = 16;
/// let server = Server::new().with_limits(limits).with_token(Token::read("token".as_ref())?);
/// server.serve(Listener::bind("127.0.0.1:50051").await?, tokio::signal::ctrl_c()).await?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Server {
    pub(crate) workers: Option<usize>,
    pub(crate) limits: ServerLimits,
    pub(crate) drain_time: Option<Duration>,
    pub(crate) token: Option<Token>,
    pub(crate) allows_anonymous: bool,
    pub(crate) origins: Vec<String>,
    pub(crate) tls: Option<Tls>,
    pub(crate) metrics_listener: Option<TcpListener>,
    pub(crate) dropped_log_lines: Option<ErrorCounter>,
}

impl Server {
    /// How long open calls may take to finish at shutdown, unless another time is set.
    pub const DEFAULT_DRAIN_TIME: Duration = Duration::from_secs(10);

    /// A worker for each core, the default limits, and no token, TLS or metrics endpoint.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of threads that solve at once.
    pub fn with_workers(self, workers: NonZeroUsize) -> Self {
        Self { workers: Some(workers.get()), ..self }
    }

    /// Sets the limits.
    pub fn with_limits(self, limits: ServerLimits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how long open calls may take to finish at shutdown.
    pub fn with_drain_time(self, drain_time: Duration) -> Self {
        Self { drain_time: Some(drain_time), ..self }
    }

    /// Requires a token on every call but health checks.
    pub fn with_token(self, token: Token) -> Self {
        Self { token: Some(token), ..self }
    }

    /// Whether to listen beyond loopback even with no token.
    pub fn allow_anonymous(self, allows_anonymous: bool) -> Self {
        Self { allows_anonymous, ..self }
    }

    /// Lets web pages from these origins call, such as `https://example.com`, or all for `*`.
    pub fn with_allowed_origins(self, origins: Vec<String>) -> Self {
        Self { origins, ..self }
    }

    /// Serves TLS.
    pub fn with_tls(self, tls: Tls) -> Self {
        Self { tls: Some(tls), ..self }
    }

    /// Serves Prometheus metrics at `/metrics` on another socket.
    pub fn with_metrics(self, listener: TcpListener) -> Self {
        Self { metrics_listener: Some(listener), ..self }
    }

    /// Serves until `shutdown` completes. It then closes the listener, sends GOAWAY, and returns
    /// when the open calls have finished or the drain time is over.
    ///
    /// On Unix it raises the process's limit on open files to fit the limit on connections.
    ///
    /// # Errors
    ///
    /// If `listener` reaches beyond loopback with no token, unless anonymous callers are allowed.
    pub async fn serve(self, listener: Listener, shutdown: impl Future) -> io::Result<()> {
        if listener.is_public && self.token.is_none() && !self.allows_anonymous {
            return Err(io::Error::other(format!(
                "refusing to listen on {} with no token, since anyone who can connect could use \
                 this daemon; give --token-file, or --allow-anonymous",
                listener.address()
            )));
        }
        info!("listening on {}", listener.address());
        let workers = self.workers.unwrap_or(available_parallelism().map_or(1, usize::from));
        let engine = Engine::new(workers, self.limits, Metrics::new(self.dropped_log_lines));
        let _metrics_endpoint = self.metrics_listener.map(|listener| {
            _ = listener.local_addr().inspect(|address| info!("serving metrics on {address}"));
            AbortOnDropHandle::new(tokio::spawn(metrics_endpoint::serve(listener, engine.clone())))
        });
        // Every connection ends if this future is dropped.
        let _guards = (engine.draining.drop_guard_ref(), engine.stopped.drop_guard_ref());
        let peers = Peers::new(connection_limit(self.limits.max_connections)).into();
        let Self { token, origins, tls, .. } = self;
        let middleware = Arc::new(Middleware { engine: engine.clone(), token, origins, peers });
        let tasks = TaskTracker::new();
        let executor = CallExecutor { tasks: tasks.clone(), stall_time: self.limits.stall_time };
        accept_until(Arc::new(Connections { middleware, tls, executor }), listener, shutdown).await;

        // The listener is closed by now, so a client that gets GOAWAY cannot come back here.
        engine.draining.cancel();
        info!("draining");
        tasks.close();
        let drain_time = self.drain_time.unwrap_or(Self::DEFAULT_DRAIN_TIME);
        if timeout(drain_time, tasks.wait()).await.is_err() {
            warn!("the drain time is over; ending the calls that are left");
            engine.stopped.cancel();
            tasks.wait().await;
        }
        info!("stopped");
        Ok(())
    }
}

/// Raises the limit on open files to fit `wanted` connections, and returns how many do fit.
fn connection_limit(wanted: usize) -> usize {
    let files =
        rlimit::increase_nofile_limit((wanted + 2 * SPARE_FILES) as u64).unwrap_or(u64::MAX);
    let limit = files.saturating_sub(SPARE_FILES as u64).max(1).min(wanted as u64) as usize;
    if limit < wanted {
        warn!("the limit of {files} open files allows only {limit} connections");
    }
    limit
}

/// Accepts connections until `shutdown` completes, and then closes the listener.
async fn accept_until(connections: Arc<Connections>, listener: Listener, shutdown: impl Future) {
    let mut accepted = pin!(stream::repeat(()).then(|()| listener.accept()).take_until(shutdown));
    while let Some(accepted) = accepted.next().await {
        if let Err(error) = accepted.map(|accepted| connections.spawn(accepted)) {
            let warning = format!("cannot accept a connection: {error}");
            connections.middleware.peers.lock().warn(&warning);
            sleep(Duration::from_millis(20)).await;
        }
    }
    // A caller in the backlog may have sent a request already, and closing would reset it.
    let waiting = std::iter::from_fn(|| listener.accept_waiting().ok());
    waiting.take(MAX_BACKLOG).for_each(|accepted| connections.spawn(accepted));
}
