//! The daemon's life: accept connections, drain, and stop.

use crate::engine::handle::Engine;
use crate::engine::limits::ServerLimits;
use crate::http::middleware::Middleware;
use crate::http::origins::Origin;
use crate::http::peers::Peers;
use crate::http::token::Token;
use crate::metrics::Metrics;
use crate::net::accept;
use crate::net::connection::Connections;
use crate::net::listener::Listener;
use crate::net::metrics_endpoint;
use crate::net::tls::Tls;
use crate::shutdown::Shutdown;
use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::task::{AbortOnDropHandle, TaskTracker};
use tracing::{info, warn};
use tracing_appender::non_blocking::ErrorCounter;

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
#[derive(Debug)]
#[must_use]
pub struct Server {
    pub(crate) workers: usize,
    limits: ServerLimits,
    drain_time: Duration,
    pub(crate) token: Option<Token>,
    allows_anonymous: bool,
    origins: Vec<Origin>,
    pub(crate) tls: Option<Tls>,
    metrics_listener: Option<TcpListener>,
    pub(crate) dropped_log_lines: Option<ErrorCounter>,
}

impl Server {
    /// How long open calls may take to finish at shutdown, unless another time is set.
    pub const DEFAULT_DRAIN_TIME: Duration = Duration::from_secs(10);

    /// A worker for each core, the default limits, and no token, TLS or metrics endpoint.
    pub fn new() -> Self {
        Self {
            workers: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            limits: ServerLimits::default(),
            drain_time: Self::DEFAULT_DRAIN_TIME,
            token: None,
            allows_anonymous: false,
            origins: Vec::new(),
            tls: None,
            metrics_listener: None,
            dropped_log_lines: None,
        }
    }

    /// Sets the number of threads that solve at once.
    pub fn with_workers(self, workers: NonZeroUsize) -> Self {
        Self { workers: workers.get(), ..self }
    }

    /// Sets the limits.
    pub fn with_limits(self, limits: ServerLimits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how long open calls may take to finish at shutdown.
    pub fn with_drain_time(self, drain_time: Duration) -> Self {
        Self { drain_time, ..self }
    }

    /// Requires a token on every call but health checks.
    pub fn with_token(self, token: Token) -> Self {
        Self { token: Some(token), ..self }
    }

    /// Whether to listen beyond loopback even with no token.
    pub fn allow_anonymous(self, allows_anonymous: bool) -> Self {
        Self { allows_anonymous, ..self }
    }

    /// Lets web pages from these origins call. By default none may.
    pub fn with_allowed_origins(self, origins: Vec<Origin>) -> Self {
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
        let engine = Engine::new(self.workers, self.limits);
        let metrics = Arc::new(Metrics::new(engine.clone(), self.dropped_log_lines));
        let _metrics_endpoint = self.metrics_listener.map(|listener| {
            _ = listener.local_addr().inspect(|address| info!("serving metrics on {address}"));
            AbortOnDropHandle::new(tokio::spawn(metrics_endpoint::serve(listener, metrics.clone())))
        });
        let state = Shutdown::default();
        // Every connection ends if this future is dropped.
        let _guards = (state.draining.drop_guard_ref(), state.stopped.drop_guard_ref());
        let limit = accept::connection_limit(self.limits.max_connections);
        let middleware = Arc::new(Middleware {
            engine,
            token: self.token,
            origins: self.origins,
            peers: Peers::new(limit, metrics.clone()),
            metrics,
            shutdown: state.clone(),
        });
        let tasks = TaskTracker::new();
        let connections = Connections { middleware, tls: self.tls, tasks: tasks.clone() };
        accept::run(Arc::new(connections), listener, shutdown).await;

        // The listener is closed by now, so a client that gets GOAWAY cannot come back here.
        state.draining.cancel();
        info!("draining");
        tasks.close();
        if timeout(self.drain_time, tasks.wait()).await.is_err() {
            warn!("the drain time is over; ending the calls that are left");
            state.stopped.cancel();
            tasks.wait().await;
        }
        info!("stopped");
        Ok(())
    }
}

impl Default for Server {
    fn default() -> Self {
        Self::new()
    }
}
