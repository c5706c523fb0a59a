//! Accepts connections until the daemon drains.

use super::connection::Connections;
use super::listener::Listener;
use crate::http::peers::SPARE_CONNECTIONS;
use crate::sys::platform::raise_file_limit;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep};
use tracing::warn;

/// Files that are kept free of connections, for the metrics endpoint and the runtime.
const SPARE_FILES: usize = 32;
const WARNING_INTERVAL: Duration = Duration::from_secs(60);
/// More than a listening socket's backlog can hold.
const MAX_BACKLOG: usize = 1 << 16;

/// Raises the limit on open files to fit `wanted` connections, and returns how many do fit.
pub fn connection_limit(wanted: usize) -> usize {
    let spare = SPARE_FILES + SPARE_CONNECTIONS;
    let files = raise_file_limit((wanted + 2 * spare) as u64).unwrap_or(u64::MAX);
    let limit = files.saturating_sub(spare as u64).max(1).min(wanted as u64) as usize;
    if limit < wanted {
        warn!("the limit of {files} open files allows only {limit} connections");
    }
    limit
}

/// Accepts connections until `shutdown` completes, and then closes the listener.
pub async fn run(connections: Arc<Connections>, listener: Listener, shutdown: impl Future) {
    let mut shutdown = std::pin::pin!(shutdown);
    let mut last_warning: Option<Instant> = None;
    loop {
        let accepted = tokio::select! {
            biased;
            _ = &mut shutdown => break,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok(accepted) => connections.spawn(accepted),
            Err(error) => {
                if last_warning.is_none_or(|time| time.elapsed() > WARNING_INTERVAL) {
                    last_warning = Some(Instant::now());
                    warn!("cannot accept a connection: {error}");
                }
                sleep(Duration::from_millis(20)).await;
            }
        }
    }
    // A caller in the backlog may have sent a request already, and closing would reset it.
    let waiting = std::iter::from_fn(|| listener.accept_waiting().ok());
    waiting.take(MAX_BACKLOG).for_each(|accepted| connections.spawn(accepted));
}
