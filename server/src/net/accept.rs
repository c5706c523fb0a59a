//! Accepts connections, up to a limit, until the daemon drains.

use super::connection::Connections;
use super::listener::{Accepted, Listener};
use crate::sys::platform::raise_file_limit;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, sleep};
use tracing::{debug, warn};

/// Files that are kept free of connections, for the metrics endpoint and the runtime.
const SPARE_FILES: u64 = 32;
const WARNING_INTERVAL: Duration = Duration::from_secs(60);
/// More than a listening socket's backlog can hold.
const MAX_BACKLOG: usize = 1 << 16;

pub struct Acceptor {
    connections: Arc<Connections>,
    limit: usize,
    permits: Arc<Semaphore>,
    /// For connections that may not have finished their handshake, oldest first. Each one's
    /// receiver is dropped when it does finish.
    handshakes: VecDeque<oneshot::Sender<()>>,
    accept_warning: Throttle,
    limit_warning: Throttle,
}

impl Acceptor {
    pub fn new(connections: Arc<Connections>, max_connections: usize) -> Self {
        let files = raise_file_limit(max_connections as u64 + 2 * SPARE_FILES).unwrap_or(u64::MAX);
        let limit = files.saturating_sub(SPARE_FILES).max(1).min(max_connections as u64) as usize;
        if limit < max_connections {
            warn!("the limit of {files} open files allows only {limit} connections");
        }
        Self {
            connections,
            limit,
            permits: Arc::new(Semaphore::new(limit)),
            handshakes: VecDeque::new(),
            accept_warning: Throttle::default(),
            limit_warning: Throttle::default(),
        }
    }

    /// Accepts connections until `shutdown` completes, and then closes the listener.
    pub async fn run(mut self, listener: Listener, shutdown: impl Future) {
        let mut shutdown = std::pin::pin!(shutdown);
        loop {
            let accepted = tokio::select! {
                biased;
                _ = &mut shutdown => break,
                accepted = listener.accept() => accepted,
            };
            match accepted {
                Ok(accepted) => self.admit(accepted).await,
                Err(error) => {
                    if let Some(times) = self.accept_warning.allow() {
                        warn!(times, "cannot accept a connection: {error}");
                    }
                    // Most likely no file descriptor is free.
                    self.close_oldest_handshake();
                    sleep(Duration::from_millis(20)).await;
                }
            }
        }
        // A caller in the backlog may have sent a request already, and closing would reset it.
        for _ in 0..MAX_BACKLOG {
            let Ok(accepted) = listener.accept_waiting() else { break };
            self.admit(accepted).await;
        }
    }

    async fn admit(&mut self, accepted: Accepted) {
        let Some(permit) = self.acquire_permit().await else { return };
        if self.handshakes.len() > 2 * self.limit {
            self.handshakes.retain(|handshake| !handshake.is_closed());
        }
        let (close, closed) = oneshot::channel();
        self.handshakes.push_back(close);
        let connections = self.connections.clone();
        self.connections.tasks.spawn(async move {
            let peer = accepted.peer.clone();
            let _open = OpenConnection::new(&connections, permit);
            if let Err(error) = connections.serve(accepted, closed).await {
                debug!(peer, "the connection failed: {error}");
            }
        });
    }

    /// At the limit, a connection that has not yet sent its preface makes way for the new one.
    async fn acquire_permit(&mut self) -> Option<OwnedSemaphorePermit> {
        if let Ok(permit) = self.permits.clone().try_acquire_owned() {
            return Some(permit);
        }
        self.connections.metrics.refused_connections.inc();
        if let Some(times) = self.limit_warning.allow() {
            warn!(times, "the limit of {} connections is reached", self.limit);
        }
        if !self.close_oldest_handshake() {
            return None;
        }
        // The wait has a limit, since that handshake may have finished at this very moment.
        let permit = self.permits.clone().acquire_owned();
        tokio::time::timeout(Duration::from_secs(1), permit).await.ok()?.ok()
    }

    fn close_oldest_handshake(&mut self) -> bool {
        std::iter::from_fn(|| self.handshakes.pop_front()).any(|close| close.send(()).is_ok())
    }
}

/// A connection that stays counted until this is dropped.
struct OpenConnection<'a> {
    connections: &'a Connections,
    _permit: OwnedSemaphorePermit,
}

impl<'a> OpenConnection<'a> {
    fn new(connections: &'a Connections, permit: OwnedSemaphorePermit) -> Self {
        connections.metrics.open_connections.inc();
        Self { connections, _permit: permit }
    }
}

impl Drop for OpenConnection<'_> {
    fn drop(&mut self) {
        self.connections.metrics.open_connections.dec();
    }
}

/// Keeps a warning from being repeated more than once a minute.
#[derive(Default)]
struct Throttle {
    last_allowed: Option<Instant>,
    times: u64,
}

impl Throttle {
    /// If the warning is due, how often its cause has occurred since it was last logged.
    fn allow(&mut self) -> Option<u64> {
        self.times += 1;
        if self.last_allowed.is_some_and(|time| time.elapsed() < WARNING_INTERVAL) {
            return None;
        }
        self.last_allowed = Some(Instant::now());
        Some(std::mem::take(&mut self.times))
    }
}
